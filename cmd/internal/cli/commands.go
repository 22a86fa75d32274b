package cli

import "github.com/spf13/cobra"

// Commands returns the command tree, to be described and not run.
func Commands() *cobra.Command { return new(app).rootCommand() }
