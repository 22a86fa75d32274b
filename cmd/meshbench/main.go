// Command meshbench measures Mesh's speed and the quality of its recall, through a built binary.
package main

import (
	"fmt"
	"os"
	"path/filepath"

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
	root.AddCommand(speedCommand(), evalCommand(), peersCommand(), codeCommand(), ctagsCommand(), truthCommand(), truthSpeedCommand(),
		learnSpeedCommand(), filesCommand(), historyCommand(), momentsCommand())
	return root
}

// meshBinary is the value of --mesh, which every command inherits.
func meshBinary(cmd *cobra.Command) string { return cmd.Flag("mesh").Value.String() }

// workFolder makes the folder keep or, if that is empty, a temporary one that cleanUp removes.
func workFolder(keep, tempPrefix string) (dir string, cleanUp func(), err error) {
	if keep == "" {
		dir, err = os.MkdirTemp("", tempPrefix)
		if err != nil {
			return "", nil, err
		}
		return dir, func() { os.RemoveAll(dir) }, nil
	}
	dir, err = filepath.Abs(keep)
	if err != nil {
		return "", nil, err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", nil, err
	}
	return dir, func() {}, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
