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
		Syntax: block.Markdown(), Version: 2, Body: rulesText,
		Remark: "(Mesh restores this block; to opt out: mesh reconcile --release THIS_FILE)",
	}
}

func rulesIntact(data []byte) bool { return rulesBlock().Find(data).State == block.Intact }

// rulesPaths lists every file that holds rules for a known host, or hides one that does, in both scopes.
func rulesPaths() []string {
	var paths []string
	for _, h := range host.All() {
		paths = append(paths, rulesPathsOf(h)...)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func rulesPathsOf(h host.Host) (paths []string) {
	for _, file := range h.Rules {
		paths = append(paths, file.Path)
		paths = append(paths, file.HiddenBy...)
	}
	return paths
}

// rulesFile is what is at one known rules path.
type rulesFile struct {
	disk.File
	paths    map[string]string // the path for each of its names
	host     string            // one for which it is managed
	present  bool              // a host would find something there, even if Mesh will not read it
	err      error             // from reading it
	found    block.Found
	managed  bool // Mesh keeps the block in it
	released bool // the project has told Mesh to leave it alone
}

// isForBlock reports whether the block is here, belongs here, or was turned down here.
func (f *rulesFile) isForBlock() bool { return f.found.Marked || f.managed || f.released }

// rulesFiles is a work tree's and the user's rules files by name. Names that are links to one file share an entry.
type rulesFiles map[string]*rulesFile

func (s Site) readRules(project config.Project) rulesFiles {
	files := rulesFiles{}
	var distinct []*rulesFile
	for _, h := range host.All() {
		for _, name := range rulesPathsOf(h) {
			if files[name] != nil {
				continue
			}
			file := s.readRulesFile(s.hostPiece(h, Rules, name, ""))
			if i := slices.IndexFunc(distinct, file.isSame); i >= 0 {
				distinct[i].paths[name] = file.paths[name]
				file = distinct[i]
			} else {
				distinct = append(distinct, file)
			}
			file.released = file.released || isReleased(project, name)
			files[name] = file
		}
	}
	return files
}

func (f *rulesFile) isSame(other *rulesFile) bool {
	return f.Path == other.Path || os.SameFile(f.Info, other.Info)
}

func (s Site) readRulesFile(p piece) *rulesFile {
	file := &rulesFile{paths: map[string]string{p.alias: p.path}}
	file.File, file.err = s.read(p)
	file.found = rulesBlock().Find(file.Data)
	file.present = file.Exists()
	if file.err != nil {
		file.Path = p.alias // so that it is not taken for another file that cannot be read
		info, err := os.Stat(s.locate(p))
		file.present = err == nil && !info.IsDir() && (p.base == atUser || s.Root != "")
	}
	return file
}

// assumeApplied treats the Python Mesh's block as gone, given the piece that will remove it.
func (files rulesFiles) assumeApplied(p piece) {
	file := files[p.alias]
	if file == nil || file.paths[p.alias] != p.path {
		return
	}
	data, err := p.edit(file.File)
	if err != nil {
		return // the plan reports it
	}
	file.Data = data
	file.present = len(data) > 0
	file.found = rulesBlock().Find(data)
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

// covers reports whether a host reads a file that is for the block.
func (files rulesFiles) covers(h host.Host) bool {
	return slices.ContainsFunc(files.readBy(h), (*rulesFile).isForBlock)
}

// names gives one name for each file that keep accepts, its own rather than a link's.
func (files rulesFiles) names(keep func(*rulesFile) bool) []string {
	var names []string
	for _, name := range rulesPaths() {
		file := files[name]
		i := slices.IndexFunc(names, func(other string) bool { return files[other] == file })
		isOwnName := strings.HasSuffix(filepath.ToSlash(file.Path), "/"+name)
		if i < 0 && keep(file) {
			names = append(names, name)
		} else if i >= 0 && isOwnName {
			names[i] = name
		}
	}
	return names
}
