package mcp

import (
	"encoding/json"
	"testing"

	"mesh/engine"
)

func TestSchemaOf(t *testing.T) {
	for want, parameter := range map[string]engine.Parameter{
		`"q":{"type":"string","description":"why"}},"required":["q"]`: {Name: "q", Type: "string", Doc: "why", Required: true},
		`"tags":{"type":"array","items":{"type":"string"}}}`:          {Name: "tags", Type: "array"},
		`"by":{"type":"string","enum":["age","use"]}}`:                {Name: "by", Type: "string", Choices: []string{"age", "use"}},
	} {
		got, err := json.Marshal(SchemaOf([]engine.Parameter{parameter}))
		if err != nil || string(got) != `{"type":"object","properties":{`+want+`}` {
			t.Errorf("%s: got %s, %v", parameter.Name, got, err)
		}
	}
}
