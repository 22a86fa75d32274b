package store

/*
// The driver compiles SQLite into the program, but has no way to configure it.
extern int sqlite3_config(int, ...);

static void skip_memory_statistics(void) {
	const int memstatus = 9; // SQLITE_CONFIG_MEMSTATUS
	sqlite3_config(memstatus, 0);
}
*/
import "C"

// By default SQLite counts each allocation under one lock, at which two connections that work side by side keep stopping each other.
// This can be changed only before the first is opened.
func init() { C.skip_memory_statistics() }
