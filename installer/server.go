package installer

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"mesh/installer/host"
	"mesh/installer/splice"
)

// table is a host's entry in one config file.
type table struct {
	host.Entry
	doc *splice.Doc
	key []string
}

func tableIn(doc *splice.Doc, entry host.Entry) table {
	return table{entry, doc, under(nil, entry.Key)}
}

func (t table) exists() bool { return t.doc.Get(t.key...) != nil }

func (t table) get(name string) any { return t.doc.Get(under(t.key, name)...) }

func (t table) isOff() bool { return t.Switch != "" && t.get(t.Switch) == false }

func (t table) envKey() string { return cmp.Or(t.Env, "env") }

// words are the strings in a setting that is one, or a list of them.
func (t table) words(name string) (words []string) {
	for _, item := range append(itemsAt(t.doc, under(t.key, name)), t.get(name)) {
		if word, ok := item.(string); ok {
			words = append(words, word)
		}
	}
	return words
}

// command is the program and its arguments. It is never empty.
func (t table) command() []string {
	if words := t.words("command"); len(words) > 0 {
		return append(words, t.words("args")...)
	}
	return []string{""}
}

func (t table) startsMesh() bool {
	program := t.command()[0]
	program = strings.TrimSuffix(program[strings.LastIndexAny(program, `/\`)+1:], ".exe")
	return program == "mesh" || program == "mesh-server"
}

func (t table) setProgram(program string) error {
	if _, isList := t.get("command").([]any); isList {
		return t.doc.Set(under(t.key, "command"), append([]string{program}, t.words("command")[1:]...))
	}
	return t.doc.Set(under(t.key, "command"), program)
}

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
	p, program := s.hostPiece(h, MCP, file, "MCP entry"), "mesh"
	if host.IsUser(file) {
		program = s.Binary
	}
	p.byHand = fmt.Sprintf("add an MCP server called mesh that runs `%s server`", quote(program))
	p.edit = editConfig(file, func(doc *splice.Doc) error {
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
	p.undo = undoConfig(file, func(doc, was *splice.Doc) error {
		t := tableIn(doc, h.Server)
		if !t.startsMesh() {
			return nil
		}
		if !tableIn(was, h.Server).startsMesh() {
			return cmp.Or(drop(doc, was, t.key), restore(doc, was, t.key))
		}
		err := unfill(doc, was, t.key, t.Options)
		if t.command()[0] == program {
			err = cmp.Or(err, restore(doc, was, under(t.key, "command")))
		}
		if tableIn(was, h.Server).isOff() {
			err = cmp.Or(err, restore(doc, was, under(t.key, t.Switch)))
		}
		return err
	})
	return p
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
		if strings.Contains(filepath.Base(current), "-server") {
			return nil // its arguments would not suit mesh
		}
		return t.setProgram(s.Binary)
	})
	return p
}

// launch makes the entry start program.
func (t table) launch(program string, shared, force bool) error {
	switch current := t.command()[0]; {
	case t.isPython():
		return t.replacePython(program, shared)
	case t.startsMesh() && filepath.IsAbs(current) && current != program && !strings.Contains(filepath.Base(current), "-server"):
		return t.setProgram(program)
	case t.startsMesh():
		return nil
	case t.exists() && !force:
		return refusal(fmt.Sprintf("its %s does not run `mesh server`, and only --force replaces it", t.Key))
	}
	if err := cmp.Or(t.doc.Remove(t.key...), fill(t.doc, t.key, t.Launch)); err != nil {
		return err
	}
	return t.setProgram(program)
}

// visibleTools is a piece of its own, since the tools work without it.
func (s Site) visibleTools(h host.Host, file string) piece {
	p := s.hostPiece(h, MCP, file, "setting that shows the tools from the first request")
	p.edit = editConfig(file, func(doc *splice.Doc) error { return refuse(fill(doc, nil, h.Visible)) })
	p.undo = undoConfig(file, func(doc, was *splice.Doc) error { return unfill(doc, was, nil, h.Visible) })
	return p
}
