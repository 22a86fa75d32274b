package anchor

import (
	"path"
	"slices"
	"strings"

	"mesh/engine/lazy"
	"mesh/engine/lexicon"
)

// The files at the top of a repository that declare its commands, and those that declare what it depends on.
const (
	commandFiles    = "Makefile makefile GNUmakefile justfile Justfile Taskfile.yml package.json deno.json composer.json"
	dependencyFiles = "package.json go.mod Cargo.toml pyproject.toml requirements.txt Gemfile composer.json .tool-versions"
)

// findInManifests adds the scripts and make targets that the fact runs, and the dependencies that it names.
func (f *finder) findInManifests() error {
	if len(f.commands) > 0 {
		manifests, err := f.tree.load(strings.Fields(commandFiles)...)
		if err != nil {
			return err
		}
		for _, command := range f.commands {
			f.chooseCommand(command, slices.Concat(f.files, manifests))
		}
	}

	names := f.packagePaths()
	if len(f.files) == 0 && !slices.ContainsFunc(f.choices, func(c choice) bool { return !c.guessed }) {
		names = append(names, f.entryNames()...)
	}
	if len(names) == 0 {
		return nil
	}
	manifests, err := f.tree.load(strings.Fields(dependencyFiles)...)
	if err != nil {
		return err
	}
	for _, manifest := range manifests {
		for _, p := range manifest.pieces {
			f.chooseEntry(p, names)
		}
	}
	return nil
}

func (f *finder) chooseCommand(command string, files []*file) {
	for _, manifest := range files {
		if !slices.Contains(strings.Fields(commandFiles), path.Base(manifest.path)) {
			continue
		}
		for _, p := range manifest.pieces {
			isOtherKey := p.name == command && isData(manifest.path)
			if slices.Contains(keysOfCommand(command), p.name) && !isOtherKey && !f.isChosen(p) {
				f.choices = append(f.choices, choice{piece: p})
				return
			}
		}
	}
}

// keysOfCommand lists the names that a make target or a script has among the keys of its file.
func keysOfCommand(command string) []string {
	return []string{command, "scripts." + command, "tasks." + command}
}

// commandOf finds the fact's command that led to a piece, or gives "".
func (s *statement) commandOf(piece Hash) string {
	for _, command := range s.commands {
		if slices.ContainsFunc(keysOfCommand(command), func(key string) bool { return hashOf(key) == piece }) {
			return command
		}
	}
	return ""
}

var versionedPattern = lazy.Regexp(`([\pL@][\pL\pN@./_-]*)` + "`?" + `(?: is| at| to| version| pinned)* [v^~]?\d`)

// entryNames lists the words that may be a dependency: known tools, names, and words that a version follows.
func (s *statement) entryNames() (names []string) {
	for _, w := range s.spelled {
		if tool, isTool := lexicon.Lookup(strings.ToLower(w)); isTool && !tool.Everyday {
			names = append(names, strings.ToLower(w))
		}
	}
	for _, n := range s.names {
		if n.certain {
			names = append(names, strings.ToLower(n.text))
		}
	}
	for _, match := range versionedPattern().FindAllStringSubmatch(s.Text, maxNames) {
		names = append(names, strings.ToLower(match[1]))
	}
	return names
}

// packagePaths lists what may be a dependency whatever else the fact names, such as gopkg.in/ini.v1 or @trpc/server.
func (s *statement) packagePaths() (names []string) {
	for _, name := range s.paths {
		if strings.Contains(name, "/") && !isFileName(name) {
			names = append(names, majorVersionPattern().ReplaceAllString(strings.ToLower(name), ""))
		}
	}
	return names
}

var majorVersionPattern = lazy.Regexp(`/v\d+$`)

// chooseEntry takes a line of a manifest whose key is one of some names.
func (f *finder) chooseEntry(p *piece, names []string) {
	key := majorVersionPattern().ReplaceAllString(strings.ToLower(p.name), "")
	isNamed := slices.ContainsFunc(names, func(name string) bool {
		return key == name || strings.HasSuffix(key, "."+name) || strings.HasSuffix(key, "/"+name)
	})
	isOneLine := len(p.spans) == 1 && p.spans[0].first == p.spans[0].last
	hasVersion := isOneLine && strings.ContainsAny(p.lines()[0], "0123456789*")
	if isNamed && (hasVersion || isOneLine && strings.Contains(key, "dependencies")) && !f.isChosen(p) {
		f.choices = append(f.choices, choice{piece: p, guessed: true, entry: true})
	}
}
