package team

import (
	"bytes"
	"cmp"
	"slices"

	"mesh/engine/caller"
)

// A row keeps its first author whoever changes it. So that a teammate's agent cannot speak under a person's name,
// the row also names such an agent if it reworded or pinned it.

// setter is who gave a field the value that it has. A snapshot bears the name of the row's author, so it tells of anyone else in the field credit.
func (h history) setter(field, credit string) (author string) {
	var value []byte
	for _, e := range h {
		given, isGiven := e.Fields[field]
		isRepeat := e.Type == typeSnapshot && bytes.Equal(given, value) && !e.Fields.has(credit)
		if isGiven && !isRepeat {
			value = given
			author = cmp.Or(e.Fields.text(credit), e.Author)
		}
	}
	return author
}

// taskEditor is the last to change a task's words, of those who count and are not its author.
func (h history) taskEditor(counts func(author string) bool) string {
	for _, e := range slices.Backward(h) {
		author := cmp.Or(e.Fields.text(fieldEditedBy), e.Author)
		hasWords := slices.ContainsFunc([]string{"title", "description", "note"}, func(name string) bool { return e.Fields.text(name) != "" })
		if hasWords && author != h[0].Author && counts(author) {
			return author
		}
	}
	return ""
}

// addEditors gives a row the teammates' agents that have changed it.
func (u *upsert) addEditors(tableName string, events history) {
	if tableName == itemsTable {
		u.set(fieldEditedBy, events.taskEditor(caller.IsTeammatesAgent))
		return
	}
	editor := events.setter("content", fieldEditedBy)
	if !caller.IsTeammatesAgent(editor) || editor == events[0].Author {
		editor = ""
	}
	u.set(fieldEditedBy, editor)

	pinner := events.setter("pinned", fieldPinnedBy)
	if !caller.IsTeammatesAgent(pinner) || !events.fold().flag("pinned") {
		pinner = ""
	}
	u.set(fieldPinnedBy, pinner)
}

// creditEditors has a snapshot say who changed its row, since the events that would say so are not sent.
func (e event) creditEditors(past history) {
	credit := func(field, author string) {
		if author != "" && author != e.Author {
			e.Fields.set(field, author)
		}
	}
	if e.Table == itemsTable {
		credit(fieldEditedBy, past.taskEditor(func(author string) bool { return author != caller.Person }))
		return
	}
	credit(fieldEditedBy, past.setter("content", fieldEditedBy))
	if e.Fields.flag("pinned") {
		credit(fieldPinnedBy, past.setter("pinned", fieldPinnedBy))
	}
}
