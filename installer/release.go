package installer

import (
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
	if err := appendRelease(root, alias); err != nil {
		return fmt.Errorf("%s: %w; add %q to its rules.release by hand", config.ProjectFile, err, alias)
	}
	return nil
}

func appendRelease(root, alias string) error {
	p := projectFile(func(doc *splice.Doc) error { return doc.Append([]string{"rules", "release"}, alias) })
	c, err := Site{Root: root}.examine(p)
	if err != nil {
		return err
	}
	_, err = c.file.Replace(c.data, c.mode(), "")
	return err
}

// isReleased reports whether the project has told Mesh to leave a file alone.
func isReleased(project config.Project, alias string) bool {
	return slices.ContainsFunc(project.Rules.Release, func(name string) bool { return path.Clean(filepath.ToSlash(name)) == alias })
}

// aliasOf is the name in rules.release for a file that a person gives.
func aliasOf(root, file string) (string, error) {
	name := path.Clean(filepath.ToSlash(file))
	inside := !strings.HasPrefix(file, "~")
	if filepath.IsAbs(file) {
		inRealFolder := filepath.Join(disk.Resolve(filepath.Dir(file)), filepath.Base(file))
		name, inside = within(disk.Resolve(root), inRealFolder)
	}

	if slices.Contains(rulesPaths(), name) {
		return name, nil
	}
	if event := path.Base(name); slices.Contains(gitEvents(), event) {
		return gitHookAlias(event), nil
	}
	if alias, found := userAliasOf(name); found && !inside {
		return alias, nil
	}
	return "", fmt.Errorf("%.200q is not a file that Mesh repairs: give a rules file, a git hook or an agent's hook file, "+
		"such as AGENTS.md, %s or '~/.claude/settings.json'", file, gitHookAlias("post-commit"))
}

// userAliasOf finds one of the user's files by the end of its path. A variable may
// have moved a host's folder, so the file's own name will do while no other file shares it.
func userAliasOf(name string) (alias string, found bool) {
	var sameName []string
	for _, alias := range userAliases() {
		if strings.HasSuffix(name, strings.TrimPrefix(alias, "~")) {
			return alias, true
		}
		if path.Base(name) == path.Base(alias) {
			sameName = append(sameName, alias)
		}
	}
	if len(sameName) != 1 {
		return "", false
	}
	return sameName[0], true
}

// userAliases names the user's files that Mesh repairs.
func userAliases() []string {
	aliases := slices.DeleteFunc(rulesPaths(), func(name string) bool { return !host.IsUser(name) })
	nowhere := Site{Getenv: func(string) string { return "" }}
	for _, h := range host.All() {
		if h.Server.User != "" {
			aliases = append(aliases, h.Server.User)
		}
		for _, p := range nowhere.allHostHooks(h, nowhere.thisBinary) {
			aliases = append(aliases, p.alias)
		}
	}
	slices.Sort(aliases)
	return slices.Compact(aliases)
}
