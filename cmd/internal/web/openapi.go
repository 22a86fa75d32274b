package web

import (
	"cmp"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"mesh/engine"
	"mesh/engine/audit"
	"mesh/mcp"
)

// The parts of OpenAPI 3.1 that the API needs.
type (
	document struct {
		OpenAPI    string                         `json:"openapi"`
		Info       info                           `json:"info"`
		Paths      map[string]map[string]endpoint `json:"paths"`
		Components components                     `json:"components"`
		Security   []map[string][]string          `json:"security"`
	}
	info struct {
		Title   string `json:"title"`
		Version string `json:"version"`
	}
	components struct {
		Schemas         map[string]*jsonschema.Schema `json:"schemas"`
		SecuritySchemes map[string]securityScheme     `json:"securitySchemes"`
	}
	securityScheme struct {
		Type   string `json:"type"`
		Scheme string `json:"scheme,omitempty"`
		In     string `json:"in,omitempty"`
		Name   string `json:"name,omitempty"`
	}
	endpoint struct {
		OperationID string                `json:"operationId"`
		Description string                `json:"description"`
		Parameters  []parameter           `json:"parameters,omitempty"`
		RequestBody *message              `json:"requestBody,omitempty"`
		Responses   map[string]message    `json:"responses"`
		Security    []map[string][]string `json:"security,omitzero"`
	}
	parameter struct {
		Name     string     `json:"name"`
		In       string     `json:"in"`
		Required bool       `json:"required,omitempty"`
		Schema   mcp.Schema `json:"schema"`
	}
	message struct {
		Description string           `json:"description,omitempty"`
		Required    bool             `json:"required,omitempty"`
		Content     map[string]media `json:"content"`
	}
	media struct {
		Schema any `json:"schema"`
	}
)

func jsonOf(schema any) map[string]media { return map[string]media{"application/json": {schema}} }

// describe derives the document from the operation table and the types in it.
func describe(version string) (document, error) {
	d := document{OpenAPI: "3.1.0", Info: info{"Mesh", version}, Paths: map[string]map[string]endpoint{},
		Security: []map[string][]string{{"bearer": {}}, {"token": {}}},
		Components: components{Schemas: map[string]*jsonschema.Schema{}, SecuritySchemes: map[string]securityScheme{
			"bearer": {Type: "http", Scheme: "bearer"}, "token": {Type: "apiKey", In: "header", Name: tokenHeader},
		}}}
	alive, err := d.responses(engine.ReplyOf[health]("health"))
	d.Paths[healthPath] = map[string]endpoint{"get": {OperationID: "health", Description: "Whether the server runs.", Responses: alive, Security: []map[string][]string{}}}
	for _, r := range routes(engine.Unopened()) {
		e := endpointOf(r)
		var failure error
		e.Responses, failure = d.responses(r.Replies...)
		if err = cmp.Or(err, failure); d.Paths[r.path] == nil {
			d.Paths[r.path] = map[string]endpoint{}
		}
		d.Paths[r.path][strings.ToLower(r.method)] = e
	}
	return d, err
}

// endpointOf puts each parameter where the route's method expects it, though any is read from anywhere.
func endpointOf(r route) endpoint {
	e := endpoint{OperationID: strings.TrimPrefix(r.Name, "mesh_"), Description: r.Description}
	if r.Routes[0] != r.method+" "+r.path {
		e.OperationID += "_by_" + strings.ToLower(r.method)
	}
	var inBody []engine.Parameter
	schemas := mcp.SchemaOf(r.Parameters()).Properties
	for _, p := range r.Parameters() {
		switch {
		case slices.Contains(r.wildcards, p.Name):
			e.Parameters = append(e.Parameters, parameter{p.Name, "path", true, schemas[p.Name]})
		case r.method == http.MethodGet || r.method == http.MethodDelete:
			e.Parameters = append(e.Parameters, parameter{p.Name, "query", p.Required, schemas[p.Name]})
		default:
			inBody = append(inBody, p)
		}
	}
	e.Parameters = append(e.Parameters, parameter{agentHeader, "header", false, mcp.Schema{Type: "string", Description: "Act as this agent, with an agent's rights"}})
	if inBody != nil {
		body := mcp.SchemaOf(inBody)
		e.RequestBody = &message{Required: len(body.Required) > 0, Content: jsonOf(body)}
	}
	return e
}

func (d document) responses(replies ...engine.Reply) (map[string]message, error) {
	success, err := d.refer(replies...)
	failure, failureErr := d.refer(engine.ReplyOf[mcp.Failure]("Failure"))
	responses := map[string]message{"200": {Description: http.StatusText(http.StatusOK), Content: jsonOf(success)}}
	for _, status := range []int{http.StatusBadRequest, http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound,
		http.StatusRequestEntityTooLarge, http.StatusInternalServerError, http.StatusServiceUnavailable} {
		responses[strconv.Itoa(status)] = message{Description: http.StatusText(status), Content: jsonOf(failure)}
	}
	return responses, cmp.Or(err, failureErr)
}

// refer adds the types to the components, and gives a schema for any one of them.
func (d document) refer(replies ...engine.Reply) (*jsonschema.Schema, error) {
	instant, _ := reflect.TypeFor[audit.Call]().FieldByName("At") // a number in Go, and text in JSON
	options := &jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{instant.Type: {Type: "string", Format: "date-time"}}}
	var choices []*jsonschema.Schema
	for _, reply := range replies {
		t := reply.Type
		schema, err := jsonschema.ForType(t, options)
		if err != nil {
			return nil, fmt.Errorf("cannot describe a reply: %w", err)
		}
		for _, field := range reflect.VisibleFields(t) {
			if _, err := reflect.Zero(t).FieldByIndexErr(field.Index); err != nil { // it is behind an embedded pointer, which may be nil
				schema.Required = slices.DeleteFunc(schema.Required, func(name string) bool { return name == field.Tag.Get("json") })
			}
		}
		d.Components.Schemas[reply.Name] = schema
		choices = append(choices, &jsonschema.Schema{Ref: "#/components/schemas/" + reply.Name})
	}
	if len(choices) == 1 {
		return choices[0], nil
	}
	return &jsonschema.Schema{AnyOf: choices}, nil
}
