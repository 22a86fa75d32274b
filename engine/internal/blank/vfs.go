package blank

// const char *register_blanking_vfs(void);
import "C"

import (
	"sync"
	"unsafe"

	_ "github.com/mattn/go-sqlite3" // it brings the SQLite that vfs.c calls
)

// VFS returns the layer's name, for the vfs option of a connection.
func VFS() string { return register() }

var register = sync.OnceValue(func() string { return C.GoString(C.register_blanking_vfs()) })

//export blankGap
func blankGap(page *byte, size C.int, fileHeader *byte) {
	clear(gapOf(unsafe.Slice(page, size), unsafe.Slice(fileHeader, fileHeaderSize)))
}
