package rules

import (
	"cmp"
	"slices"

	"mesh/engine/anchor"
	"mesh/engine/concurrent"
	"mesh/engine/git"
	"mesh/engine/identifier"
)

// changedSince finds the statements that rest on code which differs from a commit's. They are anchored and judged as memories are.
func (c *checker) changedSince(base string, statements []*statement) ([]*Finding, error) {
	statements, err := c.olderThanChange(base, statements)
	if err != nil || len(statements) == 0 {
		return nil, err
	}
	facts := make([]anchor.Fact, len(statements))
	for i, s := range statements {
		facts[i] = anchor.Fact{Text: s.text}
	}
	found, err := anchor.Find(anchor.NewTree(c.ctx, c.repo, base, &c.cache), facts...)
	if err != nil {
		return nil, err
	}

	anchored := make([]anchor.Anchored, len(facts))
	for i, fact := range facts {
		// A rules file is long and mostly advice, so guesses at what its words mean would drown the rest.
		found[i].Set.Anchors = slices.DeleteFunc(found[i].Set.Anchors, func(a anchor.Anchor) bool { return a.Guessed })
		anchored[i] = anchor.Anchored{Fact: fact, Set: found[i].Set}
	}
	verdicts, err := anchor.Judge(anchor.NewTree(c.ctx, c.repo, git.WorkTree, &c.cache), anchored...)
	if err != nil {
		return nil, err
	}

	findings := make([]*Finding, len(verdicts))
	err = concurrent.Each(len(verdicts), func(i int) error {
		v := verdicts[i]
		if v.Level < anchor.Doubtful || v.Gone && statements[i].speaksOfThePast(statements[i].text) {
			return nil
		}
		change, err := v.Trace()
		findings[i] = reference{statement: statements[i], kind: Changed}.finding(v.Reason, change)
		findings[i].Stale = v.Level == anchor.Stale && !v.Gone // what is certainly gone has a finding of its own
		return err
	})
	return findings, err
}

// olderThanChange picks the statements that name something which the change touches, and that it did not write itself.
func (c *checker) olderThanChange(base string, statements []*statement) ([]*statement, error) {
	changed, err := c.repo.Changed(c.ctx, git.Diff{From: base, To: git.WorkTree})
	if err != nil {
		return nil, err
	}
	touched, err := c.touchedBy(base, changed)
	if err != nil {
		return nil, err
	}

	type line struct{ file, text string }
	old := map[line]bool{}
	err = readAt(c.ctx, c.repo, base, c.files, func(file string, content []byte) {
		for _, s := range statementsIn(file, decoded(content)) {
			old[line{file, s.text}] = true
		}
	})
	return slices.DeleteFunc(slices.Clone(statements), func(s *statement) bool {
		return !old[line{s.file, s.text}] || !slices.ContainsFunc(s.references(), touched)
	}), err
}

// touchedBy gives a test of whether a reference may be to one of some changed files, or to something that one had in it.
func (c *checker) touchedBy(base string, changed []git.FileChange) (func(reference) bool, error) {
	var names []string
	for _, change := range changed {
		if name := cmp.Or(change.From, change.Path); change.Status != 'A' && isSource(name) {
			names = append(names, name)
		}
	}
	words := map[string]bool{}
	err := readAt(c.ctx, c.repo, base, names, func(_ string, content []byte) {
		eachWord(content, func(start, end int) { words[string(content[start:end])] = true })
	})

	files := newVersion(c.repo, base, names)
	return func(r reference) bool {
		switch r.kind {
		case Symbol:
			return words[identifier.Last(r.name)]
		case Command:
			return slices.ContainsFunc(names, func(name string) bool { return isManifestOf(r.runner, name) })
		}
		return len(files.endingIn(r.name)) > 0
	}, err
}
