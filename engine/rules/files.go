package rules

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mesh/engine/git"
)

// folders are those in which every text is a rules file.
const folders = `.agents/rules .amazonq/rules .augment/rules .claude/rules .cline/rules .clinerules .continue/rules .cursor/rules
	.devin/rules .github/instructions .junie .kilocode/rules .kiro/steering .roo/rules .trae/rules .windsurf/rules`

// Folders lists where the rules files for a whole work tree lie, for a caller that cannot wait for a list of all files.
func Folders() []string {
	return append([]string{".", ".claude", ".github"}, strings.Fields(folders)...)
}

// IsRulesFile reports whether some agent host takes a file for its instructions, by its path from the top of the work tree.
func IsRulesFile(name string) bool {
	name = "/" + strings.ToLower(name)
	base := path.Base(name)
	isInAny := func(folders string) bool {
		return slices.ContainsFunc(strings.Fields(folders), func(folder string) bool { return strings.Contains(name, "/"+folder+"/") })
	}

	const foreign = "node_modules vendor third_party testdata fixtures __fixtures__" // their rules are about other code
	const files = `agents.md agent.md agents.override.md claude.md claude.local.md gemini.md qwen.md crush.md warp.md copilot-instructions.md
		.rules .cursorrules .windsurfrules .clinerules .roorules .goosehints`
	switch {
	case isInAny(foreign):
		return false
	case slices.Contains(strings.Fields(files), base), strings.HasPrefix(base, ".roorules-"):
		return true
	}
	isText := slices.Contains([]string{".md", ".mdc", ".txt"}, path.Ext(base))
	return isText && (isInAny(folders) || strings.Contains(name, "/.roo/rules-"))
}

// rulesFiles picks the rules files that are on disk. A link stands for its target, unless that is outside the work tree.
func rulesFiles(repo *git.Repo, listed []string) []string {
	// These are read by hosts even where git is told to ignore them.
	personal := []string{"AGENTS.md", "AGENTS.override.md", "CLAUDE.md", "CLAUDE.local.md", "GEMINI.md"}
	entries, _ := os.ReadDir(repo.Root) // git has just listed it
	for _, entry := range entries {
		if slices.Contains(personal, entry.Name()) {
			listed = append(slices.Clip(listed), entry.Name())
		}
	}

	var found []string
	for _, name := range listed {
		if !IsRulesFile(name) {
			continue
		}
		target, err := filepath.EvalSymlinks(filepath.Join(repo.Root, name))
		if err != nil {
			continue // it is deleted, or leads nowhere
		}
		if name, inside := git.Relative(repo.Root, repo.Root, target); inside && isFile(target) {
			found = append(found, name)
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func isFile(name string) bool {
	info, err := os.Lstat(name)
	return err == nil && info.Mode().IsRegular()
}

// version is the files of a commit, or of the work tree.
type version struct {
	repo   *git.Repo
	commit string // git.WorkTree for the files on disk
	files  []string
	byName map[string][]string // files and folders by their last part, and files also by that without its extension

	manifests map[string]map[string][]byte // by runner and path, as far as they were needed
}

func newVersion(repo *git.Repo, commit string, files []string) *version {
	v := &version{repo: repo, commit: commit, files: files, byName: map[string][]string{}, manifests: map[string]map[string][]byte{}}
	folders := map[string]bool{".": true}
	for _, name := range files {
		base := path.Base(name)
		v.byName[base] = append(v.byName[base], name)
		if stem := withoutExtension(base); stem != base {
			v.byName[stem] = append(v.byName[stem], name)
		}
		for folder := path.Dir(name); !folders[folder]; folder = path.Dir(folder) {
			folders[folder] = true
			v.byName[path.Base(folder)] = append(v.byName[path.Base(folder)], folder)
		}
	}
	return v
}

func withoutExtension(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

// has reports whether there is a file or folder by exactly that path.
func (v *version) has(name string) bool { return slices.Contains(v.byName[path.Base(name)], name) }

// endingIn lists the files and folders whose path ends in a name. As in an import, the name may lack the extension.
func (v *version) endingIn(name string) []string {
	var found []string
	for _, other := range v.byName[path.Base(name)] {
		if strings.HasSuffix("/"+other, "/"+name) || strings.HasSuffix("/"+withoutExtension(other), "/"+name) {
			found = append(found, other)
		}
	}
	return found
}

// read gives visit the content of some files. It passes over links, huge files and those that the clone lacks.
func (v *version) read(ctx context.Context, names []string, visit func(name string, content []byte)) error {
	if v.commit != git.WorkTree {
		return readAt(ctx, v.repo, v.commit, names, visit)
	}
	var sparse []string
	for _, name := range names {
		if err := ctx.Err(); err != nil {
			return err
		}
		file := filepath.Join(v.repo.Root, name)
		info, err := os.Lstat(file)
		if err != nil {
			sparse = append(sparse, name)
			continue
		}
		if !info.Mode().IsRegular() || info.Size() > git.MaxContent {
			continue
		}
		if content, err := os.ReadFile(file); err == nil {
			visit(name, content)
		}
	}
	return readAt(ctx, v.repo, "HEAD", sparse, visit)
}

func readAt(ctx context.Context, repo *git.Repo, commit string, names []string, visit func(name string, content []byte)) error {
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return strings.Contains(name, "\n") })
	objects := make([]string, len(names))
	for i, name := range names {
		objects[i] = commit + ":" + name
	}
	return repo.Contents(ctx, objects, func(i int, content []byte) { visit(names[i], content) })
}

// onDisk is the work tree's files that git does not ignore. Those that a sparse checkout leaves out count, since they are not gone.
func onDisk(ctx context.Context, repo *git.Repo) (*version, error) {
	files, err := repo.Unignored(ctx)
	if err != nil {
		return nil, err
	}
	uncommitted, err := repo.Uncommitted(ctx)
	if err != nil {
		return nil, err
	}
	deleted := map[string]bool{}
	for _, name := range uncommitted {
		_, err := os.Lstat(filepath.Join(repo.Root, name))
		deleted[name] = err != nil
	}
	files = slices.DeleteFunc(files, func(name string) bool { return deleted[name] })
	for i, name := range files {
		files[i] = strings.TrimSuffix(name, "/") // a repository inside this one
	}
	return newVersion(repo, git.WorkTree, files), nil
}
