package document

import (
	"strings"

	"mesh/engine/code/outline"
)

func readOpenAPI(file *outline.File, text string) bool {
	if !mentionsOpenAPI(text) {
		return false
	}
	root, whole := parseTree(text)
	looksBroken := !whole && root.Content == nil && containsAny(text, "\npaths:", `"paths":`)
	if !hasOpenAPIVersion(root) && !looksBroken {
		return false
	}

	file.Language = "OpenAPI"
	file.Partial = !whole
	info := root.get("info")
	file.Defs[0].Doc = paragraphs(info.get("title").Value, info.get("description").Value)
	for path, item := range root.get("paths").entries() {
		if strings.HasPrefix(path.Value, "/") {
			addOperations(file, path, item)
		}
	}
	for _, schemas := range []*tree{root.get("components").get("schemas"), root.get("definitions")} {
		for name, schema := range schemas.entries() {
			addSchema(file, name, schema)
		}
	}
	return true
}

// mentionsOpenAPI spares most YAML and JSON files the parsing.
func mentionsOpenAPI(text string) bool {
	return strings.HasPrefix(text, "openapi:") || strings.HasPrefix(text, "swagger:") ||
		containsAny(text, `"openapi"`, `"swagger"`, "\nopenapi:", "\nswagger:", "'openapi':", "'swagger':")
}

// hasOpenAPIVersion is false of a program's settings, in which those keys hold a mapping.
func hasOpenAPIVersion(root *tree) bool {
	openapi := root.get("openapi")
	swagger := root.get("swagger")
	if len(openapi.Content) > 0 || len(swagger.Content) > 0 {
		return false
	}
	return openapi.exists() || swagger.exists()
}

// addOperations adds a route for each method of a path.
func addOperations(file *outline.File, path, item *tree) {
	for key, operation := range item.entries() {
		method := strings.ToUpper(key.Value)
		handler := operation.get("operationId").Value
		switch method {
		case "GET", "PUT", "POST", "DELETE", "OPTIONS", "HEAD", "PATCH", "TRACE", "QUERY":
		case "$REF": // its operations are in another file
			method = "ANY"
			handler = operation.Value
		default:
			continue
		}
		def := outline.Def{Name: method + " " + oneLine(path.Value), Kind: outline.Route, Flags: outline.Public}
		def.Line, def.EndLine = span(key, operation)
		def.Signature = def.Name
		if handler != "" {
			def.Signature += " -> " + oneLine(handler)
		}
		def.Doc = paragraphs(operation.get("summary").Value, operation.get("description").Value)
		file.Defs = append(file.Defs, def)
	}
}

func addSchema(file *outline.File, name, schema *tree) {
	const mostProperties = 30
	def := outline.Def{Name: oneLine(name.Value), Kind: outline.Struct, Flags: outline.Public}
	def.Line, def.EndLine = span(name, schema)
	def.Doc = paragraphs(schema.get("title").Value, schema.get("description").Value)
	var properties []string
	for property := range schema.get("properties").entries() {
		if len(properties) == mostProperties {
			properties = append(properties, "...")
			break
		}
		properties = append(properties, property.Value)
	}
	def.Signature = "schema " + def.Name
	if properties != nil {
		def.Signature += " {" + oneLine(strings.Join(properties, ", ")) + "}"
	}
	if def.Name != "" {
		file.Defs = append(file.Defs, def)
	}
}
