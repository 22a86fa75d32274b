package installer

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strconv"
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
	t := table{Entry: entry, doc: doc, key: under(nil, entry.Key)}
	if entry.Within != "" {
		t.key = under([]string{entry.Within}, entry.Key)
	}
	if entry.List != "" {
		t.key = itemNamed(doc, entry.List, entry.Key)
	}
	return t
}

// itemNamed is the key of a list's item, or else of the place after the last.
func itemNamed(doc *splice.Doc, list, name string) []string {
	i := 0
	for i < len(itemsAt(doc, []string{list})) && doc.Get(list, strconv.Itoa(i), "name") != name {
		i++
	}
	return []string{list, strconv.Itoa(i)}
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

// listedServer is an entry that is an item of a list.
type listedServer struct {
	Name    string   `json:"name"`
	Command string   `json:"command"`
	Args    []string `json:"args"`
}

// launch makes the entry start program. shared says that the file is a repository's.
func (t table) launch(program string, shared, force bool) error {
	if t.isPython() {
		return t.replacePython(program, shared)
	}
	if t.startsMesh() {
		current := t.command()[0]
		if filepath.IsAbs(current) && current != program && !onlyServes(current) {
			return t.setProgram(program)
		}
		return nil
	}

	if t.exists() && !force {
		return refusal(fmt.Sprintf("its %s does not run `mesh server`, and only --force replaces it", t.Key))
	}
	if err := t.doc.Remove(t.key...); err != nil {
		return err
	}
	if t.List != "" {
		return t.doc.Append([]string{t.List}, listedServer{Name: t.Key, Command: program, Args: []string{"server"}})
	}
	if err := fill(t.doc, t.key, t.Launch); err != nil {
		return err
	}
	return t.setProgram(program)
}
