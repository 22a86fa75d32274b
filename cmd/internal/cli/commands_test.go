package cli

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

func TestACommandBuiltAloneHasItsNameAndTheSameHelp(t *testing.T) {
	helpOf := func(root *cobra.Command, name string) string {
		var help strings.Builder
		root.SetOut(&help)
		root.SetArgs([]string{name, "--help"})
		if err := root.Execute(); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		return help.String()
	}
	for _, listed := range new(app).listings() {
		if name := listed.build().Name(); name != listed.name {
			t.Errorf("%s is listed as %s", name, listed.name)
		}
		if listed.name == "hook" { // it takes --help for an argument
			continue
		}
		alone := helpOf(new(app).commandFor([]string{listed.name}), listed.name)
		if amongAll := helpOf(new(app).rootCommand(), listed.name); alone != amongAll || alone == "" {
			t.Errorf("alone, the help is\n%s\nand among all\n%s", alone, amongAll)
		}
	}
}
