package document

import (
	"cmp"
	"strings"

	"mesh/engine/code/outline"
)

// readCompose outlines the services of a Docker Compose file.
func readCompose(file *outline.File, text string) bool {
	root, whole := parseTree(text)
	file.Language = "Manifest"
	file.Partial = !whole
	for name, service := range root.get("services").entries() {
		def := outline.Def{Name: oneLine(name.Value), Kind: outline.Service, Signature: "Compose service", Doc: originOf(service)}
		def.Line, def.EndLine = span(name, service)
		file.Defs = append(file.Defs, def)
		for _, dependency := range service.get("depends_on").names() {
			file.Imports = append(file.Imports, outline.Import{Module: dependency.Value, Line: int32(dependency.Line)})
		}
	}
	looksBroken := !whole && strings.Contains(text, "services:")
	return len(file.Defs) > 1 || looksBroken
}

// originOf says where a service's image comes from.
func originOf(service *tree) string {
	build := service.get("build")
	if folder := cmp.Or(build.get("context").Value, build.Value); folder != "" {
		return "built from " + folder
	}
	if image := service.get("image").Value; image != "" {
		return "image " + image
	}
	return ""
}
