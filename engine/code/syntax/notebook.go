package syntax

import (
	"cmp"
	"encoding/json"
	"path"
	"strings"

	"github.com/tidwall/gjson"

	"mesh/engine/lazy"
)

// IsNotebook reports whether a file is named like a Jupyter notebook.
func IsNotebook(file string) bool { return strings.EqualFold(path.Ext(file), ".ipynb") }

// NotebookCode is a notebook with nothing but its code, each line of which stays on its line of the file.
func NotebookCode(source []byte) []byte {
	e := excerpt{text: string(source)}
	readNotebook(&e)

	var code []byte
	at := int32(1)
	for i, line := range strings.Split(e.code.String(), "\n")[:len(e.lines)] {
		for ; at < e.lines[i]; at++ {
			code = append(code, '\n')
		}
		code = append(code, line...)
	}
	return code
}

// readNotebook takes the code cells of a notebook, without their outputs.
func readNotebook(e *excerpt) {
	cells := gjson.Get(e.text, "cells")
	e.extension = kernelExtension(gjson.Get(e.text, "metadata"))
	e.broken = e.text != "" && (!cells.IsArray() || !json.Valid([]byte(e.text)))

	cells.ForEach(func(_, cell gjson.Result) bool {
		if cell.Get("cell_type").Str == "code" {
			e.addCell(cell.Get("source"))
		}
		return true
	})
}

// kernelExtension is the file extension of a notebook's language. One that names none is in Python.
func kernelExtension(metadata gjson.Result) string {
	name := cmp.Or(metadata.Get("kernelspec.language").Str, metadata.Get("language_info.name").Str, "python")
	if strings.HasPrefix(strings.ToLower(name), "python") {
		return ".py"
	}
	return metadata.Get("language_info.file_extension").Str
}

// addCell adds a cell's source, which is a list of lines or one string.
func (e *excerpt) addCell(source gjson.Result) {
	source.ForEach(func(_, part gjson.Result) bool {
		for line := range strings.Lines(part.Str) {
			line = strings.TrimRight(line, "\r\n")
			if strings.HasPrefix(line, "%%") && !timingMagic().MatchString(line) {
				return false // the cell is in another language, as after %%bash
			}
			e.add(part.Index, withoutMagic(line))
		}
		return true
	})
}

var (
	// timingMagic matches the IPython commands that run the code after them, with their options.
	timingMagic = lazy.Regexp(`^(\s*)%%?(?:timeit|time|prun|capture)\b(?: +-[nr] *\d+| +-\w+)* *`)
	// otherMagic matches a line for IPython or the shell: %cd, !ls, files = !ls and help?.
	otherMagic = lazy.Regexp(`^(\s*)(?:(?:[\w, ]+= *)?(?:%[A-Za-z]|![^=]).*|\?*[\w.]+\?+|\?+[\w.]+)$`)
)

// withoutMagic turns a line that only IPython understands into Python.
func withoutMagic(line string) string {
	switch {
	case !strings.ContainsAny(line, "%!?"):
		return line
	case strings.HasPrefix(line, "%%"):
		return ""
	}
	line = timingMagic().ReplaceAllString(line, "$1")
	return otherMagic().ReplaceAllString(line, "${1}pass")
}
