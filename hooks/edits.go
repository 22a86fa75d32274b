package hooks

import (
	"cmp"
	"encoding/json"
	"slices"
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
	TextOld  string      `json:"old_text"` // Cline
	TextNew  string      `json:"new_text"`
	Content  string      `json:"content"`
	FileText string      `json:"file_text"`
	Edits    []editInput `json:"edits"`

	// VS Code
	Code         string      `json:"code"`
	Replacements []editInput `json:"replacements"`
	File         string      `json:"filePath"` // of one of the replacements
	Files        []string    `json:"files"`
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
func (p payload) changes() (edits []lesson.Edit) {
	input := cmp.Or(p.Input, p.Args)
	var in editInput
	_ = json.Unmarshal([]byte(input.raw), &in) // a field of another type is skipped, and the rest still read
	if file := p.file(); file != "" {
		return []lesson.Edit{in.editOf(file)}
	}

	edits = patchEdits(cmp.Or(input.Command, input.Patch))
	for _, replacement := range in.Replacements {
		edits = append(edits, replacement.editOf(replacement.File))
	}
	files := []string{p.kiroFile()}
	if strings.HasPrefix(p.tool(), "edit") { // another tool's list may only be of files that it refers to
		files = append(files, in.Files...)
	}
	for _, file := range files {
		edits = append(edits, lesson.Edit{File: file})
	}
	edits = slices.DeleteFunc(edits, func(edit lesson.Edit) bool { return edit.File == "" })
	return edits[:min(len(edits), maxEdited)]
}

func (in editInput) editOf(file string) lesson.Edit {
	if whole := cmp.Or(in.Content, in.FileText); whole != "" {
		return lesson.Edit{File: file, New: whole, IsWhole: true}
	}
	var before, after []string
	for _, part := range append(in.Edits, in) {
		before = append(before, cmp.Or(part.Old, part.CamelOld, part.ShortOld, part.TextOld))
		after = append(after, cmp.Or(part.New, part.CamelNew, part.ShortNew, part.TextNew, part.Code))
	}
	return lesson.Edit{File: file, Old: strings.Join(before, "\n"), New: strings.Join(after, "\n")}
}

// patchEdits reads a patch in the format of Codex's apply_patch.
func patchEdits(patch string) (edits []lesson.Edit) {
	for section := range strings.SplitSeq(strings.ReplaceAll(patch, "\n*** ", "\x00*** "), "\x00") {
		header, lines, _ := strings.Cut(section, "\n")
		file := patchedFile(header)
		if file == "" || len(edits) == maxEdited {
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
		edits = append(edits, lesson.Edit{File: file, Old: before.String(), New: after.String()})
	}
	return edits
}

// patchedFile is the file that a header in such a patch names, or "".
func patchedFile(header string) string {
	for _, start := range []string{"*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "} {
		if file, found := strings.CutPrefix(header, start); found {
			return strings.TrimSpace(file)
		}
	}
	return ""
}
