package archive

import (
	"encoding/json"
	"reflect"
	"strings"

	"github.com/tidwall/gjson"
)

// fields has, in lower case, the JSON keys that are decoded into a struct, each with the fields of its value.
// It is nil for a value that is read whole.
type fields map[string]fields

// fieldsOf lists the fields of a struct, or of the structs in a list.
func fieldsOf(record reflect.Type) fields {
	for record.Kind() == reflect.Slice || record.Kind() == reflect.Pointer {
		record = record.Elem()
	}
	if record == reflect.TypeFor[metadata]() {
		return fields{"pin": nil}
	}
	if record.Kind() != reflect.Struct || reflect.PointerTo(record).Implements(reflect.TypeFor[json.Unmarshaler]()) {
		return nil
	}
	keys := fields{}
	for _, field := range reflect.VisibleFields(record) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if field.Anonymous || !field.IsExported() || name == "-" {
			continue
		}
		if name == "" {
			name = field.Name
		}
		keys[strings.ToLower(name)] = fieldsOf(field.Type)
	}
	return keys
}

// nameUnreadFields notes the fields that hold something and have no place in Mesh, in a JSON object or a list of them.
// A nested one is named by its path, such as comments.body.
func (b *Batch) nameUnreadFields(object gjson.Result, read fields, path string) {
	if object.Type != gjson.JSON {
		return
	}
	for key, value := range object.ForEach {
		if key.Type != gjson.String { // an item of a list
			if value.IsObject() {
				b.nameUnreadFields(value, read, path)
			}
			continue
		}
		inner, isRead := read[strings.ToLower(key.Str)]
		if inner != nil {
			b.nameUnreadFields(value, inner, path+key.Str+".")
		}
		if isRead || isOneOf(value.Raw, `null "" [] {}`) {
			continue
		}
		if _, isPrivacy := readPrivacy(key.Str, value.String()); !isPrivacy {
			b.omitted.add("fields that Mesh does not read", path+key.Str)
		}
	}
}

// isMarkedPrivate reports whether a JSON record is private. A private part, such as a comment, makes all of it so.
func isMarkedPrivate(record gjson.Result, depth int) bool {
	const deepest = 2 // an object in a list in a record
	for key, value := range record.ForEach {
		if key.Str == "metadata" && value.Type == gjson.String {
			value = gjson.Parse(value.Str) // as a database holds it
		}
		if value.Type == gjson.JSON {
			if depth < deepest && isMarkedPrivate(value, depth+1) {
				return true
			}
		} else if key.Type == gjson.String {
			if private, _ := readPrivacy(key.Str, value.String()); private {
				return true
			}
		}
	}
	return false
}
