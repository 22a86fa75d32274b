package main

import (
	"errors"
	"path/filepath"

	"github.com/spf13/cobra/doc"

	"mesh/cmd/internal/cli"
)

func writeCompletions(dir string) error {
	root := cli.Commands()
	return errors.Join(
		root.GenBashCompletionFileV2(filepath.Join(dir, "mesh.bash"), true),
		root.GenZshCompletionFile(filepath.Join(dir, "_mesh")),
		root.GenFishCompletionFile(filepath.Join(dir, "mesh.fish"), true),
		root.GenPowerShellCompletionFileWithDesc(filepath.Join(dir, "mesh.ps1")))
}

func writeManPages(dir string) error {
	root := cli.Commands()
	root.DisableAutoGenTag = true
	return doc.GenManTree(root, &doc.GenManHeader{Source: "Mesh", Manual: "Mesh manual"}, dir)
}
