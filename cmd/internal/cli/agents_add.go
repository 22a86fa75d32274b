package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"mesh/cmd/internal/setup"
	"mesh/engine/guard"
	"mesh/engine/ops/agents"
)

func (a *app) addAgentCommand() *cobra.Command {
	var approval agents.Approval
	var name, description, runtime, mode, persona string
	var capabilities []string
	cmd := &cobra.Command{
		Use:   "add [PATH]",
		Short: "Make a folder an agent, or change the one that it is",
		Long: "Make a folder an agent, and write its [agent] table in .mesh.toml.\n" +
			"Of a folder that is one already, the flags change what they name. Without any, the table is read again.",
		Example: "  mesh agents add --name backend --group shop --capabilities api,sql",
		Args:    atMostOneArg,
	}
	cmd.RunE = a.action(func(ctx context.Context, args []string) error {
		approval.Path = optionalArg(args)
		approval.Edits = agents.Edits{
			Name:         ifGiven(cmd, "name", name),
			Description:  ifGiven(cmd, "description", description),
			Runtime:      ifGiven(cmd, "runtime", runtime),
			Capabilities: ifGiven(cmd, "capabilities", capabilities),
			ResponseMode: ifGiven(cmd, "response-mode", mode),
			Persona:      ifGiven(cmd, "persona", persona),
		}
		out, err := a.approveAgent(ctx, approval)
		if err != nil {
			return err
		}
		return a.print(out, func() { a.printRegistered(out) })
	})
	flags := cmd.Flags()
	flags.StringVar(&name, "name", "", "the name that mail is sent to (default: the manifest's, or the folder's)")
	flags.StringVar(&approval.Group, "group", "", "the group, within which mail flows")
	flags.StringVar(&description, "description", "", "what it works on, for other agents to read")
	flags.StringVar(&runtime, "runtime", "", "the host that usually works there")
	flags.StringSliceVar(&capabilities, "capabilities", nil, "words that other agents can find it by")
	flags.StringVar(&mode, "response-mode", "", "which mail may interrupt it: always, engaged, direct-only, mention-only or silent")
	flags.StringVar(&persona, "persona", "", "write and approve this text for its brief; empty removes it")
	flags.StringVar(&approval.PersonaDigest, "approve-persona", "", "approve the manifest's persona by the `digest` that \"mesh agents show\" prints under it")
	flags.BoolVar(&approval.Stealth, "stealth", false, "write nothing in the folder")
	flags.BoolVarP(&a.yes, "yes", "y", false, "ask nothing, and so approve no persona")
	cmd.MarkFlagsMutuallyExclusive("persona", "approve-persona")
	return cmd
}

// approveAgent registers an agent, and then asks about a persona that waits for approval.
func (a *app) approveAgent(ctx context.Context, approval agents.Approval) (agents.Approved, error) {
	agent, err := a.registerAgent(ctx, approval)
	if err != nil {
		return agent, err
	}
	if !a.confirmPersona(agent.Name, agent.Pending) {
		return agent, nil
	}

	approval = agents.Approval{Path: approval.Path, PersonaDigest: agent.Pending.Digest}
	withPersona, err := a.engine.Agents.Approve(ctx, a.caller, approval, setup.ManifestWriter(a.engine, a.getenv))
	if err != nil {
		return withPersona, err
	}
	withPersona.New = agent.New
	return withPersona, nil
}

// registerAgent prints the engine's notes even after a failure, which they may explain.
func (a *app) registerAgent(ctx context.Context, approval agents.Approval) (agents.Approved, error) {
	agent, err := a.engine.Agents.Approve(ctx, a.caller, approval, setup.ManifestWriter(a.engine, a.getenv))
	for _, note := range agent.Notes {
		a.note(guard.OneLine(note))
	}
	return agent, err
}

// confirmPersona shows a persona to a person at a terminal, and asks. The flag --yes never approves one.
func (a *app) confirmPersona(name string, offer *agents.PersonaOffer) bool {
	if offer == nil || offer.Text == "" {
		return false
	}
	if a.yes || a.caller.IsAgent() || !isTerminal(a.stdin) {
		return false
	}
	a.say("The manifest of %s has this persona, which its sessions would take as instructions:\n%s", name, blockquote(offer.Text))
	return a.confirmRisky("Approve exactly this text?")
}

// blockquote marks every line of a stranger's text, so that none can pass for Mesh's own.
func blockquote(text string) string { return "  | " + strings.ReplaceAll(text, "\n", "\n  | ") }

// printRegistered tells what an agent is called, and what is left for the person to do.
func (a *app) printRegistered(agent agents.Approved) {
	if agent.Alone && agent.HasDefaultGroup() {
		a.printf("Sessions here get mail as %s. To let them mail another project, run `mesh agents add --group NAME` in both.\n", agent.Name)
	} else {
		a.printf("The agent %s is in the group %s.\n", agent.Name, agent.Group)
	}
	if agent.Pending != nil {
		a.sayPending(agent.Name, agent.Pending)
	}
}

func (a *app) sayPending(name string, offer *agents.PersonaOffer) {
	a.note(name + ": " + personaState(offer) + "; see `mesh agents show " + name + "`")
}

func personaState(offer *agents.PersonaOffer) string {
	switch {
	case offer.Text == "":
		return "the approved persona is no longer in its manifest, so the brief has none"
	case offer.Changed:
		return "its persona has changed since it was approved, so the brief has none"
	}
	return "its persona is not approved, so the brief has none"
}
