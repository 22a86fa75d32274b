package code

import (
	"bytes"
	"cmp"
	"strings"

	"mesh/engine/code/index"
	"mesh/engine/identifier"
)

// scoreReceivers raises the suspects that use a member on something named after its type, as in cart.close().
// The index has no names of locals, so it reads the source, of the first few files only.
func scoreReceivers(g *index.Graph, suspects []suspect) {
	const fewFiles, bonus = 50, 6
	sources := map[*index.File][][]byte{}
	for i, s := range suspects {
		owner := cmp.Or(s.To.Def().Owner, s.To.Parent().Def().Name)
		isMember := s.To.Def().Owner != "" || s.To.Parent().N > 0
		if !isMember {
			continue
		}
		file := s.From.File
		if _, isRead := sources[file]; !isRead && len(sources) < fewFiles {
			sources[file] = bytes.Split(g.Source(file), []byte("\n"))
		}
		lines := sources[file]
		if s.Line < 1 || int(s.Line) > len(lines) {
			continue
		}
		if isNamedAfter(receiverOf(string(lines[s.Line-1]), s.To.Def().Name), owner) {
			suspects[i].score += bonus
		}
	}
}

// receiverOf is the word before a member's first use on a line, or empty.
func receiverOf(line, member string) string {
	at := identifier.Index(line, member)
	if at < 0 {
		return ""
	}
	before := strings.TrimRight(line[:at], ".?!&->()")
	return before[strings.LastIndexFunc(before, func(r rune) bool { return !identifier.IsPart(r) })+1:]
}

// isNamedAfter reports whether either name ends in the other, as with cart and ShoppingCart, or old_cart and Cart.
func isNamedAfter(variable, typeName string) bool {
	const shortest = 3
	variable = strings.ToLower(strings.ReplaceAll(variable, "_", ""))
	typeName = strings.ToLower(strings.ReplaceAll(typeName, "_", ""))
	return min(len(variable), len(typeName)) >= shortest && (strings.HasSuffix(typeName, variable) || strings.HasSuffix(variable, typeName))
}
