package cli

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"mesh/engine/guard"
	"mesh/engine/ops/agents"
)

// scanReport is what a scan found, and which of that was approved.
type scanReport struct {
	agents.ScanReply
	Approved []agents.Approved `json:"approved"`

	stealth bool // write no manifests
	failed  bool // some folder could not be approved
}

func (a *app) scanCommand() *cobra.Command {
	var depth int
	var stealth bool
	cmd := &cobra.Command{
		Use:   "scan ROOT",
		Short: "Look for agent projects under a folder, and approve or skip each",
		Args:  exactArgs(1),
		RunE: a.action(func(ctx context.Context, args []string) error {
			return a.scan(ctx, args[0], depth, stealth)
		}),
	}
	cmd.Flags().IntVar(&depth, "depth", agents.DefaultScanDepth, "how many levels to go below ROOT")
	cmd.Flags().BoolVarP(&a.yes, "yes", "y", false, "approve all that is offered, but no persona")
	cmd.Flags().BoolVar(&stealth, "stealth", false, "write no .mesh.toml for those that are approved")
	return cmd
}

func (a *app) scan(ctx context.Context, root string, depth int, stealth bool) error {
	found, err := a.engine.Agents.Scan(ctx, a.caller, root, depth)
	if err != nil {
		return err
	}
	if !a.json && len(found.Candidates) > 0 {
		a.printCandidates(found)
	}
	a.sayScanSummary(found)

	report := scanReport{ScanReply: found, Approved: []agents.Approved{}, stealth: stealth}
	if err := a.reviewCandidates(ctx, &report); err != nil {
		return err
	}
	if a.json {
		if err := a.printJSON(report); err != nil {
			return err
		}
	}
	if report.failed {
		return errReported
	}
	return nil
}

func shortPath(root, path string) string {
	if rel, err := filepath.Rel(root, path); err == nil && filepath.IsLocal(rel) {
		path = rel
	}
	return guard.OneLine(path)
}

func (a *app) printCandidates(scan agents.ScanReply) {
	rows := [][]string{{"STATUS", "NAME", "GROUP", "RUNTIME", "FOLDER", "ABOUT"}}
	for _, c := range scan.Candidates {
		about := shortDescription(c.Description)
		switch {
		case c.CopyOf != "":
			about = "of " + shortPath(scan.Root, c.CopyOf)
		case c.OfferedGroup != "":
			about = "can join the group " + c.OfferedGroup
		}
		folder := shortPath(scan.Root, c.Path)
		rows = append(rows, []string{string(c.Status), c.Name, c.Group, cmp.Or(c.Runtime, "-"), folder, about})
	}
	a.table(a.stdout, rows, withHeader(nil))
}

// sayScanSummary lists the problems that a scan met, and ends with its totals.
func (a *app) sayScanSummary(scan agents.ScanReply) {
	for _, p := range scan.Problems {
		a.note(fmt.Sprintf("%s %s", shortPath(scan.Root, p.Path), p.Problem))
	}
	for _, c := range scan.Candidates {
		isAgent := c.Status == agents.Registered || c.Status == agents.Ungrouped
		if c.Problem != "" && c.Status != agents.Skipped {
			a.note(fmt.Sprintf("%s: %s", shortPath(scan.Root, c.Path), c.Problem))
		} else if c.Pending != nil && isAgent {
			a.sayPending(c.Name, c.Pending)
		}
	}

	totals := english.Plural(len(scan.Candidates), "agent project", "") + " in " + english.Plural(scan.Folders, "folder", "")
	if scan.Links > 0 {
		totals += fmt.Sprintf("; %s not followed", english.Plural(scan.Links, "symbolic link", ""))
	}
	a.say("%s.", totals)
}
