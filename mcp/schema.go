package mcp

import (
	"encoding/json"

	"github.com/mark3labs/mcp-go/mcp"

	"mesh/engine"
	"mesh/engine/project"
)

// Schema is the flat subset of JSON Schema that every host accepts.
type Schema struct {
	Type        string            `json:"type"`
	Description string            `json:"description,omitempty"`
	Enum        []string          `json:"enum,omitempty"`
	Items       *Schema           `json:"items,omitempty"`
	Properties  map[string]Schema `json:"properties,omitempty"`
	Required    []string          `json:"required,omitempty"`
}

// SchemaOf describes an object that holds some parameters.
func SchemaOf(parameters []engine.Parameter) Schema {
	input := Schema{Type: "object", Properties: map[string]Schema{}}
	for _, p := range parameters {
		property := Schema{Type: p.Type, Description: p.Doc, Enum: p.Choices}
		if p.Type == "array" {
			property.Items = &Schema{Type: "string"}
		}
		if p.Required {
			input.Required = append(input.Required, p.Name)
		}
		input.Properties[p.Name] = property
	}
	return input
}

func toolFor(op engine.Operation) mcp.Tool {
	raw, _ := json.Marshal(SchemaOf(op.Parameters())) // strings always marshal
	tool := mcp.NewToolWithRawSchema(op.Name, op.Description, raw)
	// Hosts decide by these whether to ask the user before each call.
	tool.Annotations = mcp.ToolAnnotation{
		ReadOnlyHint:    new(op.Effect == project.Reads),
		DestructiveHint: new(op.Effect == project.Erases),
		OpenWorldHint:   new(false),
	}
	return tool
}
