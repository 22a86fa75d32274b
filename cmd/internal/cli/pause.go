package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"
)

func (a *app) pauseCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "pause",
		Short: "Silence every hook, in all projects, until `mesh resume`",
		Args:  noArgs,
		RunE: a.action(func(context.Context, []string) error {
			if a.caller.IsAgent() {
				return errors.New("only a person can pause Mesh: ask them to run `mesh pause`")
			}
			return a.setPaused(true, "Every hook is silent until `mesh resume`.")
		}),
	}
}

func (a *app) resumeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "resume",
		Short: "Let the hooks work again",
		Args:  noArgs,
		RunE: a.action(func(context.Context, []string) error {
			return a.setPaused(false, "The hooks are working.")
		}),
	}
}

func (a *app) setPaused(paused bool, outcome string) error {
	if err := a.engine.Settings.SetPaused(paused); err != nil {
		return err
	}
	return a.print(pauseReply{Paused: paused}, func() { a.printf("%s\n", outcome) })
}

// pauseReply is the reply of `mesh pause` and `mesh resume`.
type pauseReply struct {
	Paused bool `json:"paused"`
}
