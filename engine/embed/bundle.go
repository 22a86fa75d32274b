package embed

import (
	"context"
	"fmt"
	"path/filepath"
)

// Bundle puts a platform's runtime and its licence into dir, from the pinned download.
// A mesh binary in the same folder uses that runtime and fetches none.
func Bundle(ctx context.Context, goos, goarch, dir string) error {
	b, ok := buildFor(goos, goarch)
	if !ok {
		return fmt.Errorf("there is no ONNX Runtime download for %s/%s", goos, goarch)
	}
	d := InstallOptions{}.library(b, filepath.Join(dir, libraryFor(goos)))
	if err := d.install(ctx, nil); err != nil {
		return fmt.Errorf("cannot get %s from %s: %w", d.Name, d.Source, err)
	}
	return nil
}
