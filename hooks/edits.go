package hooks

import (
	"cmp"
	"encoding/json"
	"strings"

	"mesh/engine/git"
	"mesh/hooks/lesson"
)

// editInput is the text in an edit tool's arguments, as each host names it.
type editInput struct {
	Old      string      `json:"old_string"`
	New      string      `json:"new_string"`
	CamelOld string      `json:"oldString"` // OpenCode and VS Code
	CamelNew string      `json:"newString"`
	ShortOld string      `json:"old_str"` // Copilot CLI and Kiro
	ShortNew string      `json:"new_str"`
	Content  string      `json:"content"`
	FileText string      `json:"file_text"`
	Edits    []editInput `json:"edits"`
}

// edits lists what the tool has changed in the project's files.
func (h *handler) edits() (edits []lesson.Edit) {
	for _, edit := range h.changes() {
		if path, inside := git.Relative(h.project.Root, h.caller.Dir, edit.File); inside {
			edit.File = path
			edits = append(edits, edit)
		}
	}
	return edits
}

// changes is what an edit tool was asked to do, with the files as the host names them.
func (p payload) changes() []lesson.Edit {
	input := cmp.Or(p.Input, p.Args)
	file := p.file()
	if file == "" {
		return patchEdits(input.Command)
	}
	var in editInput
	_ = json.Unmarshal([]byte(input.raw), &in) // a field of another type is skipped, and the rest still read
	if whole := cmp.Or(in.Content, in.FileText); whole != "" {
		return []lesson.Edit{{File: file, New: whole, IsWhole: true}}
	}
	var before, after []string
	for _, part := range append(in.Edits, in) {
		before = append(before, cmp.Or(part.Old, part.CamelOld, part.ShortOld))
		after = append(after, cmp.Or(part.New, part.CamelNew, part.ShortNew))
	}
	return []lesson.Edit{{File: file, Old: strings.Join(before, "\n"), New: strings.Join(after, "\n")}}
}

// patchEdits reads a patch in the format of Codex's apply_patch.
func patchEdits(patch string) (edits []lesson.Edit) {
	for section := range strings.SplitSeq(strings.ReplaceAll(patch, "\n*** ", "\x00*** "), "\x00") {
		header, lines, _ := strings.Cut(section, "\n")
		files := patchedFiles(header)
		if len(files) == 0 || len(edits) == maxEdited {
			continue
		}
		var before, after strings.Builder
		for line := range strings.Lines(lines) {
			switch line[0] {
			case '-':
				before.WriteString(line[1:])
			case '+':
				after.WriteString(line[1:])
			}
		}
		edits = append(edits, lesson.Edit{File: files[0], Old: before.String(), New: after.String()})
	}
	return edits
}
