package document

// This file reads the settings that say which file a JavaScript import means.

import (
	"path"
	"strings"

	"github.com/tailscale/hujson"
	"gopkg.in/yaml.v3"

	"mesh/engine/code/outline"
)

const maxMappings = 2000

// isTSConfig goes by a path in lower case. A package of shared settings has them under any name.
func isTSConfig(name string) bool {
	folder, base := path.Split(name)
	return path.Ext(base) == ".json" &&
		(containsAny(base, "tsconfig", "jsconfig") || containsAny(path.Base(folder), "tsconfig", "typescript-config", "config-typescript"))
}

// readTSConfig reports whether the file has any setting that bears on imports.
func readTSConfig(file *outline.File, text string) bool {
	const mostBrackets = 10_000 // hujson sets no limit to nesting
	if strings.Count(text, "[")+strings.Count(text, "{") > mostBrackets {
		return false
	}
	if plain, err := hujson.Standardize([]byte(text + "\n")); err == nil { // it may have comments and trailing commas
		text = string(plain)
	}
	root, whole := parseTree(text)
	options := root.get("compilerOptions")

	addMappings(file, outline.Extends, "", root.get("extends"))
	addMappings(file, outline.BaseFolder, "", options.get("baseUrl"))
	for pattern, targets := range options.get("paths").entries() {
		addMappings(file, outline.Path, pattern.Value, targets)
	}
	for _, reference := range root.get("references").names() {
		addMappings(file, outline.Project, "", reference.get("path"))
	}
	file.Language = "Manifest"
	file.Partial = file.Partial || !whole
	return len(file.Mappings) > 0
}

// readPackageJSON reads a package's entry points, besides what every manifest has.
func readPackageJSON(file *outline.File, text string) bool {
	root, _ := parseTree(text)
	exports := root.get("exports")
	hasSubpaths := false
	for subpath, targets := range exports.entries() {
		if strings.HasPrefix(subpath.Value, ".") {
			hasSubpaths = true
			addMappings(file, outline.Path, subpath.Value, targets)
		}
	}
	if !hasSubpaths {
		addMappings(file, outline.Path, ".", exports)
	}
	for _, field := range []string{"source", "module", "main", "types"} {
		addMappings(file, outline.Path, ".", root.get(field))
	}
	for name, targets := range root.get("imports").entries() {
		addMappings(file, outline.Path, name.Value, targets)
	}
	return readerOf(npmPackage)(file, text)
}

// addMappings adds one for each string in a value, which may be a list of fallbacks or a table of conditions.
func addMappings(file *outline.File, kind outline.MappingKind, pattern string, targets *tree) {
	switch {
	case targets.Kind == yaml.MappingNode:
		for _, target := range targets.entries() {
			addMappings(file, kind, pattern, target)
		}
	case targets.Kind == yaml.SequenceNode:
		for _, target := range targets.names() {
			addMappings(file, kind, pattern, target)
		}
	case len(file.Mappings) == maxMappings:
		file.Partial = true
	case targets.Value != "":
		file.Mappings = append(file.Mappings, outline.Mapping{Kind: kind, Pattern: pattern, Target: targets.Value})
	}
}
