package main

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

// goChange is a repository's Go code at two commits, from which template facts are written.
type goChange struct {
	base, tip     string
	before, after *goOracle
	changedFiles  []string
}

func readGoChange(repo *replay, back int, revision string) (*goChange, error) {
	base, tip, err := repo.ends(back, revision)
	if err != nil {
		return nil, err
	}
	before, err := readGoOracle(repo, base)
	if err != nil {
		return nil, err
	}
	after, err := readGoOracle(repo, tip)
	if err != nil {
		return nil, err
	}
	changed, err := repo.Run("git", "diff", "--name-only", "--no-renames", "-z", base, tip)
	if err != nil {
		return nil, fmt.Errorf("listing the changed files: %w", err)
	}
	return &goChange{base, tip, before, after, strings.Split(changed, "\x00")}, nil
}

// codeName matches names that no reader would take for an ordinary word.
var codeName = regexp.MustCompile(`[a-z][A-Z]|[A-Za-z][_.][A-Za-z]`)

// claims lists what is true at the base about names that are defined once, in a seeded order.
func (g *goChange) claims() []claim {
	random := rand.New(rand.NewPCG(1, 1))
	claims := slices.AppendSeq(g.lackedParameters(random), maps.Keys(g.before.claims))
	claims = slices.DeleteFunc(claims, func(c claim) bool { return !g.isUsable(c) })
	slices.SortFunc(claims, func(a, b claim) int {
		return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.name, b.name), cmp.Compare(a.detail, b.detail))
	})
	random.Shuffle(len(claims), func(i, j int) { claims[i], claims[j] = claims[j], claims[i] })
	return claims
}

func (g *goChange) isUsable(c claim) bool {
	if c.kind == claimCalls && (!codeName.MatchString(c.detail) || len(g.before.files[c.detail]) == 0) {
		return false
	}
	return codeName.MatchString(c.name) && len(g.before.files[c.name]) == 1 && g.after.canJudge(c)
}

// lackedParameters says of each surviving function that it lacks the parameters that it is
// about to gain, or else one that some other function has.
func (g *goChange) lackedParameters(random *rand.Rand) []claim {
	inUse := map[string]bool{}
	for _, parameters := range g.before.parameters {
		maps.Copy(inUse, parameters)
	}
	spare := slices.DeleteFunc(slices.Sorted(maps.Keys(inUse)), func(name string) bool { return !codeName.MatchString(name) })

	var claims []claim
	for _, function := range slices.Sorted(maps.Keys(g.before.parameters)) {
		later, survives := g.after.parameters[function]
		if !survives {
			continue
		}
		had := func(name string) bool { return name == "_" || g.before.parameters[function][name] }
		lacked := slices.DeleteFunc(slices.Sorted(maps.Keys(later)), had)
		if len(lacked) == 0 && len(spare) > 0 {
			lacked = slices.DeleteFunc([]string{spare[random.IntN(len(spare))]}, had)
		}
		for _, parameter := range lacked {
			claims = append(claims, claim{claimLacks, function, parameter})
		}
	}
	return claims
}

// balancedClaims picks, of each kind, up to 20 claims that become false and 20 that stay true.
// All are in files that change, and those of one group are about different definitions.
func (g *goChange) balancedClaims() []claim {
	const perGroup = 20
	type group struct {
		kind  string
		holds bool
	}
	names := map[group][]string{}
	var chosen []claim
	for _, c := range g.claims() {
		key := group{c.kind, g.after.holds(c)}
		if len(names[key]) == perGroup || slices.Contains(names[key], c.name) {
			continue
		}
		if slices.Contains(g.changedFiles, g.before.files[c.name][0]) {
			names[key] = append(names[key], c.name)
			chosen = append(chosen, c)
		}
	}
	return chosen
}

// facts words and labels claims. Every other one gives its file, as agents do about half of the time.
func (g *goChange) facts(claims []claim) []labelledFact {
	facts := make([]labelledFact, len(claims))
	for i, c := range claims {
		facts[i] = labelledFact{Text: c.text(), Kind: c.kind, Holds: g.after.holds(c), Reason: g.whereabouts(c.name)}
		if i%2 == 1 {
			facts[i].Files = g.before.files[c.name]
		}
	}
	return facts
}

func (g *goChange) whereabouts(name string) string {
	was := g.before.files[name][0]
	if len(g.after.files[name]) == 0 {
		return fmt.Sprintf("%s was in %s, and is gone.", name, was)
	}
	return fmt.Sprintf("%s was in %s, and is in %s.", name, was, strings.Join(g.after.files[name], ", "))
}

func (c claim) text() string {
	switch c.kind {
	case claimConstant:
		return fmt.Sprintf("%s is %s.", c.name, c.detail)
	case claimPlace:
		return fmt.Sprintf("%s is defined in %s.", c.name, c.detail)
	case claimCalls:
		return fmt.Sprintf("%s calls %s.", c.name, c.detail)
	case claimLacks:
		return fmt.Sprintf("%s has no %s parameter.", c.name, c.detail)
	}
	return fmt.Sprintf("Use %s for this; don't write your own.", c.name)
}
