package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"mesh/engine/guard"
	"mesh/engine/network"
	"mesh/engine/ops/agents"
)

func (a *app) agentsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "agents",
		Short: "Find, approve and group the agents on this machine",
		Example: `  mesh agents scan ~/code --depth 2
  mesh agents list --capability sql
  mesh agents show backend
  mesh agents allow shop tools
  mesh agents deny shop tools
  mesh agents skip ~/code/old
  mesh agents unskip ~/code/old
  mesh agents remove backend`,
		Args: noArgs,
		RunE: a.action(func(ctx context.Context, _ []string) error {
			return a.listAgents(ctx, agents.PeersRequest{})
		}),
	}
	cmd.AddCommand(
		a.scanCommand(),
		a.addAgentCommand(),
		a.listAgentsCommand(),
		a.showAgentCommand(),
		a.removeAgentCommand(),
		a.topologyCommand(),
		a.skipCommand("skip", "Have scans pass a folder over", true),
		a.skipCommand("unskip", "Have scans offer a folder again", false),
		a.accessCommand("allow", "Let one group reach another, one way", true),
		a.accessCommand("deny", "Take an allow back", false),
	)
	return cmd
}

func (a *app) removeAgentCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "remove NAME",
		Short: "Take an agent out of the network, with its mail",
		Args:  exactArgs(1),
		RunE:  a.action(a.removeAgent),
	}
	cmd.Flags().BoolVarP(&a.yes, "yes", "y", false, "do not ask, even if it has mail that is not settled")
	return cmd
}

func (a *app) removeAgent(ctx context.Context, args []string) error {
	if strings.TrimSpace(args[0]) == "" {
		return errors.New("the name is empty: give one that `mesh agents list` shows")
	}
	out, err := a.engine.Agents.Remove(ctx, a.caller, args[0], func(agent agents.Detail) error {
		if agent.OpenMail == 0 {
			return nil
		}
		a.say("%s has %s that it has not settled.", agent.Name, english.Plural(agent.OpenMail, "message", ""))
		return a.mustConfirmRisky("Remove it, and erase its mail?")
	})
	if err != nil {
		return err
	}
	return a.print(out, func() {
		a.printf("Removed %s\n", out.Name)
		a.warn(out.Notes)
		a.say("Its files and memories stay. A scan offers its folder again, unless you run `mesh agents skip` on that.")
	})
}

func (a *app) skipCommand(name, short string, skipped bool) *cobra.Command {
	return &cobra.Command{
		Use:   name + " PATH",
		Short: short,
		Args:  exactArgs(1),
		RunE: a.action(func(_ context.Context, args []string) error {
			out, err := a.engine.Agents.SetSkipped(a.caller, agents.Skip{Path: args[0], Skipped: skipped})
			if err != nil {
				return err
			}
			verb := "offer"
			if skipped {
				verb = "pass over"
			}
			return a.print(out, func() { a.printf("Scans %s %s\n", verb, guard.OneLine(out.Path)) })
		}),
	}
}

func (a *app) accessCommand(name, short string, allowed bool) *cobra.Command {
	return &cobra.Command{
		Use:   name + " FROM TO",
		Short: short,
		Args:  exactArgs(2),
		RunE: a.action(func(_ context.Context, args []string) error {
			rule := network.Rule{From: args[0], To: args[1]}
			out, err := a.engine.Agents.SetAccess(a.caller, agents.Access{Rule: rule, Allowed: allowed})
			if err != nil {
				return err
			}
			verb := "may not"
			if allowed {
				verb = "may"
			}
			return a.print(out, func() { a.printf("The group %s %s reach the group %s\n", out.From, verb, out.To) })
		}),
	}
}
