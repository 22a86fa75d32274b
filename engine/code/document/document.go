// Package document outlines the files that are not source code: prose, OpenAPI descriptions and manifests.
package document

import (
	"path"
	"strings"

	"mesh/engine/code/outline"
)

// A reader fills in a file's outline, and reports whether the text was of its kind.
type reader func(file *outline.File, text string) bool

// Reads reports whether a file may be a document, by its path alone.
func Reads(path string) bool { return readerFor(path) != nil }

// IsProse reports whether a language is one in which people write documents.
func IsProse(language string) bool {
	return language == "Markdown" || language == "reStructuredText" || language == "AsciiDoc"
}

// Parse outlines a document, or returns nil if the file turns out to be none.
func Parse(name string, source []byte) *outline.File {
	read := readerFor(name)
	if read == nil {
		return nil
	}
	text := strings.ReplaceAll(string(source), "\r\n", "\n")
	text = strings.ReplaceAll(text, "\r", "\n")
	lines := strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1

	whole := outline.Def{Name: path.Base(name), Kind: outline.Module, Line: 1, EndLine: int32(lines)}
	file := &outline.File{Path: name, Defs: []outline.Def{whole}}
	if !read(file, text) {
		return nil
	}
	return file
}

// readerFor picks a reader by a file's path. It returns nil if the file is no document.
func readerFor(name string) reader {
	name = strings.ToLower(name)
	if read := manifestReader(path.Base(name)); read != nil {
		return read
	}
	if isTSConfig(name) {
		return readTSConfig
	}
	switch path.Ext(name) {
	case ".md", ".mdx", ".markdown", ".mdc", ".cursorrules", ".windsurfrules", ".clinerules", ".roorules", ".goosehints":
		return readMarkdown
	case ".rst":
		return readRestructuredText
	case ".adoc", ".asciidoc":
		return readASCIIDoc
	case ".yaml", ".yml":
		return readOpenAPI
	case ".json":
		if containsAny(name, "api", "swagger", "spec", "oas") {
			return readOpenAPI
		}
	case ".txt", "":
		if containsAny("/"+name, "/.clinerules/", "/.roo/rules") {
			return readMarkdown
		}
	}
	if base := path.Base(name); base == ".rules" || strings.HasPrefix(base, ".roorules-") {
		return readMarkdown
	}
	return nil
}

func containsAny(text string, words ...string) bool {
	for _, word := range words {
		if strings.Contains(text, word) {
			return true
		}
	}
	return false
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// paragraphs joins the texts that are not blank.
func paragraphs(texts ...string) string {
	var kept []string
	for _, text := range texts {
		text = strings.TrimSpace(text)
		if text != "" {
			kept = append(kept, text)
		}
	}
	return strings.Join(kept, "\n\n")
}
