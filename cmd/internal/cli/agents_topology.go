package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"mesh/cmd/internal/words"
	"mesh/engine/guard"
	"mesh/engine/network"
	"mesh/engine/ops/agents"
)

func (a *app) topologyCommand() *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use:     "topology",
		Short:   "Draw the whole network: groups, agents, sessions and rules",
		Example: "  mesh agents topology --format dot | dot -Tsvg > network.svg",
		Args:    noArgs,
		RunE: a.action(func(context.Context, []string) error {
			if !slices.Contains([]string{"text", "json", "dot"}, format) {
				return fmt.Errorf("--format is %.40q: give text, json or dot", format)
			}
			topology, err := a.engine.Agents.Topology(a.caller)
			if err != nil {
				return err
			}
			switch {
			case a.json || format == "json":
				return a.printJSON(topology)
			case format == "dot":
				a.drawDOT(topology)
			default:
				a.drawText(topology)
			}
			return nil
		}),
	}
	cmd.Flags().StringVar(&format, "format", "text", "text, json or dot")
	return cmd
}

func (a *app) drawText(t agents.Topology) {
	if len(t.Groups) == 0 {
		a.say(noAgents)
		return
	}
	var all []agents.Peer
	for _, group := range t.Groups {
		a.printf("%s\n", group.Name)
		for i, agent := range group.Agents {
			all = append(all, agent.Peer)
			branch := "├─"
			stem := "│ "
			if i == len(group.Agents)-1 {
				branch = "└─"
				stem = "  "
			}
			a.printf("%s %s (%s)  %s\n", branch, agent.Name, runtimeAndHealth(agent), guard.OneLine(agent.Root))
			for _, s := range agent.Sessions {
				a.printf("%s   %s\n", stem, sessionLine(s))
			}
		}
	}
	a.printf("\n")
	for _, rule := range t.Rules {
		a.printf("%s -> %s\n", rule.From, rule.To)
	}
	for _, pair := range t.Bridges {
		a.printf("%s <-> %s (agents of one project)\n", pair[0], pair[1])
	}
	if len(t.Groups) > 1 && len(t.Rules)+len(t.Bridges) == 0 {
		a.printf("No mail flows between groups; `mesh agents allow FROM TO` lets it.\n")
	}
	a.printf("%s\n", words.HealthCounts(all))
}

func runtimeAndHealth(agent agents.Node) string {
	return cmp.Or(agent.Runtime, "any host") + ", " + string(words.Health(agent.Health, agent.Unseen))
}

// drawDOT uses only names and runtimes. Those are plain words, which Go and DOT quote alike.
func (a *app) drawDOT(t agents.Topology) {
	colours := map[network.Health]string{
		network.Active:      "palegreen",
		network.Inactive:    "khaki",
		network.Stale:       "gray90",
		network.Unreachable: "lightpink",
	}
	a.printf("digraph mesh {\n  compound=true;\n  node [shape=box, style=\"rounded,filled\"];\n")
	anchors := map[string]string{} // an edge between clusters needs a node in each
	for _, group := range t.Groups {
		anchors[group.Name] = group.Agents[0].Name
		a.printf("  subgraph %q {\n    label=%q;\n", "cluster_"+group.Name, group.Name)
		for _, agent := range group.Agents {
			a.printf("    %q [label=%q, fillcolor=%s];\n", agent.Name, agent.Name+"\n"+runtimeAndHealth(agent), colours[agent.Health])
		}
		a.printf("  }\n")
	}
	for _, rule := range t.Rules {
		a.printf("  %q -> %q [ltail=%q, lhead=%q, minlen=2];\n", anchors[rule.From], anchors[rule.To], "cluster_"+rule.From, "cluster_"+rule.To)
	}
	for _, pair := range t.Bridges {
		a.printf("  %q -> %q [dir=both, style=dashed, label=\"one project\"];\n", pair[0], pair[1])
	}
	a.printf("}\n")
}
