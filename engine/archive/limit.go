package archive

import (
	"bytes"
	"errors"
	"io"
)

const (
	// maxRecord is the size in bytes of the largest CSV row, JSON record or line that is read.
	maxRecord = 8 << 20
	// maxSeparators bounds a CSV row's cells, each of which takes memory even if it is empty.
	maxSeparators = 1_000_000
)

var (
	errRecordTooLarge = errors.New("a record is over the limit of 8 MiB: shorten it, or close a quote that was left open")
	errRowTooWide     = errors.New("a row is over the limit of 1,000,000 separators: shorten it")
)

// recordLimiter stops a parser that would gather one endless record in memory.
type recordLimiter struct {
	in        io.Reader
	separator string // of a CSV file
	refusal   error

	bytes, separators int // since the last record ended
}

func (l *recordLimiter) Read(buffer []byte) (int, error) {
	// What a parser reads ahead is not counted towards the next record, so it is kept small.
	const mostAhead = 64 << 10
	switch {
	case l.bytes > maxRecord:
		l.refusal = errRecordTooLarge
	case l.separators > maxSeparators:
		l.refusal = errRowTooWide
	}
	if l.refusal != nil {
		return 0, l.refusal
	}
	n, err := l.in.Read(buffer[:min(len(buffer), mostAhead)])
	l.bytes += n
	if l.separator != "" {
		l.separators += bytes.Count(buffer[:n], []byte(l.separator))
	}
	return n, err
}

func (l *recordLimiter) endRecord() {
	l.bytes = 0
	l.separators = 0
}
