package cli

import (
	"context"
	"fmt"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"mesh/engine/ops/sharing"
)

func (a *app) teamCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "team",
		Short: "Share this namespace with teammates or your other machines, through a git remote",
		Example: `  mesh team join origin
  mesh team sync
  mesh team review
  mesh team purge 3f9a61c2`,
	}
	cmd.PersistentFlags().BoolVarP(&a.yes, "yes", "y", false, "do not ask")
	sync := &cobra.Command{
		Use:   "sync",
		Short: "Take in the team's changes, and send yours; with MESH_TEAM, join first",
		Args:  noArgs,
		RunE:  a.action(a.teamSync),
	}
	status := &cobra.Command{
		Use:   "status",
		Short: "Tell where this namespace is shared, and when each member last synced",
		Args:  noArgs,
		RunE:  a.action(a.teamStatus),
	}
	purge := &cobra.Command{
		Use:   "purge ID",
		Short: "Erase a memory or task everywhere, the remote's log included",
		Args:  exactArgs(1),
		RunE:  a.action(a.teamPurge),
	}
	leave := &cobra.Command{
		Use:   "leave",
		Short: "Stop sharing; what is here stays",
		Args:  noArgs,
		RunE:  a.action(a.teamLeave),
	}
	cmd.AddCommand(a.teamJoinCommand(), sync, status, a.teamReviewCommand(), a.teamApproveCommand(), a.teamDeclineCommand(),
		a.teamHoldCommand(), purge, leave)
	return cmd
}

func (a *app) teamSync(ctx context.Context, _ []string) error {
	sync := a.engine.Sharing.Sync
	if a.engine.Settings.Team != "" {
		sync = a.engine.Sharing.JoinUnattended
	}
	out, err := sync(ctx, a.caller)
	if err != nil {
		return err
	}
	return a.finishSync(ctx, out)
}

// sendIfUnattended ends a command that has changed something. The change itself stands, so a failure is only a warning.
func (a *app) sendIfUnattended(ctx context.Context) {
	if !a.engine.Projects.HasWritten() {
		return
	}
	a.engine.Keys.Ask = nil // a store that the command did not open is not worth a question
	if err := a.engine.Sharing.SendIfUnattended(ctx, a.caller); err != nil {
		a.warn([]string{err.Error()})
	}
}

// finishSync prints what a sync did. It then embeds what has arrived, since vectors are not shared.
func (a *app) finishSync(ctx context.Context, out sharing.SyncReply) error {
	err := a.print(out, func() {
		a.printf("%s\n", syncSummary(out))
		a.warn(out.Warnings)
		if out.Waiting > 0 {
			a.say("Not sent without a person's yes: %s. See `mesh team review`.", countMemoriesOrTasks(out.Waiting))
		}
	})
	if err != nil {
		return err
	}

	if out.Received == 0 {
		return nil
	}
	return a.embedUnlessMany(ctx, out.Namespace, out.Received)
}

func syncSummary(out sharing.SyncReply) string {
	return fmt.Sprintf("%s: received %s and sent %d", out.Namespace, english.Plural(out.Received, "event", ""), out.Sent)
}

func (a *app) teamPurge(ctx context.Context, args []string) error {
	if err := a.mustConfirmRisky("Erase it on every machine, and rewrite Mesh's refs on the remote?"); err != nil {
		return err
	}
	out, err := a.engine.Sharing.Purge(ctx, a.caller, args[0])
	if err != nil {
		return err
	}
	out.Warnings = append(out.Warnings,
		"the server keeps unreachable objects until it collects them, and teammates theirs until they sync; change any secret that leaked")
	return a.finishSync(ctx, out)
}

func (a *app) teamLeave(ctx context.Context, _ []string) error {
	out, err := a.engine.Sharing.Leave(ctx, a.caller)
	if err != nil {
		return err
	}
	return a.print(out, func() {
		a.printf("%s is no longer shared. What it sent stays with the team.\n", out.Namespace)
	})
}
