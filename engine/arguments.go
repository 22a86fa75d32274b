package engine

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"unicode/utf8"
)

// MaxRequest is the largest set of arguments that an operation takes, in bytes.
const MaxRequest = 1 << 20

// ErrTooLarge is the error for a request past MaxRequest.
var ErrTooLarge = errors.New("the request is over the limit of 1 MiB: send less at once")

// Parameter describes one argument, as read from the input struct's field and its tags.
type Parameter struct {
	Name     string
	Type     string // as JSON Schema names it; an array holds strings
	Doc      string
	Required bool
	Choices  []string

	field int // its index in the input struct
}

func parametersOf(input reflect.Type) []Parameter {
	var parameters []Parameter
	for field := range input.Fields() {
		name := field.Tag.Get("json")
		if name == "-" || !field.IsExported() {
			continue
		}
		t := field.Type
		if t.Kind() == reflect.Pointer {
			t = t.Elem()
		}
		parameters = append(parameters, Parameter{
			Name:     name,
			Type:     schemaType(t),
			Doc:      field.Tag.Get("doc"),
			Required: field.Tag.Get("required") == "true",
			Choices:  choicesOf(t),
			field:    field.Index[0],
		})
	}
	return parameters
}

func schemaType(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Bool:
		return "boolean"
	case reflect.Int:
		return "integer"
	case reflect.Float64:
		return "number"
	case reflect.Slice:
		return "array"
	default:
		return "string"
	}
}

// choicesOf lists the values of a choice.Enum. Another type has none.
func choicesOf(t reflect.Type) []string {
	method := reflect.Zero(t).MethodByName("Choices")
	if !method.IsValid() {
		return nil
	}
	var words []string
	for _, word := range method.Call(nil)[0].Seq2() {
		words = append(words, word.String())
	}
	return words
}

// arguments are a call's values by name, not yet decoded.
type arguments map[string]json.RawMessage

func parseArguments(object json.RawMessage) (arguments, error) {
	if len(object) > MaxRequest {
		return nil, ErrTooLarge
	}
	if !utf8.Valid(object) { // the JSON decoder would quietly alter it
		return nil, errors.New("the arguments are not valid UTF-8: convert the text and send it again")
	}
	if len(bytes.TrimSpace(object)) == 0 {
		return arguments{}, nil
	}

	var args arguments
	if err := json.Unmarshal(object, &args); err != nil {
		return nil, syntaxError(object)
	}
	if args == nil { // the object was null
		return arguments{}, nil
	}
	return args, nil
}

// syntaxError says why an object is not valid JSON. It names the argument at fault, if there is one.
func syntaxError(object json.RawMessage) error {
	decoder := json.NewDecoder(bytes.NewReader(object))
	first, _ := decoder.Token() // after an error it is nil
	for first == json.Delim('{') && decoder.More() {
		name, err := decoder.Token()
		if err != nil {
			break
		}
		if err := decoder.Decode(new(json.RawMessage)); err != nil {
			return fmt.Errorf("the value of %.64q is not valid JSON: %w", name, err)
		}
	}
	return errors.New(`the arguments must be one JSON object, such as {"query":"database port"}`)
}

// addTexts adds arguments that came as plain text, as in a URL. Each becomes a JSON string, which decode
// converts to the parameter's type. A name that is repeated becomes a list.
func (args arguments) addTexts(texts map[string][]string) error {
	for name, values := range texts {
		if !utf8.ValidString(strings.Join(values, " ")) {
			return fmt.Errorf("%.64q is not valid UTF-8: convert the text and send it again", name)
		}
		var value any = values
		if len(values) == 1 {
			value = values[0]
		}
		args[name], _ = json.Marshal(value) // strings always marshal
	}
	return nil
}

// decode fills an input struct. It ignores unknown arguments, and takes null for "not given".
func (args arguments) decode(input any) error {
	target := reflect.ValueOf(input).Elem()
	for _, p := range parametersOf(target.Type()) {
		raw := args[p.Name]
		blank := string(raw) == `""` && p.Type != "string"
		if raw == nil || string(raw) == "null" || blank {
			if p.Required {
				return fmt.Errorf("%s is required", p.Name)
			}
			continue
		}
		field := target.Field(p.field).Addr().Interface()
		if err := json.Unmarshal(raw, field); err == nil {
			continue
		}
		if err := json.Unmarshal(coerce(raw, p.Type), field); err != nil {
			return fmt.Errorf("%s must be of type %s", p.Name, strings.Replace(p.Type, "array", "array of strings", 1))
		}
	}
	return nil
}

// coerce rewrites the wrong forms that can mean only one thing, such as "5" for 5 and "a,b" for a list.
func coerce(raw json.RawMessage, want string) json.RawMessage {
	var text string
	isNumber := raw[0] == '-' || '0' <= raw[0] && raw[0] <= '9'
	if isNumber {
		text = string(raw)
	} else if err := json.Unmarshal(raw, &text); err != nil {
		return raw
	}
	text = strings.TrimSpace(text)

	var coerced []byte
	switch {
	case want == "string":
		coerced, _ = json.Marshal(text)
	case want == "array" && (!strings.HasPrefix(text, "[") || !json.Valid([]byte(text))):
		coerced, _ = json.Marshal(strings.Split(text, ","))
	case want == "integer":
		coerced = []byte(strings.TrimSuffix(text, ".0"))
	case want == "boolean":
		coerced = []byte(strings.NewReplacer("1", "true", "0", "false").Replace(strings.ToLower(text)))
	default:
		coerced = []byte(text)
	}
	return coerced
}
