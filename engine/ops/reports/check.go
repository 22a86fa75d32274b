package reports

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"mesh/engine/anchor"
	"mesh/engine/caller"
	"mesh/engine/guard"
	"mesh/engine/lazy"
	"mesh/engine/memory"
	"mesh/engine/project"
	"mesh/engine/rules"
	"mesh/engine/truth"
)

// CheckReply is all that the code puts in doubt.
type CheckReply struct {
	Findings    []Finding `json:"findings"`
	Stale       int       `json:"stale"`
	NeedsCheck  int       `json:"needs_check"`
	Broken      int       `json:"broken,omitempty"`       // imports that a rule denies
	ImportRules int       `json:"import_rules,omitempty"` // that were applied
	RulesFiles  []string  `json:"rules_files,omitempty"`  // that were read
	HasMemories bool      `json:"memories_checked"`       // false where the project has no store
	Base        string    `json:"base,omitempty"`         // the merge base
	Unchecked   []string  `json:"unchecked,omitempty"`    // what Mesh could not tell, and why
	project.Scope
}

// Finding is one statement or memory that the code puts in doubt.
type Finding struct {
	Kind      string   `json:"kind"` // memory, import, or a rules.Kind
	Verdict   Verdict  `json:"verdict"`
	File      string   `json:"file,omitempty"` // for a memory, the first that it rests on
	Line      int      `json:"line,omitempty"`
	MemoryID  string   `json:"memory_id,omitempty"`
	Statement string   `json:"statement"`
	Reason    string   `json:"reason"`
	Commit    string   `json:"commit,omitempty"` // abbreviated
	Lines     []string `json:"changed_lines,omitempty"`
}

// Verdict says how sure a finding is. Stale and Broken fail a check.
type Verdict string

const (
	Stale      Verdict = "stale"
	NeedsCheck Verdict = "needs_check"
	Broken     Verdict = "broken"
)

func (r *CheckReply) add(f Finding, isStale bool) {
	if isStale {
		f.Verdict = Stale
		r.Stale++
	} else {
		f.Verdict = NeedsCheck
		r.NeedsCheck++
	}
	r.Findings = append(r.Findings, f)
}

// Check compares the rules files and the memories with the work tree. base may be empty. It needs no store, and creates none.
func (o *Ops) Check(ctx context.Context, c caller.Caller, base string) (reply CheckReply, err error) {
	p, err := o.projects.Begin(ctx, c, "check", project.Reads)
	if err != nil {
		return reply, err
	}
	defer p.End(&err)
	if p.Repo == nil {
		return reply, errors.New("there is no git history here to check against: change to a repository, and leave out --namespace")
	}

	reply = CheckReply{Findings: []Finding{}, HasMemories: o.projects.Stores.Has(p.Namespace), Scope: p.QuotingScope()}
	if base != "" {
		if reply.Base, err = p.Repo.ForkPoint(ctx, base); err != nil {
			return reply, err
		}
	}
	report, err := o.projects.Places.CheckRules(ctx, p.Place, reply.Base)
	if err != nil {
		return reply, err
	}
	reply.addRules(report)
	if err := o.checkImports(ctx, p, &reply); err != nil {
		return reply, err
	}
	return reply, reply.addMemories(ctx, p)
}

func (r *CheckReply) addRules(report rules.Report) {
	for _, f := range report.Findings {
		sha := f.Change.Commit.SHA
		r.add(Finding{
			Kind:      string(f.Kind),
			File:      quoted(f.File),
			Line:      f.Line,
			Statement: quoted(f.Statement),
			Reason:    quoted(f.Explanation()),
			Commit:    sha[:min(len(sha), shortHash)],
			Lines:     f.Change.Lines,
		}, f.Stale)
	}
	for _, file := range report.Files {
		r.RulesFiles = append(r.RulesFiles, quoted(file))
	}
	for _, note := range report.Unchecked {
		r.Unchecked = append(r.Unchecked, quoted(note))
	}
}

// quoted makes a line of the repository's text fit to print.
func quoted(text string) string {
	const longest = 500
	return guard.Abridged(guard.OneLine(guard.Quoted(text, guard.MaxText)), longest)
}

const shortHash = 7

// commitPattern finds the commit in a memory's mark, which keeps it only as text.
var commitPattern = lazy.Regexp(`\(commit ([0-9a-f]{7})`)

func (r *CheckReply) addMemories(ctx context.Context, p *project.Project) error {
	if checker := p.Checker(); checker != nil {
		if err := checker.Check(ctx, truth.InBackground); err != nil {
			return err
		}
		p.RefreshStandings(ctx)
	}
	marked, err := p.Memories.Marked(p.Caller, math.MaxInt32)
	if err != nil {
		return err
	}
	for _, m := range marked.Memories {
		r.add(findingOf(m), m.Mark.Level == anchor.Stale)
	}

	unchecked, err := p.Memories.Unchecked(p.Caller)
	switch {
	case r.HasMemories && p.Checker() == nil:
		r.Unchecked = append(r.Unchecked, "the memories have the marks that were last stored, since Mesh may not write here")
	case unchecked > 0:
		r.Unchecked = append(r.Unchecked, english.Plural(unchecked, "memory", "memories")+" could not be checked yet: run this again")
	}
	return err
}

func findingOf(m memory.Memory) Finding {
	lines := strings.Split(m.Mark.Reason, "\n")
	statement := guard.OneLine(caller.Signed(m.Content, m.Byline()))
	f := Finding{Kind: "memory", MemoryID: m.ID, Statement: statement, Reason: lines[0], Lines: lines[1:]}
	if i := slices.IndexFunc(m.Mark.Places, func(place anchor.Place) bool { return !place.Former }); i >= 0 {
		f.File = quoted(m.Mark.Places[i].Path)
	}
	if match := commitPattern().FindStringSubmatch(f.Reason); match != nil {
		f.Commit = match[1]
	}
	return f
}
