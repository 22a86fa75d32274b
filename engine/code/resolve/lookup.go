package resolve

import (
	"slices"
	"strings"
)

// lookup logs a key and gives what has it. This and lookupByName are the ways into other files.
func (r *resolver) lookup(k key) []Place {
	r.consulted[k] = struct{}{}
	return r.find(r.scoped, k)
}

func (r *resolver) lookupByName(k key) []Place {
	r.consulted[k] = struct{}{}
	return r.find(r.byNames(), k)
}

// find gives what a table has under a key, in order. Of a crowd, such as a module that every file reopens,
// it gives only those whose paths sort next to the resolved file's, or the cost would be quadratic.
func (r *resolver) find(in table, k key) []Place {
	found := r.gather(in, k, maxNamesakes+1)
	if len(found) <= maxNamesakes {
		return found
	}
	crowd, known := r.crowds.Load(k)
	if !known {
		crowd, _ = r.crowds.LoadOrStore(k, r.gather(in, k, len(in.entries)))
	}
	found = crowd.([]Place)
	here, _ := slices.BinarySearchFunc(found, r.files[r.file].Path, func(at Place, path string) int {
		return strings.Compare(r.files[at.File].Path, path)
	})
	start := min(max(0, here-maxNamesakes/2), len(found)-maxNamesakes)
	return slices.Clone(found[start : start+maxNamesakes])
}

func (p *Program) gather(in table, k key, limit int) (found []Place) {
	in.all(k, func(at Place) bool {
		found = append(found, at)
		return len(found) < limit
	})
	slices.SortFunc(found, p.compare)
	return found
}
