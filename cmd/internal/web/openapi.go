package web

import (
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

func jsonContent(schema any) map[string]media {
	return map[string]media{"application/json": {schema}}
}

// buildDocument derives the OpenAPI document from the operation table and the types in it.
func buildDocument(version string) (document, error) {
	doc := document{
		OpenAPI:  "3.1.0",
		Info:     info{Title: "Mesh", Version: version},
		Paths:    map[string]map[string]endpoint{},
		Security: []map[string][]string{{"bearer": {}}, {"token": {}}},
		Components: components{
			Schemas: map[string]*jsonschema.Schema{},
			SecuritySchemes: map[string]securityScheme{
				"bearer": {Type: "http", Scheme: "bearer"},
				"token":  {Type: "apiKey", In: "header", Name: tokenHeader},
			},
		},
	}

	health := endpoint{
		OperationID: "health",
		Description: "Whether the server runs.",
		Security:    []map[string][]string{}, // empty, since it needs no token
	}
	if err := doc.addEndpoint(http.MethodGet, healthPath, health, engine.ReplyOf[healthReply]("health")); err != nil {
		return document{}, err
	}
	for _, r := range routes(engine.Unopened()) {
		if err := doc.addEndpoint(r.method, r.path, endpointOf(r), r.Replies...); err != nil {
			return document{}, err
		}
	}
	return doc, nil
}

// addEndpoint gives an endpoint its responses, and files it under its path and method.
func (d document) addEndpoint(method, path string, e endpoint, replies ...engine.Reply) error {
	responses, err := d.responses(replies)
	if err != nil {
		return err
	}
	e.Responses = responses
	if d.Paths[path] == nil {
		d.Paths[path] = map[string]endpoint{}
	}
	d.Paths[path][strings.ToLower(method)] = e
	return nil
}

// endpointOf documents each parameter where the route's method expects it, though the server reads any from anywhere.
func endpointOf(r route) endpoint {
	e := endpoint{OperationID: strings.TrimPrefix(r.Name, "mesh_"), Description: r.Description}
	isFirstRoute := r.Routes[0] == r.method+" "+r.path
	if !isFirstRoute {
		e.OperationID += "_by_" + strings.ToLower(r.method)
	}

	var inBody []engine.Parameter
	schemas := mcp.SchemaOf(r.Parameters()).Properties
	for _, p := range r.Parameters() {
		switch {
		case slices.Contains(r.wildcards, p.Name):
			e.Parameters = append(e.Parameters, parameter{Name: p.Name, In: "path", Required: true, Schema: schemas[p.Name]})
		case r.method == http.MethodGet || r.method == http.MethodDelete:
			e.Parameters = append(e.Parameters, parameter{
				Name:     p.Name,
				In:       "query",
				Required: p.Required,
				Schema:   schemas[p.Name],
			})
		default:
			inBody = append(inBody, p)
		}
	}
	agentSchema := mcp.Schema{Type: "string", Description: "Act as this agent, with an agent's rights"}
	e.Parameters = append(e.Parameters, parameter{Name: agentHeader, In: "header", Schema: agentSchema})
	if inBody != nil {
		body := mcp.SchemaOf(inBody)
		e.RequestBody = &message{Required: len(body.Required) > 0, Content: jsonContent(body)}
	}
	return e
}

func (d document) responses(replies []engine.Reply) (map[string]message, error) {
	success, err := d.addSchemas(replies...)
	if err != nil {
		return nil, err
	}
	failure, err := d.addSchemas(engine.ReplyOf[mcp.Failure]("Failure"))
	if err != nil {
		return nil, err
	}

	responses := map[string]message{"200": {Description: http.StatusText(http.StatusOK), Content: jsonContent(success)}}
	failureStatuses := []int{
		http.StatusBadRequest,
		http.StatusUnauthorized,
		http.StatusForbidden,
		http.StatusNotFound,
		http.StatusRequestEntityTooLarge,
		http.StatusInternalServerError,
		http.StatusServiceUnavailable,
	}
	for _, status := range failureStatuses {
		responses[strconv.Itoa(status)] = message{Description: http.StatusText(status), Content: jsonContent(failure)}
	}
	return responses, nil
}

// addSchemas adds the replies' types to the components, and returns a schema that refers to any one of them.
func (d document) addSchemas(replies ...engine.Reply) (*jsonschema.Schema, error) {
	var refs []*jsonschema.Schema
	for _, reply := range replies {
		schema, err := schemaOfReply(reply.Type)
		if err != nil {
			return nil, err
		}
		d.Components.Schemas[reply.Name] = schema
		refs = append(refs, &jsonschema.Schema{Ref: "#/components/schemas/" + reply.Name})
	}
	if len(refs) == 1 {
		return refs[0], nil
	}
	return &jsonschema.Schema{AnyOf: refs}, nil
}

func schemaOfReply(t reflect.Type) (*jsonschema.Schema, error) {
	// The engine's time type is a number in Go and text in JSON. It is internal, so it is reached through a field.
	timeField, _ := reflect.TypeFor[audit.Call]().FieldByName("At")
	overrides := map[reflect.Type]*jsonschema.Schema{timeField.Type: {Type: "string", Format: "date-time"}}
	schema, err := jsonschema.ForType(t, &jsonschema.ForOptions{TypeSchemas: overrides})
	if err != nil {
		return nil, fmt.Errorf("cannot describe a reply: %w", err)
	}

	// A field behind an embedded pointer is missing when that is nil, so it is not required.
	for _, field := range reflect.VisibleFields(t) {
		if _, err := reflect.Zero(t).FieldByIndexErr(field.Index); err != nil {
			schema.Required = slices.DeleteFunc(schema.Required, func(name string) bool {
				return name == field.Tag.Get("json")
			})
		}
	}
	return schema, nil
}
