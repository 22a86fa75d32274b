package index

import (
	"slices"

	"mesh/engine/code/outline"
	"mesh/engine/code/resolve"
)

// Lead is a use of a name that was not resolved, and a symbol that it may mean.
type Lead struct {
	Edge
	Odds resolve.Odds
}

// unresolvedName is a resolve.Unresolved as its file keeps it.
type unresolvedName struct {
	name uint32 // its hash
	line int32
	from uint16
	kind outline.RefKind
	gap  resolve.Gap
}

func unresolvedNamesOf(uses []resolve.Unresolved) []unresolvedName {
	names := make([]unresolvedName, len(uses))
	for i, u := range uses {
		names[i] = unresolvedName{name: hash(u.Name), line: u.Line, from: uint16(u.From), kind: u.Kind, gap: u.Gap}
	}
	return names
}

// Leads lists the unresolved uses that may mean any of some symbols.
func (g *Graph) Leads(targets []Symbol) []Lead {
	sought := symbolsByName(targets)
	var hasLowByte [1 << 8]bool // it spares most uses a look in the map
	for name := range sought {
		hasLowByte[uint8(name)] = true
	}

	var leads []Lead
	for _, f := range g.Files {
		for _, u := range f.unresolved {
			if hasLowByte[uint8(u.name)] {
				leads = u.appendLead(leads, f, sought[u.name])
			}
		}
	}
	return leads
}

// symbolsByName groups symbols by the hash of their name, without the files among them.
func symbolsByName(symbols []Symbol) map[uint32][]Symbol {
	byName := map[uint32][]Symbol{}
	for _, s := range symbols {
		if s.N > 0 {
			name := hash(s.Def().Name)
			byName[name] = append(byName[name], s)
		}
	}
	return byName
}

// appendLead adds a lead to the likeliest of some symbols with the use's name, if it may mean any.
func (u unresolvedName) appendLead(leads []Lead, from *File, namesakes []Symbol) []Lead {
	best := Lead{Edge: Edge{From: Symbol{from, int32(u.from)}, Line: u.line, Kind: u.kind, Ambiguous: true}}
	for _, s := range namesakes {
		if odds := u.gap.OddsOf(from.Outline(), s.File.Outline(), s.Def()); odds > best.Odds {
			best.To = s
			best.Odds = odds
		}
		if best.Odds == resolve.Fair {
			break
		}
	}
	if best.Odds == resolve.Never {
		return leads
	}
	return append(leads, best)
}

// LinksTo reports whether a file has a sure edge to another.
func (f *File) LinksTo(other *File) bool {
	return slices.ContainsFunc(f.links, func(l link) bool { return !l.ambiguous && l.file == other.id })
}
