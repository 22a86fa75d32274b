package abridge

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

func TestWhatFitsIsKept(t *testing.T) {
	long := strings.Repeat("x", 500)
	for _, c := range []struct{ name, text, want string }{
		{"small", `{"a": [1, {"b": "}\""}], "id": 7} more`, `{"a":[1,{"b":"}\""}],"id":7}`},
		{"long string", `{"a":"` + long + `\"\\","id":7}`, `{"a":"xxxxxxxxx","id":7}`},
		{"cut at an escape", `{"a":"1234567\u00e9\n` + long + `"}`, `{"a":"1234567\u00e9"}`},
		{"long list", `{"a":[` + strings.Repeat(`{"id":"]"},`, 100) + `1],"id":7}`, `{"a":null,"id":7}`},
		{"deep", `{"a":` + strings.Repeat("[", 999) + strings.Repeat("]", 999) + `,"id":7}`, `{"a":null,"id":7}`},
		{"broken off", `{"id":7,"a":{"b":"` + long, `{"id":7}`},
		{"long number", `{"id":7,"a":` + strings.Repeat("1", 999) + `,"b":2}`, `{"id":7}`},
		{"no JSON", long, `{}`},
	} {
		for _, size := range []int{1, 3, 4096} {
			object := New(8, 64)
			for piece := range slices.Chunk([]byte(c.text), size) {
				object.Add(piece)
			}
			got := object.JSON()
			if string(got) != c.want || !json.Valid(got) {
				t.Errorf("%s, in pieces of %d: got %s, want %s", c.name, size, got, c.want)
			}
		}
	}
}
