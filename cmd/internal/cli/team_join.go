package cli

import (
	"context"
	"errors"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"mesh/engine/ops/sharing"
	"mesh/engine/team"
)

func (a *app) teamJoinCommand() *cobra.Command {
	joining := sharing.JoinRequest{Agree: a.confirmSharing, IsMe: a.confirmSameMember}
	cmd := &cobra.Command{
		Use:     "join REMOTE",
		Short:   "Start sharing through a remote: a URL, a path, or a name such as origin",
		Example: "  mesh team join origin --auto",
		Args:    exactArgs(1),
		RunE: a.action(func(ctx context.Context, args []string) error {
			joining.Remote = args[0]
			out, err := a.engine.Sharing.Join(ctx, a.caller, joining)
			if err != nil {
				return err
			}
			return a.finishSync(ctx, out)
		}),
	}
	cmd.Flags().StringVar(&joining.Name, "name", "", "what teammates know you by, the same on each of your machines (default: git's user.name)")
	cmd.Flags().BoolVar(&joining.Auto, "auto", false, "let the sidecar sync every few minutes")
	cmd.Flags().BoolVar(&joining.SameProject, "same-project", false, "join although the remote's memory looks like another project's")
	return cmd
}

func (a *app) confirmSharing(offer team.Offer) error {
	a.say("Whoever can read %s will be able to read", offer.Remote)
	a.say("  %s, %s and the subjects and files of %s once pushed,",
		english.Plural(offer.Memories, "memory", ""), english.Plural(offer.Tasks, "task", ""), english.Plural(offer.Commits, "commit", ""))
	a.say("and all that is stored here from now on. What is private or in quarantine (%d now) never leaves.", offer.Withheld)
	a.say("You will appear as user@%[1]s, and your agents as codex@%[1]s and so on; --name changes that.", offer.Member)
	return a.mustConfirmRisky("Share them?")
}

func (a *app) confirmSameMember(member string) error {
	a.say("The team has a member named %s already, whose work will count as yours.", member)
	if !a.confirmRisky("Is that you, on another machine?") {
		return errors.New("that name is taken: join with another --name")
	}
	return nil
}
