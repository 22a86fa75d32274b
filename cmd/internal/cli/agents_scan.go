package cli

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"mesh/cmd/internal/setup"
	"mesh/engine/guard"
	"mesh/engine/ops/agents"
)

// scanReport is what a scan found, and what came of it.
type scanReport struct {
	agents.ScanReply
	Approved []agents.Approved `json:"approved"`

	stealth, failed bool
}

func (a *app) scanCommand() *cobra.Command {
	report := scanReport{Approved: []agents.Approved{}}
	var depth int
	cmd := &cobra.Command{
		Use:   "scan ROOT",
		Short: "Look for agent projects under a folder, and approve or skip each",
		Args:  takes(1, 1),
		RunE: a.action(func(ctx context.Context, args []string) (err error) {
			if report.ScanReply, err = a.engine.Agents.Scan(ctx, a.caller, args[0], depth); err != nil {
				return err
			}
			a.showScan(report.ScanReply)
			if err := a.decideScan(ctx, &report); err != nil {
				return err
			}
			if err := a.print(report, func() {}); err != nil || !report.failed {
				return err
			}
			return errReported
		}),
	}
	cmd.Flags().IntVar(&depth, "depth", agents.DefaultScanDepth, "how many levels to go below ROOT")
	cmd.Flags().BoolVarP(&a.yes, "yes", "y", false, "approve all that is offered, but no persona")
	cmd.Flags().BoolVar(&report.stealth, "stealth", false, "write no .mesh.toml for those that are approved")
	return cmd
}

func shortPath(root, path string) string {
	if rel, err := filepath.Rel(root, path); err == nil && filepath.IsLocal(rel) {
		path = rel
	}
	return guard.OneLine(path)
}

func (a *app) showScan(scan agents.ScanReply) {
	if !a.json && len(scan.Candidates) > 0 {
		a.table(a.stdout, append([][]string{{"STATUS", "NAME", "GROUP", "RUNTIME", "FOLDER", "ABOUT"}}, rowsOf(scan.Candidates, func(c agents.Candidate) []string {
			about := gist(c.Description)
			switch {
			case c.CopyOf != "":
				about = "of " + shortPath(scan.Root, c.CopyOf)
			case c.OfferedGroup != "":
				about = "can join the group " + c.OfferedGroup
			}
			return []string{string(c.Status), c.Name, c.Group, cmp.Or(c.Runtime, "-"), shortPath(scan.Root, c.Path), about}
		})...), headed(nil))
	}
	for _, p := range scan.Problems {
		a.note(fmt.Sprintf("%s %s", shortPath(scan.Root, p.Path), p.Problem))
	}
	for _, c := range scan.Candidates {
		if c.Problem != "" && c.Status != agents.Skipped {
			a.note(fmt.Sprintf("%s: %s", shortPath(scan.Root, c.Path), c.Problem))
		} else if c.Pending != nil && (c.Status == agents.Registered || c.Status == agents.Ungrouped) {
			a.sayPending(c.Name, c.Pending)
		}
	}
	links := ""
	if scan.Links > 0 {
		links = fmt.Sprintf("; %s not followed", english.Plural(scan.Links, "symbolic link", ""))
	}
	a.say("%s in %s%s.", english.Plural(len(scan.Candidates), "agent project", ""), english.Plural(scan.Folders, "folder", ""), links)
}

// decideScan asks once about all that can be restored, and then about each of the rest.
func (a *app) decideScan(ctx context.Context, report *scanReport) error {
	offers := slices.DeleteFunc(slices.Clone(report.Candidates), func(c agents.Candidate) bool { return !c.Status.IsOffered() })
	if len(offers) == 0 {
		return nil
	}
	if !a.yes && (!isTerminal(a.stdin) || a.engine.Settings.ReadOnly || a.json) {
		a.say("Nothing was changed. To approve, answer at a terminal, pass --yes, or run `mesh agents add FOLDER`.")
		return nil
	}
	restorable := slices.DeleteFunc(slices.Clone(offers), func(c agents.Candidate) bool { return c.Status != agents.Restorable })
	if len(restorable) > 0 && a.agree(fmt.Sprintf("Restore %s from their .mesh.toml, in the groups shown?", english.Plural(len(restorable), "agent", ""))) {
		// The oldest goes first, and so keeps a name that two of them want.
		slices.SortStableFunc(restorable, func(x, y agents.Candidate) int { return cmp.Compare(x.ID, y.ID) })
		for _, c := range restorable {
			out, err := a.engine.Agents.Approve(ctx, a.caller, report.approval(c), setup.ManifestWriter(a.engine, a.getenv))
			a.warnOf(out)
			a.record(report, c, out, err)
		}
		offers = slices.DeleteFunc(offers, func(c agents.Candidate) bool { return c.Status == agents.Restorable })
	}
	for _, c := range offers {
		approval := report.approval(c)
		switch answer := a.askAbout(report.Root, c); {
		case answer == "quit":
			return nil
		case answer == "skip" && c.Status == agents.Ungrouped:
			approval.Group = c.Group // which makes it the person's choice
			fallthrough
		case answer == "yes":
			out, err := a.approveAgent(ctx, approval)
			a.record(report, c, out, err)
		case answer == "skip":
			if _, err := a.engine.Agents.SetSkipped(a.caller, agents.Skip{Path: c.Path, Skipped: true}); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r scanReport) approval(c agents.Candidate) agents.Approval {
	return agents.Approval{Path: c.Path, ScanRoot: r.Root, Stealth: r.stealth}
}

// record goes on after a failure, which concerns one folder.
func (a *app) record(report *scanReport, c agents.Candidate, out agents.Approved, err error) {
	if err != nil {
		report.failed = true
		a.say("mesh: %s: %s", shortPath(report.Root, c.Path), guard.OneLine(err.Error()))
		return
	}
	if report.Approved = append(report.Approved, out); !a.json {
		a.printRegistered(out)
	}
}

func (a *app) askAbout(root string, c agents.Candidate) string {
	if a.yes {
		return "yes"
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
			a.say("%s", quoted(line))
		}
	}
	for {
		typed, err := a.ask(question + " [y]es, [N]ot now, [s]kip for good, [q]uit:")
		if err != nil {
			return "quit"
		}
		for _, answer := range []string{"not now", "yes", "skip", "quit"} {
			if strings.HasPrefix(answer, typed) {
				return answer
			}
		}
	}
}
