package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// maxTypoDistance is the most edits by which a mistyped name may differ from the one that is suggested.
const maxTypoDistance = 2

// addUsageHelp makes every command answer a mistake with one line that names the fix.
func addUsageHelp(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	rejectUnknownSubcommands(root)
	root.SetFlagErrorFunc(explainFlagError)
	root.PersistentPreRunE = explainFlagConflict
	root.SetHelpCommand(helpCommand(root))

	printHelp := root.HelpFunc()
	root.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		cmd.Example = examplesOf(cmd)
		printHelp(cmd, args)
	})
}

// helpCommand replaces cobra's, which succeeds even for an unknown topic.
func helpCommand(root *cobra.Command) *cobra.Command {
	return &cobra.Command{
		Use:     "help [COMMAND]",
		Short:   "Explain a command, with examples",
		Example: "  mesh help task add",
		RunE: func(_ *cobra.Command, args []string) error {
			topic, rest, err := root.Find(args)
			if err != nil {
				return err
			}
			if topic.HasSubCommands() && len(rest) > 0 {
				return noSuchCommand(topic, rest)
			}
			topic.InitDefaultHelpFlag()
			return topic.Help()
		},
	}
}

// rejectUnknownSubcommands makes a mistyped subcommand fail. Left alone, cobra would print the help and succeed.
func rejectUnknownSubcommands(cmd *cobra.Command) {
	if !cmd.HasSubCommands() {
		return
	}
	cmd.Args = noSuchCommand
	cmd.SuggestionsMinimumDistance = maxTypoDistance
	if !cmd.Runnable() {
		cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	}
	for _, child := range cmd.Commands() {
		rejectUnknownSubcommands(child)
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

func explainFlagError(cmd *cobra.Command, err error) error {
	if cmd.HasSubCommands() && cmd.Flags().NArg() > 0 { // the flag is that of a mistyped command
		return noSuchCommand(cmd, cmd.Flags().Args())
	}
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		flag := invalid.GetFlag()
		wanted := map[string]string{
			"int":      "a whole number",
			"float64":  "a number",
			"bool":     "true or false",
			"duration": "a time such as 30s or 2h",
		}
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

func nearestFlag(cmd *cobra.Command, typed string) string {
	nearest := ""
	best := min(maxTypoDistance, len(typed)/3) + 1 // a short name gets fewer edits
	typed = fmt.Sprintf("%.40s", typed)
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		distance := levenshtein.ComputeDistance(typed, flag.Name)
		if distance < best {
			nearest = flag.Name
			best = distance
		}
	})
	return nearest
}

// explainFlagConflict rewords cobra's error for flags that exclude each other, which ends "; [a b] were all set".
func explainFlagConflict(cmd *cobra.Command, _ []string) error {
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
