package archive

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// decoder streams JSON, and knows which line it is on.
type decoder struct {
	*json.Decoder
	linesRead lineCount // including those that the decoder has read ahead
	limiter   recordLimiter
}

// lineCount counts the lines that are written to it.
type lineCount int

func (n *lineCount) Write(data []byte) (int, error) {
	*n += lineCount(countLines(data))
	return len(data), nil
}

func countLines(data []byte) int { return bytes.Count(data, []byte{'\n'}) }

func newDecoder(in io.Reader) *decoder {
	d := &decoder{limiter: recordLimiter{in: in}}
	d.Decoder = json.NewDecoder(io.TeeReader(&d.limiter, &d.linesRead))
	return d
}

func (d *decoder) line() int {
	var ahead lineCount
	_, _ = io.Copy(&ahead, d.Buffered()) // from memory to memory
	return 1 + int(d.linesRead-ahead)
}

// locate adds the line to an error of the stream itself.
func (d *decoder) locate(err error) error {
	if _, malformed := errors.AsType[*json.SyntaxError](err); !malformed {
		return atLine(1+int(d.linesRead), err)
	}
	// The decoder stays at the start of the value that it could not read. Parsing that again finds the place within it.
	rest, _ := io.ReadAll(d.Buffered()) // from memory to memory
	line := d.line()
	again, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(rest, new(json.RawMessage)))
	if ok && again.Error() == err.Error() {
		line += countLines(rest[:max(again.Offset-1, 0)])
	}
	return atLine(line, fmt.Errorf("the JSON is not valid: %w", err))
}

func (d *decoder) expect(delimiter json.Delim) error {
	token, err := d.Token()
	if err != nil {
		return d.locate(err)
	}
	if token != delimiter {
		return atLine(d.line(), fmt.Errorf("%s should come here", delimiter))
	}
	return nil
}

// values is the records up to the end of the file, or of the list that the decoder is in.
func (d *decoder) values(visit visitor) error {
	var raw json.RawMessage
	for d.More() {
		if err := d.Decode(&raw); err != nil {
			return d.locate(err)
		}
		d.limiter.endRecord()
		line := d.line() - countLines(raw)
		if err := visit(raw, func(err error) error { return atLine(line, err) }); err != nil {
			return err
		}
	}
	return nil
}

// lines is the records of a file that has one to a line.
func (d *decoder) lines(visit visitor) error {
	if err := d.values(visit); err != nil {
		return err
	}
	return d.end()
}

// list is the records of the list that comes next.
func (d *decoder) list(visit visitor) error {
	if err := d.expect('['); err != nil {
		return err
	}
	if err := d.values(visit); err != nil {
		return err
	}
	return d.expect(']')
}

// end checks that nothing is left to read.
func (d *decoder) end() error {
	_, err := d.Token()
	if errors.Is(err, io.EOF) {
		return nil
	}
	if err != nil {
		return d.locate(err)
	}
	return atLine(d.line(), errors.New("more follows the end of the JSON"))
}
