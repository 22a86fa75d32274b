// Package fit keeps a reply about code within a budget of tokens, since an agent pays for all of it in each later request.
package fit

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"sort"
	"strings"

	"mesh/engine/markdown"
)

// DefaultTokens is the budget unless one is given.
const DefaultTokens = 1500

// The range of a budget.
const (
	FewestTokens = 100
	MostTokens   = 100_000
)

// Budget checks the max_tokens of a request, in which 0 asks for the default.
func Budget(maxTokens int) (int, error) {
	tokens := cmp.Or(maxTokens, DefaultTokens)
	if tokens < FewestTokens || tokens > MostTokens {
		return 0, fmt.Errorf("max_tokens is %d: give %d to %d", tokens, FewestTokens, MostTokens)
	}
	return tokens, nil
}

// Tokens estimates the size of a reply as a tool sends it.
func Tokens(reply any) int {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(reply) // plain structs always encode
	return markdown.Tokens(text.String())
}

// Reply is a pointer to a reply that can be shortened.
type Reply interface {
	// Parts is called once, and only if the reply is too long. It may reorder a list so that its best items come first.
	Parts() []Part
	setCut(note string)
}

// Notice is embedded in a Reply, to say what was shortened and how to get more.
type Notice struct {
	Cut string `json:"cut,omitempty"`
}

func (n *Notice) setCut(note string) { n.Cut = note }

// Within shortens a reply's parts from their ends until it fits. It stays too long if what they must keep does not fit.
func Within(tokens int, reply Reply) {
	whole := Tokens(reply)
	if whole <= tokens {
		return
	}
	parts := reply.Parts()
	order := optionalItems(parts)

	show := func(items int) {
		reply.setCut("")
		if shortened := keep(parts, order[:items]); len(shortened) > 0 {
			const note = "Shortened to fit %d tokens: %s. For more, call again with max_tokens: %d."
			reply.setCut(fmt.Sprintf(note, tokens, strings.Join(shortened, ", "), min(roundUp(whole), MostTokens)))
		}
	}
	firstTooLong := sort.Search(len(order), func(items int) bool {
		show(items)
		return Tokens(reply) > tokens
	})
	show(max(0, firstTooLong-1))
}

// roundUp leaves some room, so that the budget is still enough if the reply grows a little before the next call.
func roundUp(tokens int) int {
	const step = 100
	return (tokens/step + 2) * step
}

// optionalItems has the index of a part for each item that it need not keep, the most useful first.
// The parts take turns, and one of twice the weight gets twice as many.
func optionalItems(parts []Part) []int {
	type item struct {
		part int
		turn float64
	}
	var items []item
	for i, part := range parts {
		for n := part.Least; n < part.Size; n++ {
			items = append(items, item{part: i, turn: float64(n+1) / float64(part.Weight)})
		}
	}
	slices.SortStableFunc(items, func(a, b item) int { return cmp.Compare(a.turn, b.turn) })

	order := make([]int, len(items))
	for i, item := range items {
		order[i] = item.part
	}
	return order
}

// keep cuts each part to its least and its share of some optional items, and names the parts that are not whole.
func keep(parts []Part, optional []int) (shortened []string) {
	extra := make([]int, len(parts))
	for _, i := range optional {
		extra[i]++
	}
	for i, part := range parts {
		n := min(part.Least+extra[i], part.Size)
		part.Keep(n)
		if n < part.Size && !slices.Contains(shortened, part.Name) {
			shortened = append(shortened, part.Name)
		}
	}
	return shortened
}
