package archive

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

// sniffSize is how much of a file is looked at to recognise it.
const sniffSize = 1 << 20

// asText decodes UTF-8, or UTF-16 that has a byte order mark.
func asText(in io.Reader) io.Reader {
	return transform.NewReader(in, unicode.BOMOverride(encoding.UTF8Validator))
}

func returnToNewline(r rune) rune {
	if r == '\r' {
		return '\n'
	}
	return r
}

// eachLine visits a text's lines, counted from 1, without their ends.
func eachLine(in io.Reader, visit func(number int, line string) error) error {
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, maxRecord)
	number := 1
	for ; lines.Scan(); number++ {
		if err := visit(number, lines.Text()); err != nil {
			return err
		}
	}
	return atLine(number, lines.Err())
}

// atLine adds a line number to an error, and rewords those of the readers underneath. It leaves nil as it is.
func atLine(line int, err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, bufio.ErrTooLong):
		err = errRecordTooLarge
	case errors.Is(err, encoding.ErrInvalidUTF8):
		err = errors.New("the text is not UTF-8: save the file as UTF-8")
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		err = errors.New("the file is cut short: export it again")
	}
	return within(fmt.Sprint("line ", line), err)
}

// within adds a place to an error. It leaves nil as it is.
func within(place string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", place, err)
}

// sniffText returns a file as text, and its start, which is valid until the text is read.
func sniffText(file io.Reader) (in *bufio.Reader, start []byte, err error) {
	in = bufio.NewReaderSize(asText(file), sniffSize)
	start, err = in.Peek(sniffSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, nil, atLine(1+countLines(start), err)
	}

	// Excel for the Mac can end lines with a carriage return alone.
	firstLine, _, _ := bytes.Cut(start, []byte{'\n'})
	if bytes.ContainsRune(bytes.TrimSpace(firstLine), '\r') {
		in = bufio.NewReader(transform.NewReader(in, runes.Map(returnToNewline)))
		start = bytes.Map(returnToNewline, start)
	}
	return in, start, nil
}

// startsWith looks at what comes next, without reading it.
func startsWith(in *bufio.Reader, prefix string) bool {
	start, _ := in.Peek(len(prefix)) // what is too short has no such prefix
	return string(start) == prefix
}
