package cli

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"mesh/cmd/internal/words"
	"mesh/engine/guard"
	"mesh/engine/network"
	"mesh/engine/ops/agents"
)

const noAgents = "There is no agent yet: run `mesh init` in a project, or `mesh agents scan FOLDER`."

func (a *app) agentsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "agents", Short: "Find, approve and group the agents on this machine",
		Example: `  mesh agents scan ~/code --depth 2
  mesh agents list --capability sql
  mesh agents show backend
  mesh agents allow shop tools
  mesh agents deny shop tools
  mesh agents skip ~/code/old
  mesh agents unskip ~/code/old
  mesh agents remove backend`, Args: takes(0, 0),
		RunE: a.action(func(ctx context.Context, _ []string) error { return a.listAgents(ctx, agents.PeersRequest{}) })}
	var query agents.PeersRequest
	list := &cobra.Command{Use: "list", Short: "List the agents, their health and their live sessions", Args: takes(0, 0),
		RunE: a.action(func(ctx context.Context, _ []string) error { return a.listAgents(ctx, query) })}
	list.Flags().StringVar(&query.Runtime, "runtime", "", "only those that this host works for")
	list.Flags().StringVar(&query.Capability, "capability", "", "only those that have this one")
	remove := &cobra.Command{Use: "remove NAME", Short: "Take an agent out of the network, with its mail", Args: takes(1, 1), RunE: a.action(a.removeAgent)}
	remove.Flags().BoolVarP(&a.yes, "yes", "y", false, "do not ask, even if it has mail that is not settled")
	cmd.AddCommand(a.scanCommand(), a.addAgentCommand(), list, remove, a.topologyCommand(),
		&cobra.Command{Use: "show [NAME]", Short: "Show an agent, or that of this folder", Args: takes(0, 1), RunE: a.action(a.showAgent)},
		&cobra.Command{Use: "skip PATH", Short: "Have scans pass a folder over", Args: takes(1, 1), RunE: a.action(a.skipFolder(true))},
		&cobra.Command{Use: "unskip PATH", Short: "Have scans offer a folder again", Args: takes(1, 1), RunE: a.action(a.skipFolder(false))},
		&cobra.Command{Use: "allow FROM TO", Short: "Let one group reach another, one way", Args: takes(2, 2), RunE: a.action(a.setAccess(true))},
		&cobra.Command{Use: "deny FROM TO", Short: "Take an allow back", Args: takes(2, 2), RunE: a.action(a.setAccess(false))})
	return cmd
}

func (a *app) listAgents(ctx context.Context, query agents.PeersRequest) error {
	out, err := a.engine.Agents.List(ctx, a.caller, query)
	if err != nil {
		return err
	}
	return a.print(out, func() {
		switch {
		case len(out.Agents) == 0 && query == agents.PeersRequest{}:
			a.say(noAgents)
		case len(out.Agents) == 0:
			a.say("No agent matches.")
		default:
			a.table(a.stdout, append([][]string{{"NAME", "GROUP", "RUNTIME", "HEALTH", "SESSIONS", "DESCRIPTION"}}, rowsOf(out.Agents, func(p agents.Peer) []string {
				return []string{p.Name, p.Group, cmp.Or(p.Runtime, "-"), string(words.Health(p.Health, p.Unseen)), strconv.Itoa(len(p.Sessions) + p.MoreSessions), gist(p.Description)}
			})...), headed(stateIn(3)))
			a.printSessions(out.Agents)
			a.say("%s", words.HealthCounts(out.Agents))
		}
	})
}

func (a *app) printSessions(agents []agents.Peer) {
	var rows [][]string
	for _, p := range agents {
		rows = append(rows, rowsOf(p.Sessions, func(s network.Session) []string { return []string{p.Name, sessionLine(s)} })...)
	}
	if len(rows) > 0 {
		a.printf("\n")
		a.table(a.stdout, rows, nil)
	}
}

// gist is as much of a description as fits at the end of a row.
func gist(description string) string {
	const width = 60
	if runes := []rune(description); len(runes) > width {
		return string(runes[:width-1]) + "…"
	}
	return cmp.Or(description, "-")
}

func (a *app) showAgent(ctx context.Context, args []string) error {
	out, err := a.engine.Agents.Show(ctx, a.caller, strings.Join(args, ""))
	if err != nil {
		return err
	}
	return a.print(out, func() {
		seen := "no session yet"
		if out.SeenAt != 0 {
			seen = "seen " + humanize.Time(out.SeenAt.Local())
		}
		fields := [][]string{
			{"Name", out.Name}, {"Id", out.ID}, {"Group", out.Group}, {"Folder", out.Root}, {"Namespace", out.Namespace},
			{"Description", out.Description}, {"Runtime", out.Runtime}, {"Capabilities", strings.Join(out.Capabilities, ", ")},
			{"Response mode", string(out.ResponseMode)}, {"Health", string(words.Health(out.Health, out.SeenAt == 0)) + ", " + seen},
			{"Reaches", cmp.Or(strings.Join(out.Reaches, ", "), "no other agent")}, {"Open mail", strconv.Itoa(out.OpenMail)}, {"Problem", out.Problem},
		}
		a.printFields(append(fields, rowsOf(out.Sessions, func(s network.Session) []string { return []string{"Session", sessionLine(s)} })...))
		if out.Persona != "" {
			a.printf("\nThe persona that was approved:\n%s\n", quoted(out.Persona))
		}
		if offer := out.Pending; offer != nil {
			a.printf("\nNote: %s.\n", personaState(offer))
			if offer.Text != "" {
				a.printf("The manifest has:\n%s\nTo approve exactly this, run in its folder: mesh agents add --approve-persona %s\n", quoted(offer.Text), offer.Digest)
			}
		}
	})
}

func sessionLine(s network.Session) string {
	line := []string{s.Host, " ", cmp.Or(s.Name, s.ID), ", ", string(s.Health)}
	for _, part := range [][2]string{{" in ", s.Worktree}, {" on ", s.Branch}, {", for ", s.Task}, {": ", s.Summary}} {
		if part[1] != "" {
			line = append(line, part[:]...)
		}
	}
	return guard.OneLine(strings.Join(line, ""))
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
		return a.mustInsist("Remove it, and erase its mail?")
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

func (a *app) skipFolder(skipped bool) func(context.Context, []string) error {
	return func(_ context.Context, args []string) error {
		out, err := a.engine.Agents.SetSkipped(a.caller, agents.Skip{Path: args[0], Skipped: skipped})
		if err != nil {
			return err
		}
		return a.print(out, func() {
			a.printf("Scans %s %s\n", map[bool]string{true: "pass over", false: "offer"}[skipped], guard.OneLine(out.Path))
		})
	}
}

func (a *app) setAccess(allowed bool) func(context.Context, []string) error {
	return func(_ context.Context, args []string) error {
		out, err := a.engine.Agents.SetAccess(a.caller, agents.Access{Rule: network.Rule{From: args[0], To: args[1]}, Allowed: allowed})
		if err != nil {
			return err
		}
		return a.print(out, func() {
			a.printf("The group %s %s reach the group %s\n", out.From, map[bool]string{true: "may", false: "may not"}[allowed], out.To)
		})
	}
}
