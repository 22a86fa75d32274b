// Package rules finds the statements in AGENTS.md and the other rules files that the code no longer bears out.
//
// It looks for each path, command and symbol in the work tree. One that is missing is looked for again at the commit that
// wrote its line, so that examples, plans and other projects' names are never reported. The package only reads.
package rules

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/dustin/go-humanize/english"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"mesh/engine/anchor"
	"mesh/engine/concurrent"
	"mesh/engine/config"
	"mesh/engine/git"
)

// Finding is a statement that the code puts in doubt. Its texts are the repository's, and have not passed the guard.
type Finding struct {
	File      string
	Line      int
	Statement string
	Kind      Kind
	Stale     bool // otherwise it only needs a check
	Reason    string
	Change    anchor.Change
}

// Explanation is the reason, with the change behind it if that is known.
func (f Finding) Explanation() string {
	if origin := f.Change.Describe(); origin != "" {
		return f.Reason + " (" + origin + ")"
	}
	return f.Reason
}

// Report is what a check has found.
type Report struct {
	Files     []string // the rules files that were read
	Findings  []Finding
	Unchecked []string // what it could not tell, and why
}

// checker holds what one check has read.
type checker struct {
	ctx       context.Context
	repo      *git.Repo
	headSHA   string
	isPartial bool
	now       *version
	files     []string
	cache     anchor.Cache

	head    func() (*version, error)
	edits   func() ([]git.FileChange, error) // those that are not committed
	deleted func() (map[string]bool, error)  // which of the missing paths any commit has deleted

	mu         sync.Mutex
	departures map[string]func() ([]git.FileChange, error)
}

// suspect is a reference to something that the work tree lacks.
type suspect struct {
	reference
	namesakes  []string // the files elsewhere that it might mean
	survives   bool     // the last word of a symbol is still in a test, or belongs to another owner
	written    string   // the commit that wrote its line
	mayBeOlder bool     // the clone lacks the history that would tell
}

func (r reference) finding(reason string, change anchor.Change) *Finding {
	return &Finding{File: r.file, Line: r.line, Statement: r.text, Kind: r.kind, Stale: true, Reason: reason, Change: change}
}

// Check reads all the rules files of a work tree. With a base commit, it also finds the statements that rest on what has changed since.
func Check(ctx context.Context, repo *git.Repo, base string) (Report, error) {
	c, err := newChecker(ctx, repo)
	if err != nil {
		return Report{}, err
	}
	report := Report{Files: c.files}
	if len(c.files) == 0 || c.headSHA == "" {
		return report, nil
	}

	var statements []*statement
	for _, file := range c.files {
		content, err := config.ReadFile(filepath.Join(repo.Root, file))
		if err != nil {
			return Report{}, err
		}
		statements = append(statements, statementsIn(file, decoded(content))...)
	}
	suspects, err := c.missing(statements)
	if err != nil {
		return Report{}, err
	}
	findings, err := c.lost(suspects)
	if err != nil {
		return Report{}, err
	}
	report.Unchecked = c.unchecked(suspects, findings)

	if base != "" {
		changed, err := c.changedSince(base, without(statements, findings))
		switch {
		case err != nil && c.isPartial && ctx.Err() == nil:
			report.Unchecked = append(report.Unchecked, "this partial clone lacks the base's files, so Mesh could not tell what rests on the change")
		case err != nil:
			return Report{}, err
		}
		findings = append(findings, changed...)
	}
	report.Findings = inOrder(findings)
	return report, nil
}

func newChecker(ctx context.Context, repo *git.Repo) (*checker, error) {
	head, err := repo.Head(ctx)
	if err != nil {
		return nil, err
	}
	now, err := onDisk(ctx, repo)
	if err != nil {
		return nil, err
	}
	c := &checker{
		ctx: ctx, repo: repo, headSHA: head, isPartial: repo.IsPartial(ctx), now: now, files: rulesFiles(repo, now.files),
		departures: map[string]func() ([]git.FileChange, error){},
	}
	c.head = sync.OnceValues(func() (*version, error) { return c.at(head) })
	c.edits = sync.OnceValues(func() ([]git.FileChange, error) { return repo.Changed(ctx, git.Diff{From: head, To: git.WorkTree}) })
	return c, nil
}

// decoded gives UTF-8, whatever a byte order mark says.
func decoded(content []byte) string {
	text, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), content) // it replaces what it cannot read
	return string(text)
}

// missing finds the things that some statements take to be there, and that the work tree lacks.
func (c *checker) missing(statements []*statement) ([]*suspect, error) {
	var suspects []*suspect
	var symbols []reference
	for _, s := range statements {
		for _, r := range s.references() {
			switch r.kind {
			case Path:
				suspects = append(suspects, c.missingPath(r))
			case Command:
				missing, err := c.missingCommand(r)
				if err != nil {
					return nil, err
				}
				suspects = append(suspects, missing)
			default:
				symbols = append(symbols, r)
			}
		}
	}
	missing, err := c.missingSymbols(symbols)
	return slices.DeleteFunc(append(suspects, missing...), func(s *suspect) bool { return s == nil || !s.isClaimed() }), err
}

// lost finds the suspects that were there when their lines were written.
func (c *checker) lost(suspects []*suspect) ([]*Finding, error) {
	c.deleted = sync.OnceValues(func() (map[string]bool, error) { return c.repo.Deleted(c.ctx, fullPathsOf(suspects)) })

	byFile := groupBy(suspects, func(s *suspect) string { return s.file })
	if err := concurrent.Each(len(byFile), func(i int) error { return c.date(byFile[i][0].file, byFile[i]) }); err != nil {
		return nil, err
	}

	byCommit := groupBy(suspects, func(s *suspect) string { return s.written })
	findings := make([][]*Finding, len(byCommit))
	err := concurrent.Each(len(byCommit), func(i int) (err error) {
		findings[i], err = c.lostSince(byCommit[i][0].written, byCommit[i])
		return err
	})
	return slices.DeleteFunc(slices.Concat(findings...), func(f *Finding) bool { return f == nil }), err
}

// lostSince is lost for the suspects of one commit.
func (c *checker) lostSince(commit string, suspects []*suspect) ([]*Finding, error) {
	then, err := c.at(commit)
	if err != nil {
		return nil, err
	}
	var findings []*Finding
	var symbols []*suspect
	for _, s := range suspects {
		var finding *Finding
		switch s.kind {
		case Path:
			finding, err = c.lostPath(s, then)
		case Command:
			finding, err = c.lostCommand(s, then)
		default:
			symbols = append(symbols, s)
		}
		if err != nil {
			return nil, err
		}
		findings = append(findings, finding)
	}
	lost, err := c.lostSymbols(symbols, commit)
	return append(findings, lost...), err
}

// unchecked says how many statements name something that is missing, where the clone cannot show whether it ever was there.
func (c *checker) unchecked(suspects []*suspect, findings []*Finding) []string {
	var open []*statement
	for _, s := range suspects {
		isSetAsCode := s.form == listing || strings.Contains(s.text, "`"+s.spelled) // unlike "and/or"
		if (isSetAsCode || s.kind == Command || s.isFullPath()) && len(s.namesakes) == 0 && !s.survives && (s.mayBeOlder || c.isPartial && s.kind != Path) {
			open = append(open, s.statement)
		}
	}
	slices.SortFunc(open, func(a, b *statement) int { return cmp.Or(cmp.Compare(a.file, b.file), cmp.Compare(a.line, b.line)) })
	open = without(slices.Compact(open), findings)
	if len(open) == 0 {
		return nil
	}
	clone, remedy := "partial", "clone without a filter"
	if c.repo.IsShallow() {
		clone, remedy = "shallow", "run `git fetch --unshallow`"
	}
	const format = "this clone is %s, so Mesh could not tell whether the code ever had what is named in %s, such as %s:%d: %s"
	return []string{fmt.Sprintf(format, clone, english.Plural(len(open), "statement", ""), open[0].file, open[0].line, remedy)}
}

// without drops the statements that have a finding already.
func without(statements []*statement, findings []*Finding) []*statement {
	type place struct {
		file string
		line int
	}
	found := map[place]bool{}
	for _, f := range findings {
		found[place{f.File, f.Line}] = true
	}
	return slices.DeleteFunc(slices.Clone(statements), func(s *statement) bool { return found[place{s.file, s.line}] })
}

// inOrder sorts findings by their place, and drops those that say the same.
func inOrder(findings []*Finding) []Finding {
	var sorted []Finding
	for _, f := range findings {
		if f != nil {
			sorted = append(sorted, *f)
		}
	}
	compare := func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Reason, b.Reason))
	}
	slices.SortStableFunc(sorted, compare)
	return slices.CompactFunc(sorted, func(a, b Finding) bool { return compare(a, b) == 0 })
}

func groupBy(suspects []*suspect, key func(*suspect) string) [][]*suspect {
	groups := map[string][]*suspect{}
	for _, s := range suspects {
		groups[key(s)] = append(groups[key(s)], s)
	}
	return slices.Collect(maps.Values(groups))
}
