// The system's own VFS, except that each page of a database passes blankGap before it is written.
#include "_cgo_export.h"

// A file's methods are kept behind the system's own record of the file.
typedef struct {
	sqlite3_io_methods methods; // first, so that a pointer to them is a pointer to this
	const sqlite3_io_methods *system;
} blanking_methods;

static sqlite3_vfs *system_vfs;
static sqlite3_vfs blanking_vfs;

// known_version keeps a later SQLite from looking for fields that the copies here lack.
static int known_version(int version) { return version < 3 ? version : 3; }

static const sqlite3_io_methods *system_methods(sqlite3_file *file) { return ((const blanking_methods *)file->pMethods)->system; }

int read_file(sqlite3_file *file, void *into, int size, long long offset) { return system_methods(file)->xRead(file, into, size, offset); }

static int write_blanked(sqlite3_file *file, const void *page, int size, long long offset) {
	unsigned char header[100];
	// SQLite writes pages in order, so the header is that of the pages that follow.
	if (offset > 0 && read_file(file, header, sizeof header, 0) == SQLITE_OK) {
		blankGap((unsigned char *)page, size, header);
	}
	return system_methods(file)->xWrite(file, page, size, offset);
}

static int control_file(sqlite3_file *file, int operation, void *argument) {
	if (operation != LEND_FILE) {
		return system_methods(file)->xFileControl(file, operation, argument);
	}
	lendFile(file, *(long long *)argument);
	return SQLITE_OK;
}

static int open_blanking(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int flags, int *out_flags) {
	int result = system_vfs->xOpen(system_vfs, name, file, flags, out_flags);
	if (result != SQLITE_OK || !(flags & SQLITE_OPEN_MAIN_DB)) {
		return result;
	}
	blanking_methods *own = (blanking_methods *)((char *)file + system_vfs->szOsFile);
	own->system = file->pMethods;
	own->methods = *file->pMethods;
	own->methods.iVersion = known_version(file->pMethods->iVersion);
	own->methods.xWrite = write_blanked;
	own->methods.xFileControl = control_file;
	file->pMethods = &own->methods;
	return SQLITE_OK;
}

const char *register_blanking_vfs(void) {
	system_vfs = sqlite3_vfs_find(NULL);
	blanking_vfs = *system_vfs;
	blanking_vfs.iVersion = known_version(system_vfs->iVersion);
	blanking_vfs.zName = "blanking";
	blanking_vfs.szOsFile += sizeof(blanking_methods);
	blanking_vfs.xOpen = open_blanking;
	sqlite3_vfs_register(&blanking_vfs, 0);
	return blanking_vfs.zName;
}
