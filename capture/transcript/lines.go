package transcript

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
)

// maxLine is the longest line that is read. A longer one holds a picture or a tool's output.
const maxLine = 4 << 20

// position is the end of a line. Its sum tells whether the file is still the one that was read.
type position struct {
	offset int64
	line   int
	summed int // how many bytes before the offset
	sum    uint32
}

const maxSummed = 512

func (p position) String() string { return fmt.Sprint(p.offset, p.line, p.summed, p.sum) }

func parsePosition(bookmark string) (p position) {
	if _, err := fmt.Sscan(bookmark, &p.offset, &p.line, &p.summed, &p.sum); err != nil {
		return position{}
	}
	return p
}

// isIn reports whether a file still has the bytes that came before the position.
func (p position) isIn(file io.ReaderAt) bool {
	if p.offset <= 0 {
		return false
	}
	before := make([]byte, p.summed)
	_, err := file.ReadAt(before, p.offset-int64(p.summed))
	return err == nil && crc32.ChecksumIEEE(before) == p.sum
}

// next is the position after another line, of a size and with an ending.
func (p position) next(size int, ending []byte) position {
	summed := ending[max(0, len(ending)-maxSummed):]
	return position{offset: p.offset + int64(size), line: p.line + 1, summed: len(summed), sum: crc32.ChecksumIEEE(summed)}
}

// eachLine visits the lines that follow a position, without their endings. It returns the
// end of the last whole one, since a line without an ending may still be being written.
func eachLine(ctx context.Context, r io.Reader, at position, visit func(line []byte, number int)) (position, error) {
	text := bufio.NewReaderSize(r, headSize)
	var line []byte
	size := 0 // of the whole line, which is kept only up to maxLine
	for ctx.Err() == nil {
		piece, err := text.ReadSlice('\n')
		size += len(piece)
		if size <= maxLine {
			line = append(line, piece...)
		}
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		}

		if size <= maxLine {
			visit(bytes.TrimRight(line, "\r\n"), at.line+1)
		}
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return at, err
		}
		at = at.next(size, piece)
		line = line[:0]
		size = 0
	}
	return at, nil
}
