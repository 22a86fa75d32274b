package archive

import (
	"reflect"
	"strings"

	"github.com/tidwall/gjson"
)

// fieldsOf lists, in lower case, the JSON keys that are decoded into a struct. It is nil for any other type.
func fieldsOf(record reflect.Type) map[string]bool {
	if record.Kind() != reflect.Struct {
		return nil
	}
	keys := map[string]bool{}
	for _, field := range reflect.VisibleFields(record) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if field.Anonymous || !field.IsExported() || name == "-" {
			continue
		}
		if name == "" {
			name = field.Name
		}
		keys[strings.ToLower(name)] = true
	}
	return keys
}

// nameUnreadFields notes the fields of a JSON object that hold something and have no place in Mesh.
func (b *Batch) nameUnreadFields(object gjson.Result, read map[string]bool) {
	for key, value := range object.ForEach {
		if read[strings.ToLower(key.Str)] || isOneOf(value.Raw, `null "" [] {}`) {
			continue
		}
		if _, isPrivacy := readPrivacy(key.Str, value.String()); !isPrivacy {
			b.omitted.add("fields that Mesh does not read", key.Str)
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
