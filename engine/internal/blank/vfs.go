package blank

// #include "vfs.h"
import "C"

import (
	"fmt"
	"io"
	"runtime/cgo"
	"sync"
	"unsafe"

	"github.com/mattn/go-sqlite3"
)

// VFS returns the layer's name, for the vfs option of a connection.
func VFS() string { return register() }

var register = sync.OnceValue(func() string { return C.GoString(C.register_blanking_vfs()) })

//export blankGap
func blankGap(page *byte, size C.int, fileHeader *byte) {
	clear(gapOf(unsafe.Slice(page, size), unsafe.Slice(fileHeader, fileHeaderSize)))
}

// file is SQLite's own handle on a database. Closing a second one would release all of this process's locks on it.
type file struct{ handle *C.sqlite3_file }

// withFile lends the file of a connection that was opened with this layer.
func withFile(connection *sqlite3.SQLiteConn, use func(file)) error {
	handle := cgo.NewHandle(use)
	defer handle.Delete()
	return connection.SetFileControlInt64("main", C.LEND_FILE, int64(handle))
}

//export lendFile
func lendFile(handle *C.sqlite3_file, use C.longlong) {
	cgo.Handle(use).Value().(func(file))(file{handle})
}

// read fills a block. Where the file ends, it fills the rest with zeros and returns io.EOF.
func (f file) read(block []byte, offset int64) error {
	switch code := C.read_file(f.handle, unsafe.Pointer(&block[0]), C.int(len(block)), C.longlong(offset)); code {
	case C.SQLITE_OK:
		return nil
	case C.SQLITE_IOERR_SHORT_READ:
		return io.EOF
	default:
		return fmt.Errorf("reading the file failed with SQLite's code %d", code)
	}
}
