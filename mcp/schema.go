package mcp

import (
	"encoding/json"
	"slices"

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

// toolFor describes an operation with the arguments that an agent has a use for.
func toolFor(op engine.Operation, mayReadPrivate bool) mcp.Tool {
	listed := slices.DeleteFunc(op.Parameters(), func(p engine.Parameter) bool {
		switch p.Name {
		case "include_private":
			return !mayReadPrivate
		case "namespace":
			return !reachesBeyondProject(op)
		}
		return slices.Contains(op.Rare, p.Name)
	})
	raw, _ := json.Marshal(SchemaOf(listed)) // strings always marshal
	tool := mcp.NewToolWithRawSchema(op.Name, op.Description, raw)
	tool.Annotations = annotationsOf(op.Effect)
	return tool
}

// reachesBeyondProject reports the tools with which an agent keeps memories in another namespace, such as `shared`.
func reachesBeyondProject(op engine.Operation) bool {
	return slices.Contains([]string{"mesh_recall", "mesh_learn", "mesh_update", "mesh_forget"}, op.Name)
}

// annotationsOf gives the hints by which hosts decide whether to ask the user before each call.
// A tool is taken to write unless it says otherwise, and only then do hosts look at the other hints.
func annotationsOf(effect project.Effect) mcp.ToolAnnotation {
	if effect == project.Reads {
		return mcp.ToolAnnotation{ReadOnlyHint: new(true)}
	}
	return mcp.ToolAnnotation{DestructiveHint: new(effect == project.Erases), OpenWorldHint: new(false)}
}
