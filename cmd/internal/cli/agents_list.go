package cli

import (
	"cmp"
	"context"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"mesh/cmd/internal/words"
	"mesh/engine/guard"
	"mesh/engine/network"
	"mesh/engine/ops/agents"
)

const noAgents = "There is no agent yet: run `mesh init` in a project, or `mesh agents scan FOLDER`."

func (a *app) listAgentsCommand() *cobra.Command {
	var query agents.PeersRequest
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the agents, their health and their live sessions",
		Args:  noArgs,
		RunE: a.action(func(ctx context.Context, _ []string) error {
			return a.listAgents(ctx, query)
		}),
	}
	cmd.Flags().StringVar(&query.Runtime, "runtime", "", "only those that this host works for")
	cmd.Flags().StringVar(&query.Capability, "capability", "", "only those that have this one")
	return cmd
}

func (a *app) listAgents(ctx context.Context, query agents.PeersRequest) error {
	out, err := a.engine.Agents.List(ctx, a.caller, query)
	if err != nil {
		return err
	}
	return a.print(out, func() {
		switch {
		case len(out.Agents) > 0:
			a.printAgents(out.Agents)
			a.printSessions(out.Agents)
			a.say("%s", words.HealthCounts(out.Agents))
		case query == agents.PeersRequest{}:
			a.say(noAgents)
		default:
			a.say("No agent matches.")
		}
	})
}

func (a *app) printAgents(peers []agents.Peer) {
	const healthColumn = 3
	rows := [][]string{{"NAME", "GROUP", "RUNTIME", "HEALTH", "SESSIONS", "DESCRIPTION"}}
	for _, peer := range peers {
		rows = append(rows, []string{
			peer.Name,
			peer.Group,
			cmp.Or(peer.Runtime, "-"),
			string(words.Health(peer.Health, peer.Unseen)),
			strconv.Itoa(len(peer.Sessions) + peer.MoreSessions),
			shortDescription(peer.Description),
		})
	}
	a.table(a.stdout, rows, withHeader(colourStates(healthColumn)))
}

func (a *app) printSessions(peers []agents.Peer) {
	var rows [][]string
	for _, peer := range peers {
		for _, session := range peer.Sessions {
			rows = append(rows, []string{peer.Name, sessionLine(session)})
		}
	}
	if len(rows) > 0 {
		a.printf("\n")
		a.table(a.stdout, rows, nil)
	}
}

// shortDescription is as much of a description as fits at the end of a row.
func shortDescription(description string) string {
	const width = 60
	if runes := []rune(description); len(runes) > width {
		return string(runes[:width-1]) + "…"
	}
	return cmp.Or(description, "-")
}

func sessionLine(s network.Session) string {
	line := fmt.Sprintf("%s %s, %s", s.Host, cmp.Or(s.Name, s.ID), s.Health)
	line += prefixedList(" in ", s.Worktree)
	line += prefixedList(" on ", s.Branch)
	line += prefixedList(", for ", s.Task)
	line += prefixedList(": ", s.Summary)
	return guard.OneLine(line)
}
