// Command meshbench measures Mesh's speed and the quality of its recall, through a built binary.
package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"
)

func main() {
	if err := rootCommand().Execute(); err != nil {
		fmt.Fprintln(os.Stderr, "meshbench:", err)
		os.Exit(1)
	}
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "meshbench",
		Short:         "Measure a built mesh in a scratch home, with the model in MESH_MODELS",
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.PersistentFlags().String("mesh", "bin/mesh", "the binary to measure")
	root.AddCommand(speedCommand(), evalCommand(), peersCommand(), codeCommand(), ctagsCommand(), truthCommand(), truthSpeedCommand())
	return root
}
