package installer

import (
	"context"
	"path/filepath"
	"slices"

	"mesh/engine/config"
	"mesh/installer/host"
	"mesh/installer/internal/disk"
)

// WatchPaths lists the files whose change calls for Reconcile, with the targets of those that
// are links. Neither they nor their folders need exist.
func WatchPaths(ctx context.Context, site Site) ([]string, error) {
	r, err := newReconciler(site, config.Project{}, Check)
	if err != nil {
		return nil, err
	}
	pieces, err := r.managedHooks(ctx) // without git's hooks, the rest is still worth watching
	for _, name := range rulesPaths() {
		if !host.IsUser(name) {
			pieces = append(pieces, piece{base: inTree, path: name})
		}
	}
	for _, line := range r.manifest {
		if line.Kind == string(Rules) {
			pieces = append(pieces, piece{base: line.Base, path: line.Path})
		}
	}
	var paths []string
	for _, p := range pieces {
		link := site.locate(p)
		paths = append(paths, link)
		// A repository does not get to choose which folders outside it are watched.
		target := disk.Resolve(link)
		if _, inside := within(disk.Resolve(site.Root), target); inside || p.base != inTree {
			paths = append(paths, target)
		}
	}
	if site.Repo != nil { // the branch, and core.hooksPath
		paths = append(paths, filepath.Join(site.Repo.GitDir, "HEAD"), filepath.Join(site.Repo.CommonDir, "config"))
	}
	slices.Sort(paths)
	return slices.Compact(paths), err
}
