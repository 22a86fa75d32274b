package survey

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"mesh/engine/code/index"
)

// labeller names communities after the folders and files that they hold.
type labeller struct {
	folderLines map[string]int // of all the code, in or out of any community
	totalLines  int
}

func newLabeller(files []*index.File) labeller {
	return labeller{folderLines: linesByFolder(files), totalLines: linesOf(files)}
}

// label names a community by its largest parts.
func (l labeller) label(group region) string {
	const wanted = 3
	return abridged(head(l.parts(group), wanted))
}

// parts lists the folders that mostly belong to a community, and its other files one by one. The largest come first.
func (l labeller) parts(group region) []string {
	const mostly = 70 // percent
	ownLines := linesByFolder(group.files)
	partLines := map[string]int{}
	for _, f := range group.files {
		part := f.Path
		for _, folder := range foldersAround(f) {
			holdsEverything := l.folderLines[folder] >= l.totalLines
			if !holdsEverything && percent(ownLines[folder], l.folderLines[folder]) >= mostly {
				part = folder
			}
		}
		partLines[part] += f.Lines
	}
	return slices.SortedFunc(maps.Keys(partLines), func(a, b string) int {
		return cmp.Or(partLines[b]-partLines[a], cmp.Compare(a, b))
	})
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
