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

	field int
}

func parametersOf(input reflect.Type) []Parameter {
	var parameters []Parameter
	for field := range input.Fields() {
		p := Parameter{Name: field.Tag.Get("json"), Doc: field.Tag.Get("doc"), Required: field.Tag.Get("required") == "true", field: field.Index[0]}
		if p.Name == "-" || !field.IsExported() {
			continue
		}
		t := field.Type
		if t.Kind() == reflect.Pointer {
			t = t.Elem()
		}
		switch t.Kind() {
		case reflect.Bool:
			p.Type = "boolean"
		case reflect.Int:
			p.Type = "integer"
		case reflect.Float64:
			p.Type = "number"
		case reflect.Slice:
			p.Type = "array"
		default:
			p.Type = "string"
		}
		if choices := reflect.Zero(t).MethodByName("Choices"); choices.IsValid() {
			for _, word := range choices.Call(nil)[0].Seq2() {
				p.Choices = append(p.Choices, word.String())
			}
		}
		parameters = append(parameters, p)
	}
	return parameters
}

type arguments map[string]json.RawMessage

func parseArguments(object json.RawMessage) (arguments, error) {
	var args arguments
	switch {
	case len(object) > MaxRequest:
		return nil, ErrTooLarge
	case !utf8.Valid(object): // the JSON decoder would quietly alter it
		return nil, errors.New("the arguments are not valid UTF-8: convert the text and send it again")
	case len(bytes.TrimSpace(object)) > 0 && json.Unmarshal(object, &args) != nil:
		return nil, whatIsBroken(object)
	case args == nil:
		args = arguments{}
	}
	return args, nil
}

// whatIsBroken names the argument at which an object stops being JSON, if it is at one.
func whatIsBroken(object json.RawMessage) error {
	decoder := json.NewDecoder(bytes.NewReader(object))
	for first, _ := decoder.Token(); first == json.Delim('{') && decoder.More(); {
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

// addTexts leaves it to decode to find the number or the list in a text. A name that is repeated is a list.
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
		if raw == nil || string(raw) == "null" || string(raw) == `""` && p.Type != "string" {
			if p.Required {
				return fmt.Errorf("%s is required", p.Name)
			}
			continue
		}
		field := target.Field(p.field).Addr().Interface()
		if json.Unmarshal(raw, field) != nil && json.Unmarshal(mendSlip(raw, p.Type), field) != nil {
			return fmt.Errorf("%s must be of type %s", p.Name, strings.Replace(p.Type, "array", "array of strings", 1))
		}
	}
	return nil
}

// mendSlip rewrites the wrong forms that can mean only one thing, such as "5" for 5 and "a,b" for a list.
func mendSlip(raw json.RawMessage, want string) json.RawMessage {
	var text string
	if json.Unmarshal(raw, &text) != nil {
		text = string(raw)
		if raw[0] != '-' && (raw[0] < '0' || raw[0] > '9') {
			return raw
		}
	}
	text = strings.TrimSpace(text)
	var mended []byte
	switch {
	case want == "string":
		mended, _ = json.Marshal(text)
	case want == "array" && (!strings.HasPrefix(text, "[") || !json.Valid([]byte(text))):
		mended, _ = json.Marshal(strings.Split(text, ","))
	case want == "integer":
		mended = []byte(strings.TrimSuffix(text, ".0"))
	case want == "boolean":
		mended = []byte(strings.NewReplacer("1", "true", "0", "false").Replace(strings.ToLower(text)))
	default:
		mended = []byte(text)
	}
	return mended
}
