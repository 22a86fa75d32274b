package resolve

import (
	"slices"
	"strings"
)

// Members lists what belongs to a definition, in its own file and others, but not what it inherits.
func (p *Program) Members(file, def int32) (members []Place) {
	of := Place{file, def}
	home, name, r := &p.files[file], lastPart(p.def(of).Name), p.newResolver(file)
	shared := def > 0 && home.family != "" && holdsMembers(p.def(of))
	for i := range p.files {
		u := &p.files[i]
		if u != home && (!shared || u.family != home.family || u.scope != home.scope && u.sharing != inNamespace && !u.farOwners) {
			continue
		}
		for j := 1; j < len(u.Defs); j++ {
			d, at := &u.Defs[j], Place{int32(i), int32(j)}
			switch {
			case u == home && d.Parent == def && (d.Owner == "" || !shared),
				shared && d.Owner == "" && d.Parent > 0 && u.keys[d.Parent].key == p.keyOf(of),
				shared && strings.HasSuffix(d.Owner, name) && r.belongs(at, of):
				members = append(members, at)
			}
		}
	}
	slices.SortFunc(members, p.compare)
	return members
}
