package installer

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"mesh/engine/registry"
	"mesh/installer/block"
	"mesh/installer/host"
	"mesh/installer/internal/disk"
)

// rulesDrift finds the rules blocks that are not intact, or that a host no longer reads.
func (r *reconciler) rulesDrift(ctx context.Context) (drifts []drift) {
	files := r.managedRules()
	isWatched := func(file *rulesFile) bool {
		return !file.released && (file.managed || len(r.manifest) == 0 && file.found.Marked)
	}
	for _, name := range files.names(isWatched) {
		file := files[name]
		if host.IsUser(name) && !file.managed {
			continue
		}
		if file.found.State == block.Intact {
			r.noteError(r.recordIntact(ctx, file.File))
			continue
		}
		d, err := r.blockDrift(ctx, files.piece(name, file.host), file)
		r.noteError(err)
		drifts = append(drifts, d)
	}

	for _, h := range host.All() {
		if d, found := r.hiddenDrift(ctx, files, h); found {
			drifts = append(drifts, d)
		}
	}
	return drifts
}

// managedRules reads the rules files, and marks those that the manifest lists.
func (r *reconciler) managedRules() rulesFiles {
	files := r.readRules(r.project)
	for _, line := range r.manifest {
		file := files[line.Alias]
		if line.Kind != string(Rules) || file == nil {
			continue
		}
		if file.paths[line.Alias] != line.Path { // this process lacks the variable that moved the host's folder
			file = r.readRulesFile(piece{kind: Rules, base: line.Base, path: line.Path, alias: line.Alias})
			file.released = isReleased(r.project, line.Alias)
			files[line.Alias] = file
		}
		file.managed = true
		file.host = line.Host
	}
	return files
}

// recordIntact is recordHealthy for a rules file, whose state is also kept by branch.
func (r *reconciler) recordIntact(ctx context.Context, file disk.File) error {
	if r.mode == Check {
		return nil
	}
	if err := r.markIntact(ctx, file, true); err != nil {
		return err
	}
	return r.recordHealthy(file)
}

// blockDrift says what is wrong with a managed file whose block is not intact, and who may repair it.
func (r *reconciler) blockDrift(ctx context.Context, p piece, file *rulesFile) (drift, error) {
	c, problem := p.change(file.File)
	if file.err != nil {
		problem = file.err
	}
	d := drift{
		change:     c,
		name:       r.name(p),
		what:       "the Mesh block is " + stateWord(file.found.State),
		needsForce: true,
		changing:   file.err == nil && r.isChanging(file.File) || r.mode == Auto && r.gitIsWriting(),
	}
	waitForGit := r.waitForGit(ctx)

	switch {
	case file.found.State == block.Newer:
		d.what = problem.Error()
		d.byHand = "upgrade mesh"
	case problem != nil:
		d.what = problem.Error()
		d.byHand = mendByHand
	case waitForGit != "":
		d.byHand = waitForGit
	case !file.Exists():
		d.what = "the file with the Mesh block is gone"
	case len(bytes.TrimSpace(bytes.TrimPrefix(file.Data, []byte("\ufeff")))) == 0:
		d.what = "the file is empty, without its Mesh block"
	case p.base == atUser:
		d.needsForce = false
	case !d.changing && r.mode != Force:
		return r.compareWithHead(ctx, d)
	}
	return d, nil
}

func stateWord(state block.State) string {
	switch state {
	case block.Absent:
		return "missing"
	case block.Outdated:
		return "outdated"
	}
	return "edited"
}

// compareWithHead lets the sidecar repair only an uncommitted change to a block that this branch had.
func (r *reconciler) compareWithHead(ctx context.Context, d drift) (drift, error) {
	committed, err := r.committed(ctx, d.file)
	if err != nil {
		return d, err
	}
	// Git overlooks line endings more often than not, and leaving a file alone is the safe mistake.
	isClean := bytes.Equal(withUnixEndings(committed), withUnixEndings(d.file.Data))
	if isClean {
		d.what += ", as in HEAD"
	}
	if r.mode != Auto {
		return d, nil
	}
	if isClean {
		return d, r.markIntact(ctx, d.file, false)
	}

	wasIntact, err := r.Registry.WasIntact(r.CloneID, r.branch(ctx), d.file.Path)
	if err != nil {
		return d, err
	}
	if wasIntact || rulesIntact(committed) {
		d.needsForce = false
	} else {
		d.what += " on this branch"
	}
	return d, nil
}

// committed is a file's content in HEAD, if any.
func (r *reconciler) committed(ctx context.Context, file disk.File) ([]byte, error) {
	if r.Repo == nil {
		return nil, nil
	}
	name, _ := within(disk.Resolve(r.Root), file.Path)
	data, _, err := r.Repo.Committed(ctx, name)
	return data, err
}

func withUnixEndings(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) }

// gitIsWriting reports a checkout or the like, which writes the files well before it moves HEAD.
// An old lock is one that a crash left behind.
func (r *reconciler) gitIsWriting() bool {
	if r.Repo == nil {
		return false
	}
	info, err := os.Stat(filepath.Join(r.Repo.GitDir, "index.lock"))
	return err == nil && time.Since(info.ModTime()).Abs() < time.Minute
}

// waitForGit says what to do if git is in the middle of something that a repair would disturb, or is "".
func (r *reconciler) waitForGit(ctx context.Context) string {
	if r.Repo == nil {
		return ""
	}
	operation, err := r.Repo.Unfinished(ctx)
	if err != nil {
		return fmt.Sprintf("%v; %s", err, mendByHand)
	}
	if operation != "" {
		return "run `mesh reconcile` after git's " + operation
	}
	return ""
}

// hiddenDrift finds out whether another file keeps a host from reading the one with the block.
func (r *reconciler) hiddenDrift(ctx context.Context, files rulesFiles, h host.Host) (d drift, found bool) {
	i := slices.IndexFunc(h.Rules, func(own host.RulesFile) bool {
		file := files[own.Path]
		hider := files.hider(own)
		return file.isForBlock() && !file.released && hider != "" && !files[hider].released
	})
	if i < 0 || files.covers(h) || !r.serves(h) {
		return drift{}, false
	}
	hider := files.hider(h.Rules[i])
	d = drift{
		name:       hider,
		what:       fmt.Sprintf("it hides the Mesh block in %s from %s", h.Rules[i].Path, h.Name),
		needsForce: true,
	}

	scope := Project
	if host.IsUser(hider) {
		scope = User
	}
	names, _ := files.choose([]host.Host{h}, scope, hostsWhere(r.serves))
	if len(names) > 0 {
		d.change, _ = files.piece(names[0], h.ID).change(files[names[0]].File) // choose has tried it
		d.alias = hider
	} else {
		d.piece = files.piece(hider, h.ID)
		d.byHand = "copy the block into it"
	}
	if advice := r.waitForGit(ctx); advice != "" {
		d.byHand = advice
	}
	return d, true
}

// serves reports whether a host was set up here. A fresh clone shows it by the MCP entry.
func (r *reconciler) serves(h host.Host) bool {
	if len(r.manifest) == 0 {
		server, _ := r.serverIn(h, h.Server.Project) // a file that cannot be read holds no entry
		return server != nil
	}
	return slices.ContainsFunc(r.manifest, func(install registry.Install) bool { return install.Host == h.ID })
}
