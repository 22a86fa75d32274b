package survey

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"mesh/engine/code/index"
)

// region is some files, in order.
type region struct {
	path  string // "a/" for all that is in a folder, "a/*" for its own files
	files []*index.File
	lines int
}

func largestFirst(a, b region) int {
	return cmp.Or(b.lines-a.lines, cmp.Compare(a.files[0].Path, b.files[0].Path))
}

// regionsOf divides files by folder, largest first. It divides the largest again until it has as many as are wanted, and none holds most of the lines.
func regionsOf(files []*index.File, wanted int) []region {
	var whole []region
	open, half := byFolder(files), linesOf(files)/2
	for len(open) > 0 {
		if slices.SortFunc(open, largestFirst); len(open)+len(whole) >= wanted && open[0].lines <= half {
			break
		}
		if parts := byFolder(open[0].files); len(parts) > 1 {
			open = append(open[1:], parts...)
		} else {
			whole, open = append(whole, open[0]), open[1:]
		}
	}
	return slices.SortedFunc(slices.Values(append(whole, open...)), largestFirst)
}

func byFolder(files []*index.File) (parts []region) {
	dir, byName := commonFolder(files), map[string][]*index.File{}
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
		parts = append(parts, region{name, files, linesOf(files)})
	}
	return parts
}

// commonFolder is the deepest that holds all of some files, which are in order. It ends in a slash, or is empty.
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

// placesOf tells which of some regions each file is in.
func placesOf(regions []region) map[*index.File]int {
	places := map[*index.File]int{}
	for i, r := range regions {
		for _, f := range r.files {
			places[f] = i
		}
	}
	return places
}
