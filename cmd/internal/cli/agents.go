package cli

import "github.com/spf13/cobra"

func (a *app) agentsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "agents", Short: "Find, approve and group the agents on this machine"}
	cmd.AddCommand(a.addAgentCommand())
	return cmd
}
