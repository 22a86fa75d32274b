package main

import (
	"path/filepath"

	"github.com/spf13/cobra/doc"

	"mesh/cmd/internal/cli"
)

func writeCompletions(dir string) error {
	root := cli.Commands()
	if err := root.GenBashCompletionFileV2(filepath.Join(dir, "mesh.bash"), true); err != nil {
		return err
	}
	if err := root.GenZshCompletionFile(filepath.Join(dir, "_mesh")); err != nil {
		return err
	}
	if err := root.GenFishCompletionFile(filepath.Join(dir, "mesh.fish"), true); err != nil {
		return err
	}
	return root.GenPowerShellCompletionFileWithDesc(filepath.Join(dir, "mesh.ps1"))
}

func writeManPages(dir string) error {
	root := cli.Commands()
	root.DisableAutoGenTag = true
	return doc.GenManTree(root, &doc.GenManHeader{Source: "Mesh", Manual: "Mesh manual"}, dir)
}
