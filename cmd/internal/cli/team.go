package cli

import (
	"context"
	"errors"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"mesh/engine/ops/sharing"
	"mesh/engine/team"
)

func (a *app) teamCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "team",
		Short: "Share this namespace with teammates or your other machines, through a git remote",
		Example: `  mesh team join origin
  mesh team sync
  mesh team purge 3f9a61c2`,
	}
	cmd.PersistentFlags().BoolVarP(&a.yes, "yes", "y", false, "do not ask")
	cmd.AddCommand(a.teamJoinCommand(),
		&cobra.Command{Use: "sync", Short: "Take in the team's changes, and send yours", Args: takes(0, 0),
			RunE: a.action(func(ctx context.Context, _ []string) error {
				return a.printSynced(ctx)(a.engine.Sharing.Sync(ctx, a.caller))
			})},
		&cobra.Command{Use: "status", Short: "Tell where this namespace is shared", Args: takes(0, 0), RunE: a.action(a.teamStatus)},
		&cobra.Command{Use: "purge ID", Short: "Erase a memory or task everywhere, the remote's log included", Args: takes(1, 1), RunE: a.action(a.teamPurge)},
		&cobra.Command{Use: "leave", Short: "Stop sharing; what is here stays", Args: takes(0, 0), RunE: a.action(a.teamLeave)})
	return cmd
}

func (a *app) teamJoinCommand() *cobra.Command {
	joining := sharing.JoinRequest{Agree: a.agreeToShare, IsMe: a.claimMember}
	cmd := &cobra.Command{
		Use:     "join REMOTE",
		Short:   "Start sharing through a remote: a URL, a path, or a name such as origin",
		Example: "  mesh team join origin --auto",
		Args:    takes(1, 1),
		RunE: a.action(func(ctx context.Context, args []string) error {
			joining.Remote = args[0]
			return a.printSynced(ctx)(a.engine.Sharing.Join(ctx, a.caller, joining))
		}),
	}
	cmd.Flags().StringVar(&joining.Name, "name", "", "what teammates know you by, the same on each of your machines (default: git's user.name)")
	cmd.Flags().BoolVar(&joining.Auto, "auto", false, "let the sidecar sync every few minutes")
	cmd.Flags().BoolVar(&joining.SameProject, "same-project", false, "join although the remote's memory looks like another project's")
	return cmd
}

func (a *app) agreeToShare(offer team.Offer) error {
	a.say("Whoever can read %s will be able to read\n  %s, %s and the subjects and files of %s once pushed,\nand all that is stored here from now on. "+
		"What is private or in quarantine (%d now) never leaves.", offer.Remote, english.Plural(offer.Memories, "memory", ""),
		english.Plural(offer.Tasks, "task", ""), english.Plural(offer.Commits, "commit", ""), offer.Withheld)
	a.say("You will appear as user@%[1]s, and your agents as codex@%[1]s and so on; --name changes that.", offer.Member)
	return a.mustInsist("Share them?")
}

func (a *app) claimMember(member string) error {
	a.say("The team has a member named %s already, whose work will count as yours.", member)
	if !a.insist("Is that you, on another machine?") {
		return errors.New("that name is taken: join with another --name")
	}
	return nil
}

// printSynced also embeds what has arrived, since vectors do not travel.
func (a *app) printSynced(ctx context.Context) func(sharing.SyncReply, error) error {
	return func(out sharing.SyncReply, err error) error {
		if err != nil {
			return err
		}
		err = a.print(out, func() {
			a.printf("%s: received %s and sent %d\n", out.Namespace, english.Plural(out.Received, "event", ""), out.Sent)
			a.warn(out.Warnings)
		})
		const promptly = 2000 // more are left to the sidecar
		if err != nil || out.Received == 0 {
			return err
		}
		if out.Received > promptly {
			a.say("They are found by keyword now. `mesh watch` or `mesh setup` adds search by meaning.")
			return nil
		}
		return a.engine.Memories.FillVectors(ctx, out.Namespace, nil)
	}
}

func (a *app) teamStatus(ctx context.Context, _ []string) error {
	out, err := a.engine.Sharing.Status(ctx, a.caller)
	if err != nil {
		return err
	}
	return a.print(out, func() {
		if !out.Joined {
			a.printf("%s is not shared; `mesh team join REMOTE` shares it.\n", out.Namespace)
			return
		}
		synced := "never"
		if out.SyncedAt != 0 {
			synced = humanize.Time(out.SyncedAt.Local())
		}
		if out.Auto {
			synced += "; the sidecar syncs on a timer"
		}
		rows := [][]string{{"Namespace", out.Namespace}, {"Remote", out.Remote}, {"Member", out.Member}, {"Replica", out.Replica}, {"Last sync", synced},
			{"Changed since", english.Plural(out.Changed, "memory or task", "memories and tasks")}}
		if out.Damaged > 0 {
			rows = append(rows, []string{"Skipped", english.Plural(out.Damaged, "damaged batch", "")})
		}
		a.table(a.stdout, rows, labelled)
		for _, withdrawn := range out.Withdrawn {
			a.printf("%s\n", withdrawn.Notice())
		}
	})
}

func (a *app) teamPurge(ctx context.Context, args []string) error {
	if err := a.mustInsist("Erase it on every machine, and rewrite Mesh's refs on the remote?"); err != nil {
		return err
	}
	out, err := a.engine.Sharing.Purge(ctx, a.caller, args[0])
	out.Warnings = append(out.Warnings, "the server keeps unreachable objects until it collects them, and teammates theirs until they sync; change any secret that leaked")
	return a.printSynced(ctx)(out, err)
}

func (a *app) teamLeave(ctx context.Context, _ []string) error {
	out, err := a.engine.Sharing.Leave(ctx, a.caller)
	if err != nil {
		return err
	}
	return a.print(out, func() { a.printf("%s is no longer shared. What it sent stays with the team.\n", out.Namespace) })
}
