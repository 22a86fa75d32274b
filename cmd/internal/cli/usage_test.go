package cli

import (
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"
)

func everyCommand(cmd *cobra.Command, visit func(*cobra.Command)) {
	visit(cmd)
	for _, child := range cmd.Commands() {
		everyCommand(child, visit)
	}
}

func TestCommandsWithArgumentsOrFlagsHaveExamples(t *testing.T) {
	everyCommand(new(app).rootCommand(), func(cmd *cobra.Command) {
		completes := cmd.HasParent() && cmd.Parent().Name() == "completion" // cobra's own help tells how
		if (cmd.Use != cmd.Name() || cmd.HasLocalFlags() && !completes) && examplesOf(cmd) == "" {
			t.Errorf("%s has no example", cmd.CommandPath())
		}
	})
}

func TestExamplesParse(t *testing.T) {
	everyCommand(new(app).rootCommand(), func(owner *cobra.Command) {
		for line := range strings.Lines(owner.Example) {
			for stage := range strings.SplitSeq(line, " | ") {
				call, ok := strings.CutPrefix(strings.TrimSpace(stage), "mesh ")
				if !ok || strings.Contains(line, "$(") {
					continue
				}
				call, _, _ = strings.Cut(call, " > ")
				if err := parse(call); err != nil {
					t.Errorf("mesh %s: %v", call, err)
				}
			}
		}
	})
}

func parse(call string) error {
	words, err := shellquote.Split(call)
	if err != nil {
		return err
	}
	cmd, rest, err := new(app).rootCommand().Find(words)
	if err != nil {
		return err
	}
	if err := cmd.ParseFlags(rest); err != nil {
		return err
	}
	return cmd.ValidateArgs(cmd.Flags().Args())
}
