// Command meshdist writes what a release holds beside the binary: the ONNX runtime, third-party
// notices, shell completions and man pages. `make dist` runs it once for each platform.
package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"mesh/engine/embed"
)

func main() {
	if len(os.Args) != 4 {
		fmt.Fprintln(os.Stderr, "usage: meshdist GOOS GOARCH FOLDER")
		os.Exit(2)
	}
	if err := stage(os.Args[1], os.Args[2], os.Args[3]); err != nil {
		fmt.Fprintln(os.Stderr, "meshdist:", err)
		os.Exit(1)
	}
}

func stage(goos, goarch, dir string) error {
	completions := filepath.Join(dir, "completions")
	man := filepath.Join(dir, "man")
	for _, folder := range []string{completions, man} {
		if err := os.MkdirAll(folder, 0o755); err != nil {
			return err
		}
	}
	if err := writeCompletions(completions); err != nil {
		return err
	}
	if err := writeManPages(man); err != nil {
		return err
	}
	if err := embed.Bundle(context.Background(), goos, goarch, dir); err != nil {
		return err
	}
	return writeNotices(goos, goarch, dir)
}
