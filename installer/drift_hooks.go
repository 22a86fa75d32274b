package installer

import (
	"context"
	"path"
	"slices"

	"mesh/installer/host"
)

// hookDrift finds the hooks that are missing or changed.
func (r *reconciler) hookDrift(ctx context.Context) (drifts []drift) {
	pieces, err := r.managedHooks(ctx)
	r.noteError(err)

	for _, file := range r.byFile(pieces) {
		p := merge(file)
		if isReleased(r.project, p.alias) {
			continue
		}
		c, problem := r.examine(p)
		if problem == nil && !c.needed() {
			r.noteError(r.recordHealthy(c.file))
			continue
		}

		d := drift{change: c, name: r.name(p), changing: r.isChanging(c.file)}
		gone := p.goneBinary(c.file)
		switch {
		case isRefusal(problem):
			d.what = problem.Error()
			d.byHand = "add the line that `mesh reconcile` shows"
			d.advice = p.byHand
		case problem != nil:
			d.what = problem.Error()
			d.byHand = mendByHand
		case gone != "":
			d.what = "it calls " + gone + ", which is gone"
		default:
			d.what = "Mesh's hook is missing or changed"
		}
		drifts = append(drifts, d)
	}
	return drifts
}

// managedHooks are the hook pieces of the manifest. With an error from git, it still has those of the hosts.
func (r *reconciler) managedHooks(ctx context.Context) ([]piece, error) {
	var pieces []piece
	var events []string
	for _, line := range r.manifest {
		switch kind := Kind(line.Kind); kind {
		case SessionHook, GuardHook:
			if h, known := host.Lookup(line.Host); known {
				pieces = append(pieces, listed(line, r.hostHooks(h, kind, r.workingBinary))...)
			}
		case GitHook:
			events = append(events, path.Base(line.Alias))
		}
	}
	if len(events) == 0 || r.Repo == nil {
		return pieces, nil
	}

	// The manifest's path may be stale, since any of git's config files can move its hooks.
	dir, err := r.Repo.HooksDir(ctx)
	if err != nil {
		return pieces, err
	}
	slices.Sort(events)
	for _, event := range slices.Compact(events) {
		pieces = append(pieces, r.gitHook(dir, event, r.workingBinary))
	}
	return pieces, nil
}

// serverDrift finds the user's MCP entries that start a mesh which is gone. An entry that was removed stays so.
func (r *reconciler) serverDrift() (drifts []drift) {
	var pieces []piece
	for _, install := range r.manifest {
		h, known := host.Lookup(install.Host)
		if known && install.Base == atUser && install.Kind == string(MCP) && install.Alias == h.Server.User {
			pieces = append(pieces, listed(install, []piece{r.serverBinary(h)})...)
		}
	}
	for _, file := range r.byFile(pieces) {
		p := merge(file)
		c, err := r.examine(p)
		if err != nil || !c.needed() || isReleased(r.project, p.alias) {
			continue // Inspect reports a file that cannot be read
		}
		what := "its MCP entry starts " + p.goneBinary(c.file) + ", which is gone"
		drifts = append(drifts, drift{change: c, name: r.name(p), changing: r.isChanging(c.file), what: what})
	}
	return drifts
}
