package survey

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"mesh/engine/code/index"
)

// label names a community by its largest parts.
func label(group region, all map[string]int, total int) string {
	const wanted = 3
	return abridged(head(partsOf(group, all, total), wanted))
}

// partsOf lists the folders that mostly belong to a community, and where it has only some of a folder, its files. The largest come first.
func partsOf(group region, all map[string]int, total int) []string {
	const mostly = 70
	own, held := linesByFolder(group.files), map[string]int{}
	for _, f := range group.files {
		name := f.Path
		for _, folder := range foldersAround(f) {
			if all[folder] < total && percent(own[folder], all[folder]) >= mostly {
				name = folder
			}
		}
		held[name] += f.Lines
	}
	return slices.SortedFunc(maps.Keys(held), func(a, b string) int { return cmp.Or(held[b]-held[a], cmp.Compare(a, b)) })
}

// foldersAround names the regions that hold a file, innermost first.
func foldersAround(f *index.File) []string {
	folders := []string{folderOf(f) + "*"}
	for dir := path.Dir(f.Path); dir != "."; dir = path.Dir(dir) {
		folders = append(folders, dir+"/")
	}
	return folders
}

func linesByFolder(files []*index.File) map[string]int {
	lines := map[string]int{}
	for _, f := range files {
		for _, folder := range foldersAround(f) {
			lines[folder] += f.Lines
		}
	}
	return lines
}

// abridged lists paths with their common folder said once, as in a/{b/, c.go}.
func abridged(paths []string) string {
	dir, _ := path.Split(strings.TrimSuffix(paths[0], "/"))
	for slices.ContainsFunc(paths, func(p string) bool { return !strings.HasPrefix(p, dir) || p == dir }) {
		dir, _ = path.Split(strings.TrimSuffix(dir, "/"))
	}
	if dir == "" || len(paths) == 1 {
		return strings.Join(paths, ", ")
	}
	for i := range paths {
		paths[i] = paths[i][len(dir):]
	}
	return dir + "{" + strings.Join(paths, ", ") + "}"
}
