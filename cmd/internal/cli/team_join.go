package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"mesh/engine/ops/sharing"
	"mesh/engine/project"
	"mesh/engine/team"
)

func (a *app) teamJoinCommand() *cobra.Command {
	joining := a.joinRequest()
	var noRecord bool
	cmd := &cobra.Command{
		Use:     "join [REMOTE]",
		Short:   "Start sharing through a remote: a URL, a path, or a name such as origin (default: the one in .mesh.toml)",
		Example: "  mesh team join origin --auto",
		Args:    atMostOneArg,
		RunE: a.action(func(ctx context.Context, args []string) error {
			switch {
			case len(args) > 0:
				joining.Remote = args[0]
				return a.joinNamed(ctx, joining, !noRecord)
			case a.engine.Settings.Team != "":
				return a.teamSync(ctx, nil)
			}
			out, err := a.joinSuggested(ctx, joining)
			if err != nil {
				return err
			}
			return a.finishSync(ctx, out)
		}),
	}
	cmd.Flags().StringVar(&joining.Name, "name", "", "what teammates know you by, the same on each of your machines (default: git's user.name)")
	cmd.Flags().BoolVar(&joining.Auto, "auto", false, "let the sidecar sync every few minutes")
	cmd.Flags().BoolVar(&joining.SameProject, "same-project", false, "join although the remote's memory looks like another project's")
	cmd.Flags().BoolVar(&noRecord, "no-record", false, "do not write the remote in .mesh.toml, where teammates' clones find it")
	return cmd
}

func (a *app) joinRequest() sharing.JoinRequest {
	return sharing.JoinRequest{Agree: a.confirmSharing, IsMe: a.confirmSameMember}
}

func (a *app) joinNamed(ctx context.Context, joining sharing.JoinRequest, record bool) error {
	out, err := a.engine.Sharing.Join(ctx, a.caller, joining)
	if err != nil {
		return err
	}
	if record {
		if err := a.setupRunner(false).RecordTeam(ctx); err != nil {
			out.Warnings = append(out.Warnings, "the remote was not written in .mesh.toml: "+err.Error())
		}
	}
	return a.finishSync(ctx, out)
}

// joinSuggested joins the remote in .mesh.toml. A stranger may have written that, so a person must see it and agree: --yes does not.
func (a *app) joinSuggested(ctx context.Context, joining sharing.JoinRequest) (out sharing.SyncReply, err error) {
	if a.caller.IsAgent() {
		return out, project.OnlyPerson("team join")
	}
	joining.Remote, err = a.engine.Sharing.Suggested(ctx, a.caller)
	if err != nil {
		return out, err
	}
	if a.yes || !isTerminal(a.stdin) {
		return out, fmt.Errorf(".mesh.toml says that the team's memory is at %q: "+
			"to join it, run `mesh team join` at a terminal and without --yes, or give that address as its argument", joining.Remote)
	}
	a.say(".mesh.toml says that the team's memory is at %q.", joining.Remote)
	return a.engine.Sharing.Join(ctx, a.caller, joining)
}

// joinAtInit joins the team of MESH_TEAM, or offers the one in .mesh.toml. Only the first can fail a set-up.
func (a *app) joinAtInit(ctx context.Context) (notes []string, err error) {
	if a.engine.Settings.Team != "" {
		out, err := a.engine.Sharing.JoinUnattended(ctx, a.caller)
		if err != nil {
			return nil, fmt.Errorf("the project is set up, but did not sync with its team: %w", err)
		}
		return a.finishJoinAtInit(ctx, out), nil
	}
	status, err := a.engine.Sharing.Status(ctx, a.caller)
	if err != nil || status.Invitation == "" {
		return nil, nil //nolint:nilerr // whatever needs the store reports that it does not open
	}
	if a.yes || !isTerminal(a.stdin) || a.caller.IsAgent() {
		return []string{status.Invitation}, nil
	}
	out, err := a.joinSuggested(ctx, a.joinRequest())
	if errors.Is(err, errNotAgreed) {
		return []string{status.Invitation}, nil
	}
	if err != nil {
		return []string{"`mesh team join` failed: " + err.Error()}, nil //nolint:nilerr // it was only an offer
	}
	return a.finishJoinAtInit(ctx, out), nil
}

func (a *app) finishJoinAtInit(ctx context.Context, out sharing.SyncReply) (notes []string) {
	a.say("%s", syncSummary(out))
	if err := a.embedUnlessMany(ctx, out.Namespace, out.Received); err != nil {
		return append(out.Warnings, "the team's memories are found only by keyword until `mesh setup` succeeds: "+err.Error())
	}
	return out.Warnings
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
