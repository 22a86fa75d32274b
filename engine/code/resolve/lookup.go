package resolve

import (
	"slices"
	"strings"
)

// consult logs that the resolved file's edges depend on what a key means.
// Whatever reads another file must log a key that Changed would report for it.
func (r *resolver) consult(k key) { r.consulted[k] = struct{}{} }

// lookup logs a key and gives its places in Program.scoped.
func (r *resolver) lookup(k key) []Place {
	r.consult(k)
	return r.find(r.scoped, k)
}

// lookupUnscoped logs a key and gives its places in Program.unscoped.
func (r *resolver) lookupUnscoped(k key) []Place {
	r.consult(k)
	return r.find(r.unscoped(), k)
}

// find gives a key's places in order. Some keys have very many, such as a module that every file reopens.
// To avoid a quadratic cost, it then gives only those whose paths sort next to the resolved file's.
func (r *resolver) find(in table, k key) []Place {
	found := r.sortedPlaces(in, k, maxNamesakes+1)
	if len(found) <= maxNamesakes {
		return found
	}

	cached, ok := r.commonKeys.Load(k)
	if !ok {
		cached, _ = r.commonKeys.LoadOrStore(k, r.sortedPlaces(in, k, len(in.entries)))
	}
	all := cached.([]Place)
	here, _ := slices.BinarySearchFunc(all, r.current().Path, func(at Place, path string) int {
		return strings.Compare(r.files[at.File].Path, path)
	})
	start := min(max(0, here-maxNamesakes/2), len(all)-maxNamesakes)
	return slices.Clone(all[start : start+maxNamesakes])
}

// sortedPlaces gives up to limit of a key's places.
func (p *Program) sortedPlaces(in table, k key, limit int) []Place {
	var found []Place
	in.each(k, func(at Place) bool {
		found = append(found, at)
		return len(found) < limit
	})
	slices.SortFunc(found, p.compare)
	return found
}
