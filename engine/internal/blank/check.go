package blank

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/mattn/go-sqlite3"
)

// blockSize is a whole number of pages of any size, and no more than SQLite reads at once.
const blockSize = 64 << 10

// IsClean reads a connection's whole file, and reports whether every page is as this layer would have left it.
// Pages that another program wrote may not be. It is false if that cannot be told.
func IsClean(connection *sqlite3.SQLiteConn) (clean bool, err error) {
	lendErr := withFile(connection, func(f file) { clean, err = f.isClean() })
	return clean, errors.Join(lendErr, err)
}

func (f file) isClean() (bool, error) {
	header := make([]byte, fileHeaderSize)
	if err := f.read(header, 0); err != nil {
		return false, err
	}
	pageSize := pageSizeOf(header)
	if pageSize < fileHeaderSize || !hasPlainPages(header, pageSize) {
		return false, nil
	}

	block := make([]byte, blockSize)
	zeros := make([]byte, pageSize)
	for offset := int64(pageSize); ; offset += blockSize {
		err := f.read(block, offset)
		if err != nil && !errors.Is(err, io.EOF) {
			return false, err
		}
		for page := range slices.Chunk(block, pageSize) {
			if !bytes.HasPrefix(zeros, gapOf(page, header)) {
				return false, nil
			}
		}
		if err != nil {
			return true, nil
		}
	}
}
