package cli

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"mesh/cmd/internal/words"
	"mesh/engine/ops/agents"
)

func (a *app) showAgentCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "show [NAME]",
		Short: "Show an agent, or that of this folder",
		Args:  atMostOneArg,
		RunE: a.action(func(ctx context.Context, args []string) error {
			agent, err := a.engine.Agents.Show(ctx, a.caller, optionalArg(args))
			if err != nil {
				return err
			}
			return a.print(agent, func() {
				a.printAgent(agent)
				a.printPersona(agent)
			})
		}),
	}
}

func (a *app) printAgent(agent agents.Detail) {
	seen := "no session yet"
	if agent.SeenAt != 0 {
		seen = "seen " + humanize.Time(agent.SeenAt.Local())
	}
	fields := [][]string{
		{"Name", agent.Name},
		{"Id", agent.ID},
		{"Group", agent.Group},
		{"Folder", agent.Root},
		{"Namespace", agent.Namespace},
		{"Description", agent.Description},
		{"Runtime", agent.Runtime},
		{"Capabilities", strings.Join(agent.Capabilities, ", ")},
		{"Response mode", string(agent.ResponseMode)},
		{"Health", string(words.Health(agent.Health, agent.SeenAt == 0)) + ", " + seen},
		{"Reaches", cmp.Or(strings.Join(agent.Reaches, ", "), "no other agent")},
		{"Open mail", strconv.Itoa(agent.OpenMail)},
		{"Problem", agent.Problem},
	}
	for _, session := range agent.Sessions {
		fields = append(fields, []string{"Session", sessionLine(session)})
	}
	a.printFields(fields)
}

func (a *app) printPersona(agent agents.Detail) {
	if agent.Persona != "" {
		a.printf("\nThe persona that was approved:\n%s\n", blockquote(agent.Persona))
	}
	offer := agent.Pending
	if offer == nil {
		return
	}
	a.printf("\nNote: %s.\n", personaState(offer))
	if offer.Text != "" {
		a.printf("The manifest has:\n%s\n", blockquote(offer.Text))
		a.printf("To approve exactly this, run in its folder: mesh agents add --approve-persona %s\n", offer.Digest)
	}
}
