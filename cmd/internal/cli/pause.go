package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"
)

func (a *app) pauseCommand(paused bool) *cobra.Command {
	use, short, outcome := "resume", "Let the hooks work again", "The hooks are working."
	if paused {
		use, short, outcome = "pause", "Silence every hook, in all projects, until `mesh resume`", "Every hook is silent until `mesh resume`."
	}
	return &cobra.Command{Use: use, Short: short, Args: takes(0, 0), RunE: a.action(func(context.Context, []string) error {
		if paused && a.caller.IsAgent() {
			return errors.New("only a person can pause Mesh: ask them to run `mesh pause`")
		}
		if err := a.engine.Settings.SetPaused(paused); err != nil {
			return err
		}
		return a.print(struct {
			Paused bool `json:"paused"`
		}{paused}, func() { a.printf("%s\n", outcome) })
	})}
}
