package archive

import (
	"errors"
	"io"
)

// maxRecord is the size in bytes of the largest CSV row, JSON record or line that is read.
const maxRecord = 8 << 20

var errRecordTooLarge = errors.New("a record is over the limit of 8 MiB: shorten it, or close a quote that was left open")

// recordLimiter stops a parser that would gather one endless record in memory.
type recordLimiter struct {
	in         io.Reader
	read       int // since the last record ended
	isExceeded bool
}

func (l *recordLimiter) Read(buffer []byte) (int, error) {
	// What a parser reads ahead is not counted towards the next record, so it is kept small.
	const mostAhead = 64 << 10
	if l.read > maxRecord {
		l.isExceeded = true
		return 0, errRecordTooLarge
	}
	n, err := l.in.Read(buffer[:min(len(buffer), mostAhead)])
	l.read += n
	return n, err
}

func (l *recordLimiter) endRecord() { l.read = 0 }
