package archive

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/tidwall/gjson"
)

// records visits a run of JSON records, from a file or from a table.
type records func(visit visitor) error

type visitor func(record []byte, place placer) error

// placer adds to an error the line or row that a record came from. It leaves nil as it is.
type placer func(error) error

// located is a decoded record, with the means to say where an error in it is.
type located[T any] struct {
	record  T
	place   placer
	private bool // one of its fields says so
}

// decodeEach decodes each record, and tells the batch of the fields that T has no place for.
func decodeEach[T any](b *Batch, from records, visit func(located[T]) error) error {
	known := fieldsOf(reflect.TypeFor[T]())
	return from(func(raw []byte, place placer) error {
		l := located[T]{place: place}
		if err := unmarshal(raw, &l.record); err != nil {
			return place(err)
		}
		object := gjson.ParseBytes(raw)
		l.private = isMarkedPrivate(object, 0)
		if known != nil {
			b.nameUnreadFields(object, known, "")
		}
		return visit(l)
	})
}

// each is decodeEach for records that are used at once. It adds their place to any error from visit.
func each[T any](b *Batch, from records, visit func(record T, private bool) error) error {
	return decodeEach(b, from, func(l located[T]) error {
		err := visit(l.record, l.private)
		return l.place(err)
	})
}

// gather keeps records that can be used only once others are known.
func gather[T any](b *Batch, from records, into *[]located[T]) error {
	return decodeEach(b, from, func(l located[T]) error {
		*into = append(*into, l)
		return nil
	})
}

// unmarshal is json.Unmarshal, with a message that does not speak of Go's types.
func unmarshal(raw []byte, into any) error {
	err := json.Unmarshal(raw, into)
	wrong, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return err
	}
	field := wrong.Field[strings.LastIndexByte(wrong.Field, '.')+1:]
	return fmt.Errorf("%s cannot be a JSON %s", cmp.Or(field, "a record"), wrong.Value)
}
