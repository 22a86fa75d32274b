package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// slip is the most edits by which a mistyped name may differ from the one that is suggested.
const slip = 2

// guide has every command answer a mistake with one line that names the fix.
func guide(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	refuseUnknown(root)
	root.SetFlagErrorFunc(explainFlag)
	root.PersistentPreRunE = refuseClashes
	root.SetHelpCommand(&cobra.Command{
		Use: "help [COMMAND]", Short: "Explain a command, with examples", Example: "  mesh help task add",
		RunE: func(_ *cobra.Command, args []string) error {
			topic, rest, err := root.Find(args)
			if err != nil || topic.HasSubCommands() && len(rest) > 0 {
				return cmp.Or(err, noSuchCommand(topic, rest))
			}
			topic.InitDefaultHelpFlag()
			return topic.Help()
		},
	})
	help := root.HelpFunc()
	root.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		cmd.Example = examplesOf(cmd)
		help(cmd, args)
	})
}

// refuseUnknown covers each command that has others below it. Left alone, cobra would print its help and succeed.
func refuseUnknown(cmd *cobra.Command) {
	if !cmd.HasSubCommands() {
		return
	}
	cmd.Args, cmd.SuggestionsMinimumDistance = noSuchCommand, slip
	if !cmd.Runnable() {
		cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	}
	for _, child := range cmd.Commands() {
		refuseUnknown(child)
	}
}

func noSuchCommand(parent *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	path := parent.CommandPath()
	if near := parent.SuggestionsFor(args[0]); len(near) > 0 && args[0] != "" {
		return fmt.Errorf("unknown command %.40q: did you mean `%s %s`?", args[0], path, strings.Join(near, "` or `"+path+" "))
	}
	return fmt.Errorf("unknown command %.40q: `%s --help` lists them", args[0], path)
}

// examplesOf is a command's own examples, or else those of its parent that call it.
func examplesOf(cmd *cobra.Command) string {
	if cmd.Example != "" || !cmd.HasParent() {
		return cmd.Example
	}
	var lines []string
	for line := range strings.SplitSeq(cmd.Parent().Example, "\n") {
		if strings.Contains(line+" ", cmd.CommandPath()+" ") {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

func explainFlag(cmd *cobra.Command, err error) error {
	if cmd.HasSubCommands() && cmd.Flags().NArg() > 0 { // the flag is that of a mistyped command
		return noSuchCommand(cmd, cmd.Flags().Args())
	}
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		flag := invalid.GetFlag()
		wanted := map[string]string{"int": "a whole number", "float64": "a number", "bool": "true or false", "duration": "a time such as 30s or 2h"}
		if kind := wanted[flag.Value.Type()]; kind != "" {
			return fmt.Errorf("--%s cannot be %.40q: give %s", flag.Name, invalid.GetValue(), kind)
		}
	}
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok && unknown.GetSpecifiedShortnames() == "" {
		if near := nearestFlag(cmd, unknown.GetSpecifiedName()); near != "" {
			return fmt.Errorf("%w; did you mean --%s?", err, near)
		}
	}
	return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
}

func nearestFlag(cmd *cobra.Command, typed string) (nearest string) {
	least := min(slip, len(typed)/3) + 1
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if distance := levenshtein.ComputeDistance(fmt.Sprintf("%.40s", typed), flag.Name); distance < least {
			nearest, least = flag.Name, distance
		}
	})
	return nearest
}

// refuseClashes rewords cobra's error for flags that exclude each other, which ends "; [a b] were all set".
func refuseClashes(cmd *cobra.Command, _ []string) error {
	err := cmd.ValidateFlagGroups()
	if err == nil {
		return nil
	}
	_, names, _ := strings.Cut(err.Error(), "; [")
	if names, clash := strings.CutSuffix(names, "] were all set"); clash {
		return fmt.Errorf("--%s do not go together: give one of them", strings.ReplaceAll(names, " ", " and --"))
	}
	return err
}

// takes checks the number of arguments, and names the usage when it is wrong. A negative most means any number.
func takes(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || most >= 0 && len(args) > most {
			return fmt.Errorf("usage: %s; see `%s --help`", cmd.UseLine(), cmd.CommandPath())
		}
		return nil
	}
}
