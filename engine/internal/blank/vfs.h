// The part of SQLite's interface that vfs.c uses, since another package cannot include the driver's header.
// The structs are those of version 3. SQLite only ever adds fields at their ends, under a new version.

#define SQLITE_OK 0
#define SQLITE_IOERR_SHORT_READ 522
#define SQLITE_OPEN_MAIN_DB 0x100

typedef struct sqlite3_io_methods sqlite3_io_methods;
typedef struct sqlite3_vfs sqlite3_vfs;
typedef void (*other_method)(void);

typedef struct {
	const sqlite3_io_methods *pMethods;
} sqlite3_file;

struct sqlite3_io_methods {
	int iVersion;
	other_method xClose;
	int (*xRead)(sqlite3_file *, void *, int size, long long offset);
	int (*xWrite)(sqlite3_file *, const void *, int size, long long offset);
	other_method xTruncate, xSync, xFileSize, xLock, xUnlock, xCheckReservedLock;
	int (*xFileControl)(sqlite3_file *, int operation, void *argument);
	other_method others[8];
};

struct sqlite3_vfs {
	int iVersion;
	int szOsFile;
	int mxPathname;
	sqlite3_vfs *pNext;
	const char *zName;
	void *pAppData;
	int (*xOpen)(sqlite3_vfs *, const char *name, sqlite3_file *, int flags, int *out_flags);
	other_method others[15];
};

sqlite3_vfs *sqlite3_vfs_find(const char *name);
int sqlite3_vfs_register(sqlite3_vfs *, int make_default);

// What vfs.c offers.

// LEND_FILE is a file control, far above SQLite's own, that calls lendFile with the database's file.
#define LEND_FILE 0x4d657368

const char *register_blanking_vfs(void);
int read_file(sqlite3_file *, void *, int size, long long offset);
