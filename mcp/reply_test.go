package mcp

import (
	"errors"
	"math"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"
)

func TestAReplyIsOneBlockOfJSON(t *testing.T) {
	for _, c := range []struct {
		name    string
		out     any
		err     error
		want    string
		isError bool
	}{
		{name: "markup stays as it is", out: []string{"a < b && c"}, want: `["a < b && c"]`},
		{name: "an error hides the result", out: 1, err: errors.New("no"), want: `{"status":"error","error":"no"}`, isError: true},
		{name: "no JSON for it", out: math.NaN(), want: `{"status":"error","error":"json: unsupported value: NaN"}`, isError: true},
	} {
		result := reply(Encode(c.out, c.err))
		if len(result.Content) != 1 || result.StructuredContent != nil {
			t.Fatalf("%s: got %+v", c.name, result)
		}
		if text := mcp.GetTextFromContent(result.Content[0]); text != c.want || result.IsError != c.isError {
			t.Errorf("%s: got %s, as an error: %t", c.name, text, result.IsError)
		}
	}
}
