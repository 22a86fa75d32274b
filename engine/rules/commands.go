package rules

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"mesh/engine/lazy"
)

var commandPattern = lazy.Regexp(`(?:^|[\s\x60(;&|])(make|just|task|npm|pnpm|yarn|bun|deno|composer)` +
	`((?: +(?:(?:-C|-F|-f|--filter|--prefix|--dir|--cwd|--workspace|workspace) +[^\s\x60]+|-[\w=./@-]+|\w+=[^\s\x60]*))*)` +
	`( +(?:run-script|run|task))?(?: +--?[a-z-]+)* +(\pL[\pL\pN_:./-]*)([*<{]?)`)

// commandsIn finds the scripts and targets that a text runs. In prose "make" and "just" are words, unless they are set as code.
func commandsIn(text string, isCode bool) []reference {
	var found []reference
	for _, at := range commandPattern().FindAllStringSubmatchIndex(text, -1) {
		runner, options, name := text[at[2]:at[3]], text[at[4]:at[5]], strings.TrimRight(text[at[8]:at[9]], ".:")
		saysRun := at[6] >= 0
		isPattern := at[11] > at[10]
		lead := text[:at[2]]
		isSetAsCode := strings.Count(lead, "`")%2 == 1 || isCode && !strings.Contains(lead, "#")
		isWord := !isSetAsCode && slices.Contains([]string{"make", "just", "task"}, runner)
		if isPattern || isWord || !saysRun && isBuiltIn(runner, name) {
			continue
		}
		r := reference{kind: Command, name: name, runner: runner, spelled: strings.TrimRight(text[at[2]:at[9]], ".:")}
		r.aimed = options != ""
		found = append(found, r)
	}
	return found
}

// isBuiltIn reports a word that a runner takes for its own command, whatever scripts there are.
func isBuiltIn(runner, word string) bool {
	const common = "add audit ci create dedupe exec init install link outdated pack patch prune publish rebuild remove setup update upgrade version "
	switch runner {
	case "npm":
		return word != "test" && word != "start"
	case "deno":
		return true
	case "bun":
		return slices.Contains(strings.Fields(common+"build test"), word)
	case "pnpm", "yarn", "composer":
		return slices.Contains(strings.Fields(common), word)
	}
	return false
}

// isManifestOf reports whether a file may declare the commands of a runner.
func isManifestOf(runner, file string) bool {
	base := strings.ToLower(path.Base(file))
	switch runner {
	case "make":
		return strings.Contains(base, "makefile") || path.Ext(base) == ".mk" || path.Ext(base) == ".make"
	case "just":
		return base == "justfile" || base == ".justfile" || path.Ext(base) == ".just"
	case "task":
		return strings.HasPrefix(base, "taskfile.")
	case "composer":
		return base == "composer.json"
	case "deno":
		return base == "deno.json" || base == "deno.jsonc" || base == "package.json"
	}
	return base == "package.json"
}

var (
	targetPattern = lazy.Regexp(`(?m)^ *([^\s:=#][^:=#\n]*):(?:[^=]|$)`)
	recipePattern = lazy.Regexp(`(?m)^(?:alias +([\w-]+) *:=|@?([\w-]+)(?: [^:\n]*)?:(?:[^=]|$))`)
	taskPattern   = lazy.Regexp(`(?m)^ +["']?([\w:.-]+?)["']?:(?:\s|$)`)
)

// declares reports whether a manifest has a command.
func declares(runner string, manifest []byte, name string) bool {
	if runner != "make" && !bytes.Contains(manifest, []byte(name)) {
		return false // which spares parsing every package of a large repository
	}
	manifest = bytes.TrimPrefix(manifest, []byte("\ufeff"))
	isNamed := func(match [][]byte) bool {
		return slices.ContainsFunc(match[1:], func(group []byte) bool { return string(group) == name })
	}
	switch runner {
	case "make":
		return slices.ContainsFunc(targetPattern().FindAllSubmatch(manifest, -1), func(match [][]byte) bool {
			return slices.ContainsFunc(strings.Fields(string(match[1])), func(target string) bool { return makes(target, name) })
		})
	case "just":
		return slices.ContainsFunc(recipePattern().FindAllSubmatch(manifest, -1), isNamed)
	case "task":
		return slices.ContainsFunc(taskPattern().FindAllSubmatch(manifest, -1), isNamed)
	}

	var declared struct{ Scripts, Tasks, Dependencies, DevDependencies map[string]json.RawMessage }
	if err := json.Unmarshal(manifest, &declared); err != nil {
		return bytes.Contains(manifest, []byte(`"`+name+`"`)) // it has comments, or is being edited
	}
	runsPrograms := runner != "npm" && (declared.Dependencies[name] != nil || declared.DevDependencies[name] != nil)
	return declared.Scripts[name] != nil || declared.Tasks[name] != nil || runsPrograms
}

// makes reports whether a make target, which may be a pattern such as test-%, stands for a name.
func makes(target, name string) bool {
	prefix, suffix, isPattern := strings.Cut(target, "%")
	return target == name || isPattern && target != "%" && strings.HasPrefix(name, prefix) && strings.HasSuffix(name, suffix)
}

// declaring lists the manifests that have a command.
func (v *version) declaring(ctx context.Context, r reference) ([]string, error) {
	manifests, isRead := v.manifests[r.runner]
	if !isRead {
		manifests = map[string][]byte{}
		names := slices.DeleteFunc(slices.Clone(v.files), func(name string) bool { return !isManifestOf(r.runner, name) })
		if err := v.read(ctx, names, func(name string, content []byte) { manifests[name] = content }); err != nil {
			return nil, err
		}
		v.manifests[r.runner] = manifests
	}

	var found []string
	for name, content := range manifests {
		if declares(r.runner, content, r.name) {
			found = append(found, name)
		}
	}
	slices.Sort(found)
	return found, nil
}

// nearest picks the manifest that a command would be run from, or "".
func (r reference) nearest(manifests []string) string {
	for _, folder := range r.folders() {
		if i := slices.IndexFunc(manifests, func(name string) bool { return path.Dir(name) == folder }); i >= 0 {
			return manifests[i]
		}
	}
	return ""
}

// missingCommand finds a command that no manifest has, or only one that the statement may not mean.
func (c *checker) missingCommand(r reference) (*suspect, error) {
	manifests, err := c.now.declaring(c.ctx, r)
	if err != nil || r.nearest(manifests) != "" {
		return nil, err
	}
	if len(manifests) > 0 && (r.aimed || r.elsewhere) {
		return nil, nil
	}
	return &suspect{reference: r, namesakes: manifests}, nil
}

// lostCommand finds out whether a missing command was there once.
func (c *checker) lostCommand(s *suspect, then *version) (*Finding, error) {
	manifests, err := then.declaring(c.ctx, s.reference)
	if err != nil || len(manifests) == 0 {
		return nil, err
	}
	manifest := s.nearest(manifests)
	isNew := func(name string) bool { return !slices.Contains(manifests, name) }
	switch {
	case len(s.namesakes) == 0 && manifest == "":
		manifest = manifests[0]
	case manifest == "", slices.ContainsFunc(s.namesakes, isNew): // it may have moved to a file that is included
		return nil, nil
	}

	change, err := c.lastRemoval(s.written, manifest, func(content []byte) bool { return declares(s.runner, content, s.name) })
	return s.finding(fmt.Sprintf("%s is gone from %s", s.name, manifest), change), err
}
