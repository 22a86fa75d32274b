package installer

import (
	"bytes"
	_ "embed"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mesh/engine/config"
	"mesh/installer/block"
	"mesh/installer/host"
	"mesh/installer/internal/disk"
)

//go:embed text/rules.md
var rulesText string

func rulesBlock() block.Block {
	return block.Block{
		Syntax: block.Markdown(), Version: 1, Body: rulesText,
		Remark: "(Mesh restores this block; to opt out: mesh reconcile --release THIS_FILE)",
	}
}

func rulesIntact(data []byte) bool { return rulesBlock().Find(data).State == block.Intact }

func putBlock(b block.Block, data []byte) ([]byte, error) {
	data, err := b.Put(data)
	return data, refuse(err)
}

// removeBlock is the undo of a block. A file that Mesh began goes too, if only its beginning is left.
func removeBlock(b block.Block, isBeginning func(rest []byte) bool) func(data, was []byte) ([]byte, error) {
	return func(data, was []byte) ([]byte, error) {
		if !b.Find(data).Marked || b.Find(was).Marked {
			return data, nil
		}
		rest, err := b.Remove(data)
		if len(was) == 0 && isBeginning(rest) {
			return nil, err
		}
		return rest, err
	}
}

// rulesPaths lists every file that holds rules for a known host, or hides one that does, in both scopes.
func rulesPaths() []string {
	var paths []string
	for _, h := range host.All() {
		for _, file := range h.Rules {
			paths = append(append(paths, file.Path), file.HiddenBy...)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// rulesFile is what is at one known rules path.
type rulesFile struct {
	disk.File
	at       map[string]string // the path for each of its names
	host     string            // one for which it is managed
	present  bool              // a host would find something there, even if Mesh will not read it
	err      error
	found    block.Found
	managed  bool
	released bool
}

// taken reports whether the block is here, belongs here, or was turned down here.
func (f *rulesFile) taken() bool { return f.found.Marked || f.managed || f.released }

// rulesFiles is a work tree's and the user's rules files by name. Names that are links to one file share an entry.
type rulesFiles map[string]*rulesFile

func (s Site) readRules(project config.Project) rulesFiles {
	files := rulesFiles{}
	var distinct []*rulesFile
	for _, h := range host.All() {
		for _, own := range h.Rules {
			for _, name := range append([]string{own.Path}, own.HiddenBy...) {
				if files[name] != nil {
					continue
				}
				file := s.readRulesFile(s.hostPiece(h, Rules, name, ""))
				i := slices.IndexFunc(distinct, file.isSame)
				if i < 0 {
					distinct = append(distinct, file)
				} else {
					distinct[i].at[name] = file.at[name]
					file = distinct[i]
				}
				file.released = file.released || isReleased(project, name)
				files[name] = file
			}
		}
	}
	return files
}

func (f *rulesFile) isSame(other *rulesFile) bool {
	return f.Path == other.Path || os.SameFile(f.Info, other.Info)
}

func (s Site) readRulesFile(p piece) *rulesFile {
	file := &rulesFile{at: map[string]string{p.alias: p.path}}
	file.File, file.err = s.read(p)
	file.present, file.found = file.Exists(), rulesBlock().Find(file.Data)
	if file.err != nil {
		info, err := os.Stat(s.locate(p))
		file.Path, file.present = p.alias, err == nil && !info.IsDir() && (p.base == atUser || s.Root != "")
	}
	return file
}

// without takes a piece that removes the Python Mesh's block as done.
func (files rulesFiles) without(p piece) {
	if file := files[p.alias]; file != nil && p.kind == Rules && file.at[p.alias] == p.path {
		file.Data, _ = p.edit(file.File) // the plan has tried it
		file.present, file.found = len(file.Data) > 0, rulesBlock().Find(file.Data)
	}
}

// hider is the file that keeps a host from reading one of its own, or "".
func (files rulesFiles) hider(file host.RulesFile) string {
	if i := slices.IndexFunc(file.HiddenBy, func(name string) bool { return files[name].present }); i >= 0 {
		return file.HiddenBy[i]
	}
	return ""
}

// readBy lists the files that a host reads, or would if they existed.
func (files rulesFiles) readBy(h host.Host) []*rulesFile {
	var read []*rulesFile
	for _, own := range h.Rules {
		if files.hider(own) != "" {
			continue
		}
		read = append(read, files[own.Path])
		for name, file := range files {
			if h.Imports && host.IsUser(name) == host.IsUser(own.Path) && imports(files[own.Path].Data, own.Path, name) {
				read = append(read, file)
			}
		}
	}
	return read
}

// imports reports whether text, which is the file from, has the word "@name".
func imports(text []byte, from, name string) bool {
	if !bytes.Contains(text, []byte("@")) {
		return false
	}
	rel, _ := within(filepath.Dir(from), name)
	for word := range bytes.FieldsSeq(bytes.TrimPrefix(text, []byte("\ufeff"))) {
		if string(word) == "@"+rel || string(word) == "@./"+rel {
			return true
		}
	}
	return false
}

func (files rulesFiles) covers(h host.Host) bool {
	return slices.ContainsFunc(files.readBy(h), (*rulesFile).taken)
}

// names gives one name for each file that keep accepts, its own rather than a link's.
func (files rulesFiles) names(keep func(*rulesFile) bool) []string {
	var names []string
	for _, name := range rulesPaths() {
		switch i := slices.IndexFunc(names, func(other string) bool { return files[other] == files[name] }); {
		case i >= 0 && strings.HasSuffix(filepath.ToSlash(files[name].Path), "/"+name):
			names[i] = name
		case i < 0 && keep(files[name]):
			names = append(names, name)
		}
	}
	return names
}
