package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"mesh/engine/guard"
	"mesh/engine/ops/agents"
)

// The answers to a question about a folder that a scan found.
const (
	answerYes    = "yes"
	answerNotNow = "not now"
	answerSkip   = "skip"
	answerQuit   = "quit"
)

// reviewCandidates asks once about all that can be restored, and then about each of the rest.
func (a *app) reviewCandidates(ctx context.Context, report *scanReport) error {
	offers := slices.DeleteFunc(slices.Clone(report.Candidates), func(c agents.Candidate) bool {
		return !c.Status.IsOffered()
	})
	if len(offers) == 0 {
		return nil
	}
	canAsk := isTerminal(a.stdin) && !a.engine.Settings.ReadOnly && !a.json
	if !a.yes && !canAsk {
		a.say("Nothing was changed. To approve, answer at a terminal, pass --yes, or run `mesh agents add FOLDER`.")
		return nil
	}

	for _, c := range a.offerToRestore(ctx, report, offers) {
		answer := a.askAboutCandidate(report.Root, c)
		if answer == answerQuit {
			break
		}
		if err := a.applyAnswer(ctx, report, c, answer); err != nil {
			return err
		}
	}
	return nil
}

// offerToRestore asks one question about all the offers that have a manifest. It returns those still to be asked about.
func (a *app) offerToRestore(ctx context.Context, report *scanReport, offers []agents.Candidate) []agents.Candidate {
	var restorable, rest []agents.Candidate
	for _, c := range offers {
		if c.Status == agents.Restorable {
			restorable = append(restorable, c)
		} else {
			rest = append(rest, c)
		}
	}
	question := fmt.Sprintf("Restore %s from their .mesh.toml, in the groups shown?", english.Plural(len(restorable), "agent", ""))
	if len(restorable) == 0 || !a.confirm(question) {
		return offers
	}

	// The oldest goes first, and so keeps a name that two of them want.
	slices.SortStableFunc(restorable, func(x, y agents.Candidate) int { return cmp.Compare(x.ID, y.ID) })
	for _, c := range restorable {
		agent, err := a.registerAgent(ctx, report.approval(c))
		a.recordApproval(report, c, agent, err)
	}
	return rest
}

func (a *app) applyAnswer(ctx context.Context, report *scanReport, c agents.Candidate, answer string) error {
	approval := report.approval(c)
	switch {
	case answer == answerNotNow:
		return nil
	case answer == answerSkip && c.Status == agents.Ungrouped:
		// It is an agent already. Naming its own group stops scans from offering another.
		approval.Group = c.Group
	case answer == answerSkip:
		_, err := a.engine.Agents.SetSkipped(a.caller, agents.Skip{Path: c.Path, Skipped: true})
		return err
	}
	agent, err := a.approveAgent(ctx, approval)
	a.recordApproval(report, c, agent, err)
	return nil
}

func (r scanReport) approval(c agents.Candidate) agents.Approval {
	return agents.Approval{Path: c.Path, ScanRoot: r.Root, Stealth: r.stealth}
}

// recordApproval reports how one approval went. A failure concerns one folder, so the scan goes on.
func (a *app) recordApproval(report *scanReport, c agents.Candidate, out agents.Approved, err error) {
	if err != nil {
		report.failed = true
		a.say("mesh: %s: %s", shortPath(report.Root, c.Path), guard.OneLine(err.Error()))
		return
	}
	report.Approved = append(report.Approved, out)
	if !a.json {
		a.printRegistered(out)
	}
}

func (a *app) askAboutCandidate(root string, c agents.Candidate) string {
	if a.yes {
		return answerYes
	}
	question := fmt.Sprintf("Approve it as %s, in the group %s?", c.Name, c.Group)
	switch c.Status {
	case agents.Ungrouped:
		question = fmt.Sprintf("Move %s from its own group to %s?", c.Name, c.OfferedGroup)
	case agents.Moved:
		question = fmt.Sprintf("The folder of %s is gone. Is it this one now?", c.Name)
	}
	a.say("\n%s (%s)", shortPath(root, c.Path), strings.Join(c.Signs, ", "))
	for _, line := range []string{c.Description, strings.Join(c.Capabilities, ", ")} {
		if line != "" {
			a.say("%s", blockquote(line))
		}
	}
	for {
		typed, err := a.ask(question + " [y]es, [N]ot now, [s]kip for good, [q]uit:")
		if err != nil {
			return answerQuit
		}
		// An empty answer matches the first, which is the default.
		for _, answer := range []string{answerNotNow, answerYes, answerSkip, answerQuit} {
			if strings.HasPrefix(answer, typed) {
				return answer
			}
		}
	}
}
