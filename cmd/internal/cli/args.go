package cli

import (
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"
)

// rangeArgs checks the number of arguments. Unlike cobra's check, it names the usage when that is wrong.
func rangeArgs(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fmt.Errorf("usage: %s; see `%s --help`", cmd.UseLine(), cmd.CommandPath())
		}
		return nil
	}
}

func noArgs(cmd *cobra.Command, args []string) error { return exactArgs(0)(cmd, args) }

func exactArgs(n int) cobra.PositionalArgs { return rangeArgs(n, n) }

func atMostOneArg(cmd *cobra.Command, args []string) error { return rangeArgs(0, 1)(cmd, args) }

func atLeastOneArg(cmd *cobra.Command, args []string) error {
	return rangeArgs(1, math.MaxInt)(cmd, args)
}

// optionalArg returns the first argument, or "" if there is none.
func optionalArg(args []string) string {
	if len(args) == 0 {
		return ""
	}
	return args[0]
}

// ifGiven returns the flag's value if the user gave it, else nil.
func ifGiven[T any](cmd *cobra.Command, flag string, value T) *T {
	if !cmd.Flags().Changed(flag) {
		return nil
	}
	return &value
}

// flagPair reads two opposite flags, such as --pin and --unpin. It returns nil if neither was given.
func flagPair(cmd *cobra.Command, onFlag string, on bool, offFlag string, off bool) *bool {
	if cmd.Flags().Changed(onFlag) {
		return &on
	}
	return ifGiven(cmd, offFlag, !off)
}

// commaList is a list flag that, unlike pflag's, does not read its value as CSV and so allows quotes in it.
type commaList []string

func (l *commaList) Set(value string) error {
	*l = append(*l, strings.Split(value, ",")...)
	return nil
}

func (l *commaList) String() string { return strings.Join(*l, ",") }

func (*commaList) Type() string { return "strings" }
