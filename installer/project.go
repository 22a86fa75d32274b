package installer

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mesh/engine/config"
	"mesh/installer/host"
	"mesh/installer/internal/disk"
	"mesh/installer/splice"
)

const projectHead = `# Mesh's settings for this repository: commit this file.
# The namespace names its memory, and takes effect at "mesh init".
`

func projectFile(alter func(*splice.Doc) error) piece {
	edit := editConfig(config.ProjectFile, alter)
	return piece{
		kind: Settings, base: inTree, path: config.ProjectFile, purpose: "Mesh's settings for this repository",
		edit: func(file disk.File) ([]byte, error) {
			data, err := edit(file)
			if !file.Exists() {
				data = append([]byte(projectHead), data...)
			}
			return data, err
		},
	}
}

func namespaceSetting(namespace string) piece {
	key := []string{"namespace"}
	p := projectFile(func(doc *splice.Doc) error {
		if namespace == "" || doc.Holds(key, namespace) {
			return nil
		}
		return doc.Set(key, namespace)
	})
	p.undo = undoProjectFile(func(doc, was *splice.Doc) error {
		if !doc.Holds(key, namespace) {
			return nil
		}
		return cmp.Or(unfill(doc, was, nil, []host.Setting{{Key: key[0], Value: namespace}}), restore(doc, was, key))
	})
	return p
}

// undoProjectFile also takes away the comment that Mesh began the file with, once nothing else is left.
func undoProjectFile(alter func(doc, was *splice.Doc) error) func(data, was []byte) ([]byte, error) {
	undo := undoConfig(config.ProjectFile, alter)
	return func(data, was []byte) ([]byte, error) {
		data, err := undo(data, was)
		if len(was) == 0 && sameWords(data, projectHead) {
			return nil, err
		}
		return data, err
	}
}

func isReleased(project config.Project, alias string) bool {
	return slices.ContainsFunc(project.Rules.Release, func(name string) bool { return path.Clean(filepath.ToSlash(name)) == alias })
}

// Release adds a rules or hook file, absolute or relative to root, to rules.release in .mesh.toml.
// A hook goes by its usual place, such as .git/hooks/post-commit, which holds on every machine.
func Release(root, file string) error {
	alias, err := aliasOf(root, file)
	if err != nil {
		return err
	}
	project, err := config.LoadProject(root)
	if err != nil || isReleased(project, alias) {
		return err
	}
	c, err := Site{Root: root}.examine(projectFile(func(doc *splice.Doc) error {
		return doc.Append([]string{"rules", "release"}, alias)
	}))
	if err == nil {
		_, err = c.file.Replace(c.data, c.mode(), "")
	}
	if err != nil {
		return fmt.Errorf("%s: %w; add %q to its rules.release by hand", config.ProjectFile, err, alias)
	}
	return nil
}

func aliasOf(root, file string) (string, error) {
	name, inside := path.Clean(filepath.ToSlash(file)), !strings.HasPrefix(file, "~")
	if filepath.IsAbs(file) {
		name, inside = within(disk.Resolve(root), filepath.Join(disk.Resolve(filepath.Dir(file)), filepath.Base(file)))
	}
	if slices.Contains(rulesPaths(), name) {
		return name, nil
	}
	for _, event := range gitEvents() {
		if path.Base(name) == event {
			return gitHookAlias(event), nil
		}
	}
	// A variable may have moved a host's folder, so the file's own name will do while no other file shares it.
	var alike []string
	for _, alias := range userAliases() {
		if strings.HasSuffix(name, strings.TrimPrefix(alias, "~")) && !inside {
			return alias, nil
		}
		if path.Base(name) == path.Base(alias) && !inside {
			alike = append(alike, alias)
		}
	}
	if len(alike) == 1 {
		return alike[0], nil
	}
	return "", fmt.Errorf("%.200q is not a file that Mesh repairs: give a rules file, a git hook or an agent's hook file, "+
		"such as AGENTS.md, %s or '~/.claude/settings.json'", file, gitHookAlias("post-commit"))
}

// userAliases names the user's files that Mesh repairs.
func userAliases() []string {
	aliases := slices.DeleteFunc(rulesPaths(), func(name string) bool { return !host.IsUser(name) })
	nowhere := Site{Getenv: func(string) string { return "" }}
	for _, h := range host.All() {
		if h.Server.User != "" {
			aliases = append(aliases, h.Server.User)
		}
		for _, p := range slices.Concat(nowhere.hostHooks(h, SessionHook, nowhere.thisBinary), nowhere.hostHooks(h, GuardHook, nowhere.thisBinary)) {
			aliases = append(aliases, p.alias)
		}
	}
	slices.Sort(aliases)
	return slices.Compact(aliases)
}
