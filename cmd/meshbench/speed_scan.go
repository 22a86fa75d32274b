package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"mesh/cmd/internal/scratch"
)

// scanFolders times `mesh agents scan` over repositories of a thousand folders each.
func scanFolders(b *bench, repos repoPair) ([]float64, error) {
	root, err := os.MkdirTemp("", "mesh-bench-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(root)
	projects := max(1, b.scaled(100))
	for i := range projects {
		if err := makeProjectTree(repos.withMesh, filepath.Join(root, fmt.Sprint("group-", i/10), fmt.Sprint("project-", i))); err != nil {
			return nil, err
		}
	}
	var samples []float64
	for range 3 {
		took, err := milliseconds(func() error {
			out, err := repos.withMesh.Run("mesh", "agents", "scan", root, "--json")
			if err != nil {
				return err
			}
			return expect(strings.Count(out, `"status": "new"`) == projects, "every project", out)
		})
		if err != nil {
			return nil, err
		}
		samples = append(samples, took)
	}
	return samples, nil
}

func makeProjectTree(w scratch.World, dir string) error {
	for i := range 900 {
		if err := os.MkdirAll(filepath.Join(dir, fmt.Sprint(i/90), fmt.Sprint(i/9%10), fmt.Sprint(i%9)), 0o700); err != nil {
			return err
		}
	}
	if _, err := w.Run("git", "init", "--quiet", dir); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "AGENTS.md"), []byte("# Project\n\nIt takes orders.\n"), 0o600)
}
