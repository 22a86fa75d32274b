package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"mesh/engine/guard"
	"mesh/engine/ops/codemap"
)

func (a *app) codePRCommand() *cobra.Command {
	var base string
	cmd := &cobra.Command{
		Use:     "pr",
		Short:   "Write a pull request's description from the branch's tasks, decisions, commits and impact",
		Example: "  mesh code pr | gh pr create --title \"$(mesh code pr --json | jq -r .subject)\" --body-file -",
		Args:    takes(0, 0),
		RunE: a.codeAction(func(ctx context.Context, _ []string) error {
			out, err := a.engine.Code.PullRequest(ctx, a.caller, base)
			if err != nil {
				return err
			}
			if !a.json {
				a.say("title: %s", out.Subject)
			}
			return a.printWrittenUp(out, out.Body)
		}),
	}
	cmd.Flags().StringVar(&base, "base", "", "the branch that it goes to (default: the remote's default branch, or main or master)")
	return cmd
}

func (a *app) codeCommitMsgCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "commit-msg",
		Short:   "Write a commit message for the staged change",
		Example: "  git commit -e -F <(mesh code commit-msg)",
		Args:    takes(0, 0),
		RunE: a.codeAction(func(ctx context.Context, _ []string) error {
			out, err := a.engine.Code.CommitMessage(ctx, a.caller)
			if err != nil {
				return err
			}
			return a.printWrittenUp(out, out.Subject+"\n\n"+out.Body)
		}),
	}
}

// printWrittenUp warns last, where it is seen.
func (a *app) printWrittenUp(out codemap.WriteUpReply, text string) error {
	const shown = 20
	err := a.print(out, func() { a.printf("%s\n", strings.TrimSpace(text)) })
	a.warn(out.Notes)
	for _, leak := range out.Secrets[:min(len(out.Secrets), shown)] {
		if leak.Commit == "" {
			a.say("warning: %s:%d adds a secret (%s): if it is real, take it out before you publish this", guard.OneLine(leak.File), leak.Line, leak.Kind)
		} else {
			a.say("warning: %s:%d had a secret (%s) in %.7s, which a push would publish: rewrite that commit, or revoke the secret",
				guard.OneLine(leak.File), leak.Line, leak.Kind, leak.Commit)
		}
	}
	if more := len(out.Secrets) - shown; more > 0 {
		a.say("warning: and %d more, which --json lists", more)
	}
	return err
}
