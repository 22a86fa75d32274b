package installer

import (
	"fmt"
	"reflect"

	"mesh/installer/host"
	"mesh/installer/shell"
	"mesh/installer/splice"
)

// serverFile is the host's file for an MCP entry in a scope. A host without project settings gets the user's.
func serverFile(h host.Host, scope Scope) string {
	if scope == Project && h.Server.Project != "" {
		return h.Server.Project
	}
	return h.Server.User
}

// server is the MCP entry. The user's calls this binary, since desktop programs have a bare PATH.
// A project's goes by PATH, since a team commits it.
func (s Site) server(h host.Host, file string, force bool) piece {
	program := "mesh"
	if host.IsUser(file) {
		program = s.Binary
	}
	p := s.hostPiece(h, MCP, file, "MCP entry")
	p.byHand = fmt.Sprintf("add an MCP server called mesh that runs `%s server`", shell.Quote(program))
	p.edit = editConfig(file, func(doc *splice.Doc) error {
		if h.Server.IfNoFile != "" && doc.Empty() {
			return refusal(h.Server.IfNoFile)
		}
		t := tableIn(doc, h.Server)
		if err := t.launch(program, !host.IsUser(file), force); err != nil {
			return err
		}
		if t.isOff() {
			if err := doc.Set(under(t.key, t.Switch), true); err != nil {
				return err
			}
		}
		return fill(doc, t.key, t.Options)
	})
	p.undo = undoConfig(file, func(doc, was *splice.Doc) error { return undoServer(doc, was, h.Server, program) })
	return p
}

// undoServer removes an entry that Mesh added. In one that started Mesh before, it undoes only what the install changed.
func undoServer(doc, was *splice.Doc, entry host.Entry, program string) error {
	now := tableIn(doc, entry)
	before := tableIn(was, entry)
	if !now.startsMesh() {
		return nil
	}
	if !before.startsMesh() {
		if err := drop(doc, was, now.key); err != nil {
			return err
		}
		if entry.List != "" {
			return restoreItem(doc, was, before.key)
		}
		return restore(doc, was, now.key)
	}

	if err := unfill(doc, was, now.key, entry.Options); err != nil {
		return err
	}
	if earlier := before.get("command"); now.command()[0] == program && !reflect.DeepEqual(earlier, now.get("command")) {
		if err := doc.Set(under(now.key, "command"), earlier); err != nil {
			return err
		}
	}
	if before.isOff() {
		return restore(doc, was, under(now.key, entry.Switch))
	}
	return nil
}

// restoreItem puts back the item of a list that --force replaced, if there was one.
func restoreItem(doc, was *splice.Doc, key []string) error {
	item := was.Get(key...)
	if item == nil {
		return nil
	}
	return doc.Append(key[:len(key)-1], item)
}

// serverBinary points the user's MCP entry at this mesh if the one that it starts is gone. It changes nothing else.
func (s Site) serverBinary(h host.Host) piece {
	file := h.Server.User
	p := s.hostPiece(h, MCP, file, "MCP entry")
	p.binary = func(data []byte) string {
		doc, err := splice.Parse(file, data)
		if err != nil {
			return ""
		}
		return tableIn(doc, h.Server).command()[0]
	}
	p.edit = editConfig(file, func(doc *splice.Doc) error {
		t := tableIn(doc, h.Server)
		current := t.command()[0]
		if !t.startsMesh() || t.isPython() || !isGone(current) || !isProgram(s.Binary) {
			return nil
		}
		if onlyServes(current) {
			return nil // its arguments would not suit mesh
		}
		return t.setProgram(s.Binary)
	})
	return p
}

// visibleTools is a piece of its own, since the tools work without it.
func (s Site) visibleTools(h host.Host, file string) piece {
	p := s.hostPiece(h, MCP, file, "setting that shows the tools from the first request")
	p.edit = editConfig(file, func(doc *splice.Doc) error { return refuse(fill(doc, nil, h.Visible)) })
	p.undo = undoConfig(file, func(doc, was *splice.Doc) error { return unfill(doc, was, nil, h.Visible) })
	return p
}
