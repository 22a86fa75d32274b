package web

import (
	"reflect"
	"testing"

	"mesh/engine"
)

// The schema library goes by Go's names, so it misses a field that is called like another, or like the struct that is embedded for it.
func TestNoFieldOfAReplyIsHiddenFromTheDocument(t *testing.T) {
	var visit func(outer, part reflect.Type)
	visit = func(outer, part reflect.Type) {
		if kind := part.Kind(); kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map {
			visit(part.Elem(), part.Elem())
		}
		if part.Kind() != reflect.Struct {
			return
		}
		for field := range part.Fields() {
			switch visible, _ := outer.FieldByName(field.Name); {
			case field.Tag.Get("json") == "-":
			case field.Anonymous && field.Type.Kind() == reflect.Pointer:
				visit(outer, field.Type.Elem())
			case field.Anonymous:
				visit(outer, field.Type)
			case field.IsExported() && visible.Tag != field.Tag:
				t.Errorf("%s is hidden in %s: name the field differently", field.Name, outer)
			case field.IsExported():
				visit(field.Type, field.Type)
			}
		}
	}
	for _, r := range routes(engine.Unopened()) {
		for _, reply := range r.Replies {
			visit(reply.Type, reply.Type)
		}
	}
}
