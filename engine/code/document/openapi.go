package document

import (
	"strings"

	"mesh/engine/code/outline"
)

func readOpenAPI(file *outline.File, text string) bool {
	if !containsAny(text, `"openapi"`, `"swagger"`, "\nopenapi:", "\nswagger:", "'openapi':", "'swagger':") &&
		!strings.HasPrefix(text, "openapi:") && !strings.HasPrefix(text, "swagger:") {
		return false
	}
	root, whole := parseTree(text)
	unreadable := !whole && root.Content == nil && containsAny(text, "\npaths:", `"paths":`)
	if root.get("openapi").Line == 0 && root.get("swagger").Line == 0 && !unreadable ||
		len(root.get("openapi").Content)+len(root.get("swagger").Content) > 0 { // a program's settings for it
		return false
	}
	file.Language, file.Partial = "OpenAPI", !whole
	file.Defs[0].Doc = paragraphs(root.get("info").get("title").Value, root.get("info").get("description").Value)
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

func addOperations(file *outline.File, path, item *tree) {
	for key, operation := range item.entries() {
		method := strings.ToUpper(key.Value)
		signature := operation.get("operationId").Value
		switch method {
		case "GET", "PUT", "POST", "DELETE", "OPTIONS", "HEAD", "PATCH", "TRACE", "QUERY":
		case "$REF": // its operations are in another file
			method, signature = "ANY", operation.Value
		default:
			continue
		}
		def := outline.Def{Name: method + " " + oneLine(path.Value), Kind: outline.Route, Flags: outline.Public}
		def.Line, def.EndLine = span(key, operation)
		def.Signature = def.Name
		if signature != "" {
			def.Signature += " -> " + oneLine(signature)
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
	if def.Signature = "schema " + def.Name; properties != nil {
		def.Signature += " {" + oneLine(strings.Join(properties, ", ")) + "}"
	}
	if def.Name != "" {
		file.Defs = append(file.Defs, def)
	}
}
