package syntax

import (
	"path"
	"strings"

	"mesh/engine/code/outline"
)

// excerpt is the code that was taken out of a file of another form, such as a template.
type excerpt struct {
	extension   string // of the code's language
	isComponent bool
	broken      bool

	code  strings.Builder
	lines []int32 // for each line of the code, that of the file

	text   string // of the file
	offset int    // in the text, of what was added last
	breaks int32  // how many lines end before that
}

// excerpterOf gives the function that finds the code in a kind of file, or nil if such a file is not of another form.
func excerpterOf(file string) func(*excerpt) {
	switch strings.ToLower(path.Ext(file)) {
	case ".vue":
		return readVue
	case ".svelte":
		return readSvelte
	case ".astro":
		return readAstro
	case ".erb":
		return readERB
	case ".ipynb":
		return readNotebook
	}
	return nil
}

// add appends code that starts at an offset of the text and has the same line breaks. It gets lines of its own.
func (e *excerpt) add(offset int, code string) {
	first := e.lineAt(offset)
	for i := range int32(strings.Count(code, "\n")) + 1 {
		e.lines = append(e.lines, first+i)
	}
	e.code.WriteString(code)
	e.code.WriteByte('\n')
}

// lineAt counts from the last offset, so that a pass over the text takes linear time.
func (e *excerpt) lineAt(offset int) int32 {
	offset = min(offset, len(e.text))
	if offset >= e.offset {
		e.breaks += int32(strings.Count(e.text[e.offset:offset], "\n"))
	} else {
		e.breaks -= int32(strings.Count(e.text[offset:e.offset], "\n"))
	}
	e.offset = offset
	return e.breaks + 1
}

// outline reads the code, and gives what it finds the lines of the file.
func (e *excerpt) outline(file *outline.File) {
	load := languageOf(e.extension)
	if load == nil {
		return
	}
	if e.isComponent {
		file.Defs = append(file.Defs, componentDef(file))
	}
	first := len(file.Defs)
	load().outline(e.code.String(), file)
	file.Partial = file.Partial || e.broken

	inFile := func(line int32) int32 { return min(e.lines[min(int(line), len(e.lines))-1], file.Defs[0].EndLine) }
	for i := first; i < len(file.Defs); i++ {
		def := &file.Defs[i]
		def.Line = inFile(def.Line)
		def.EndLine = max(def.Line, inFile(def.EndLine))
	}
	for i := range file.Imports {
		file.Imports[i].Line = inFile(file.Imports[i].Line)
	}
	for i := range file.Refs {
		file.Refs[i].Line = inFile(file.Refs[i].Line)
	}
	if e.isComponent {
		finishComponent(file)
	}
}
