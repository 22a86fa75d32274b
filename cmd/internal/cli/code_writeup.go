package cli

import (
	"context"
	"fmt"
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
		Args:    noArgs,
		RunE: a.codeAction(func(ctx context.Context, _ []string) error {
			out, err := a.engine.Code.PullRequest(ctx, a.caller, base)
			if err != nil {
				return err
			}
			if !a.json {
				a.say("title: %s", out.Subject)
			}
			return a.printWriteUp(out, out.Body)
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
		Args:    noArgs,
		RunE: a.codeAction(func(ctx context.Context, _ []string) error {
			out, err := a.engine.Code.CommitMessage(ctx, a.caller)
			if err != nil {
				return err
			}
			return a.printWriteUp(out, out.Subject+"\n\n"+out.Body)
		}),
	}
}

// printWriteUp prints the text first, so that the warnings stay in view below it.
func (a *app) printWriteUp(out codemap.WriteUpReply, text string) error {
	if err := a.print(out, func() { a.printf("%s\n", strings.TrimSpace(text)) }); err != nil {
		return err
	}
	a.warn(out.Notes)

	const maxShown = 20
	for _, leak := range out.Secrets[:min(len(out.Secrets), maxShown)] {
		at := fmt.Sprintf("%s:%d", guard.OneLine(leak.File), leak.Line)
		if leak.Commit == "" {
			a.say("warning: %s adds a secret (%s): if it is real, take it out before you publish this", at, leak.Kind)
		} else {
			a.say("warning: %s had a secret (%s) in %.7s, which a push would publish: rewrite that commit, or revoke the secret",
				at, leak.Kind, leak.Commit)
		}
	}
	if more := len(out.Secrets) - maxShown; more > 0 {
		a.say("warning: and %d more, which --json lists", more)
	}
	return nil
}
