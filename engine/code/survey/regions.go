package survey

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"mesh/engine/code/index"
)

// region is a group of files, sorted by path.
type region struct {
	path  string // "a/" for all that is in a folder, "a/*" for its own files
	files []*index.File
	lines int
}

func largestFirst(a, b region) int {
	return cmp.Or(b.lines-a.lines, cmp.Compare(a.files[0].Path, b.files[0].Path))
}

// regionsOf divides files by folder, largest first. It goes on dividing the largest region
// until there are as many as are wanted, and none holds most of the lines.
func regionsOf(files []*index.File, wanted int) []region {
	half := linesOf(files) / 2
	open := byFolder(files)
	var indivisible []region
	for len(open) > 0 {
		slices.SortFunc(open, largestFirst)
		largest := open[0]
		if len(open)+len(indivisible) >= wanted && largest.lines <= half {
			break
		}

		open = open[1:]
		if parts := byFolder(largest.files); len(parts) > 1 {
			open = append(open, parts...)
		} else {
			indivisible = append(indivisible, largest)
		}
	}

	regions := slices.Concat(indivisible, open)
	slices.SortFunc(regions, largestFirst)
	return regions
}

// byFolder divides files one level below their common folder.
func byFolder(files []*index.File) (parts []region) {
	dir := commonFolder(files)
	byName := map[string][]*index.File{}
	for _, f := range files {
		name := dir + "*"
		if folder, _, nested := strings.Cut(f.Path[len(dir):], "/"); nested {
			name = dir + folder + "/"
		}
		byName[name] = append(byName[name], f)
	}
	for name, files := range byName {
		if strings.HasSuffix(name, "/") {
			name = commonFolder(files)
		}
		parts = append(parts, region{path: name, files: files, lines: linesOf(files)})
	}
	return parts
}

// commonFolder is the deepest folder that holds all of some sorted files. It ends in a slash, or is empty.
func commonFolder(files []*index.File) string {
	if len(files) == 0 {
		return ""
	}
	dir, _ := path.Split(files[0].Path)
	for !strings.HasPrefix(files[len(files)-1].Path, dir) {
		dir, _ = path.Split(strings.TrimSuffix(dir, "/"))
	}
	return dir
}

// regionIndexes tells which of some regions each file is in.
func regionIndexes(regions []region) map[*index.File]int {
	indexes := map[*index.File]int{}
	for i, r := range regions {
		for _, f := range r.files {
			indexes[f] = i
		}
	}
	return indexes
}
