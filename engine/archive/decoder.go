package archive

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"

	"github.com/tidwall/gjson"
)

// decoder streams JSON, and knows which line it is on.
type decoder struct {
	*json.Decoder
	read    lineCount
	limiter recordLimiter
}

type lineCount int

func (n *lineCount) Write(data []byte) (int, error) {
	*n += lineCount(countLines(data))
	return len(data), nil
}

func countLines(data []byte) int { return bytes.Count(data, []byte{'\n'}) }

func newDecoder(in io.Reader) *decoder {
	d := &decoder{limiter: recordLimiter{in: in}}
	d.Decoder = json.NewDecoder(io.TeeReader(&d.limiter, &d.read))
	return d
}

func (d *decoder) line() int {
	var ahead lineCount
	_, _ = io.Copy(&ahead, d.Buffered()) // from memory to memory
	return 1 + int(d.read-ahead)
}

// fault places an error of the stream itself. The decoder stays at the start of a value that it could not read.
func (d *decoder) fault(err error) error {
	if _, malformed := errors.AsType[*json.SyntaxError](err); !malformed {
		return atLine(1+int(d.read), err)
	}
	rest, _ := io.ReadAll(d.Buffered())
	line := d.line()
	if again, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(rest, new(json.RawMessage))); ok && again.Error() == err.Error() {
		line += countLines(rest[:max(again.Offset-1, 0)])
	}
	return atLine(line, fmt.Errorf("the JSON is not valid: %w", err))
}

func (d *decoder) expect(delimiter json.Delim) error {
	token, err := d.Token()
	if err != nil {
		return d.fault(err)
	}
	if token != delimiter {
		return atLine(d.line(), fmt.Errorf("%s should come here", delimiter))
	}
	return nil
}

// records is a run of records, from a file or a table. place says where each came from.
type records func(visit func(record []byte, place func(error) error) error) error

// values is the records up to the end of the file, or of the list that the decoder is in.
func (d *decoder) values(visit func([]byte, func(error) error) error) error {
	var raw json.RawMessage
	for d.More() {
		if err := d.Decode(&raw); err != nil {
			return d.fault(err)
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
func (d *decoder) lines(visit func([]byte, func(error) error) error) error {
	if err := d.values(visit); err != nil {
		return err
	}
	return d.end()
}

// list is the records of the list that comes next.
func (d *decoder) list(visit func([]byte, func(error) error) error) error {
	if err := d.expect('['); err != nil {
		return err
	}
	if err := d.values(visit); err != nil {
		return err
	}
	return d.expect(']')
}

func (d *decoder) end() error {
	switch _, err := d.Token(); {
	case err == nil:
		return atLine(d.line(), errors.New("more follows the end of the JSON"))
	case !errors.Is(err, io.EOF):
		return d.fault(err)
	}
	return nil
}

// located is a record, with the means to say where an error in it is.
type located[T any] struct {
	record  T
	place   func(error) error
	private bool // one of its fields says so
}

// scan decodes each record, and tells the batch of the fields that T has no place for.
func scan[T any](b *Batch, from records, visit func(located[T]) error) error {
	read := fieldsOf(reflect.TypeFor[T]())
	return from(func(raw []byte, place func(error) error) error {
		l := located[T]{place: place}
		if err := unmarshal(raw, &l.record); err != nil {
			return place(err)
		}
		object := gjson.ParseBytes(raw)
		l.private = isMarkedPrivate(object, 0)
		if read != nil {
			b.nameUnreadFields(object, read, "")
		}
		return visit(l)
	})
}

func each[T any](b *Batch, from records, visit func(record T, private bool) error) error {
	return scan(b, from, func(l located[T]) error { return l.place(visit(l.record, l.private)) })
}

// gather keeps records that can be used only once others are known.
func gather[T any](b *Batch, from records, into *[]located[T]) error {
	return scan(b, from, func(l located[T]) error {
		*into = append(*into, l)
		return nil
	})
}

func unmarshal(raw []byte, into any) error {
	err := json.Unmarshal(raw, into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		field := wrong.Field[bytes.LastIndexByte([]byte(wrong.Field), '.')+1:]
		if field == "" {
			field = "a record"
		}
		return fmt.Errorf("%s cannot be a JSON %s", field, wrong.Value)
	}
	return err
}
