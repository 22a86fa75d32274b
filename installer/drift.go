package installer

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"mesh/engine/registry"
	"mesh/installer/block"
	"mesh/installer/host"
	"mesh/installer/internal/disk"
)

const mendByHand = "mend that and run `mesh reconcile`"

func (r reconciler) rulesDrift(ctx context.Context) (drifts []drift, err error) {
	files := r.readRules(r.project)
	for _, line := range r.manifest {
		if file := files[line.Alias]; line.Kind == string(Rules) && file != nil {
			if file.at[line.Alias] != line.Path { // this process lacks the variable that moved the host's folder
				file = r.readRulesFile(piece{kind: Rules, base: line.Base, path: line.Path, alias: line.Alias})
				file.released, files[line.Alias] = isReleased(r.project, line.Alias), file
			}
			file.managed, file.host = true, line.Host
		}
	}
	for _, name := range files.names(func(f *rulesFile) bool { return !f.released && (f.managed || len(r.manifest) == 0 && f.found.Marked) }) {
		if file := files[name]; host.IsUser(name) && !file.managed {
			continue
		} else if file.found.State != block.Intact {
			d, judgeErr := r.judge(ctx, files.piece(name, file.host), file)
			drifts, err = append(drifts, d), cmp.Or(err, judgeErr)
		} else if r.mode != Check {
			err = cmp.Or(err, r.markIntact(ctx, file.File, true), r.sound(file.File))
		}
	}
	for _, h := range host.All() {
		if d, ok := r.hidden(ctx, files, h); ok {
			drifts = append(drifts, d)
		}
	}
	return drifts, err
}

// judge is the drift table, for a managed file whose block is not intact.
func (r reconciler) judge(ctx context.Context, p piece, file *rulesFile) (drift, error) {
	c, err := p.change(file.File)
	d := drift{change: c, name: r.name(p), held: true, young: file.err == nil && r.young(file.File) || r.mode == Auto && r.gitAtWork()}
	d.what = "the Mesh block is " + map[block.State]string{block.Absent: "missing", block.Edited: "edited", block.Outdated: "outdated"}[file.found.State]
	err = cmp.Or(file.err, err)
	waitForGit := r.waitForGit(ctx)
	switch {
	case file.found.State == block.Newer:
		d.what, d.byHand = err.Error(), "upgrade mesh"
	case err != nil:
		d.what, d.byHand = err.Error(), mendByHand
	case waitForGit != "":
		d.byHand = waitForGit
	case !file.Exists():
		d.what = "the file with the Mesh block is gone"
	case len(bytes.TrimSpace(bytes.TrimPrefix(file.Data, []byte("\ufeff")))) == 0:
		d.what = "the file is empty, without its Mesh block"
	case p.base == atUser:
		d.held = false
	case !d.young && r.mode != Force:
		return r.compareWithHead(ctx, d)
	}
	return d, nil
}

// compareWithHead lets the sidecar repair only an uncommitted change to a block that this branch had.
func (r reconciler) compareWithHead(ctx context.Context, d drift) (_ drift, err error) {
	var committed []byte
	if r.Repo != nil {
		name, _ := within(disk.Resolve(r.Root), d.file.Path)
		if committed, _, err = r.Repo.Committed(ctx, name); err != nil {
			return d, err
		}
	}
	// Git overlooks line endings more often than not, and leaving a file alone is the safe mistake.
	lf := func(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) }
	if bytes.Equal(lf(committed), lf(d.file.Data)) {
		d.what += ", as in HEAD"
		if r.mode == Auto {
			err = r.markIntact(ctx, d.file, false)
		}
		return d, err
	}
	if r.mode == Auto {
		seen, err := r.Registry.WasIntact(r.CloneID, r.branch(ctx), d.file.Path)
		if d.held = !seen && !rulesIntact(committed); d.held {
			d.what += " on this branch"
		}
		return d, err
	}
	return d, nil
}

// gitAtWork reports a checkout or the like, which writes the files well before it moves HEAD.
// An old lock is one that a crash left behind.
func (r reconciler) gitAtWork() bool {
	if r.Repo == nil {
		return false
	}
	info, err := os.Stat(filepath.Join(r.Repo.GitDir, "index.lock"))
	return err == nil && time.Since(info.ModTime()).Abs() < time.Minute
}

// waitForGit says what to do if git is in the middle of something that a repair would disturb, or is "".
func (r reconciler) waitForGit(ctx context.Context) string {
	if r.Repo == nil {
		return ""
	}
	operation, err := r.Repo.Unfinished(ctx)
	switch {
	case err != nil:
		return fmt.Sprintf("%v; %s", err, mendByHand)
	case operation != "":
		return "run `mesh reconcile` after git's " + operation
	}
	return ""
}

// hidden finds a host that no longer reads the file with the block.
func (r reconciler) hidden(ctx context.Context, files rulesFiles, h host.Host) (drift, bool) {
	i := slices.IndexFunc(h.Rules, func(own host.RulesFile) bool {
		file, hider := files[own.Path], files.hider(own)
		return file.taken() && !file.released && hider != "" && !files[hider].released
	})
	if i < 0 || files.covers(h) || !r.serves(h) {
		return drift{}, false
	}
	hider := files.hider(h.Rules[i])
	d := drift{name: hider, held: true, what: fmt.Sprintf("it hides the Mesh block in %s from %s", h.Rules[i].Path, h.Name)}
	d.piece, d.byHand = files.piece(hider, h.ID), "copy the block into it"
	scope := Project
	if host.IsUser(hider) {
		scope = User
	}
	if names, _ := files.cover([]host.Host{h}, scope, slices.DeleteFunc(host.All(), func(h host.Host) bool { return !r.serves(h) })); len(names) > 0 {
		d.change, _ = files.piece(names[0], h.ID).change(files[names[0]].File) // cover has tried it
		d.alias, d.byHand = hider, ""
	}
	d.byHand = cmp.Or(r.waitForGit(ctx), d.byHand)
	return d, true
}

// serves reports whether a host was set up here. A fresh clone shows it by the MCP entry.
func (r reconciler) serves(h host.Host) bool {
	if len(r.manifest) == 0 {
		server, _ := r.serverIn(h, h.Server.Project) // a file that cannot be read holds no entry
		return server != nil
	}
	return slices.ContainsFunc(r.manifest, func(install registry.Install) bool { return install.Host == h.ID })
}

func (r reconciler) hookDrift(ctx context.Context) (drifts []drift, err error) {
	pieces, err := r.hooks(ctx)
	for _, file := range r.byFile(pieces) {
		p := merge(file)
		if isReleased(r.project, p.alias) {
			continue
		}
		c, why := r.examine(p)
		if why == nil && !c.needed() {
			err = cmp.Or(err, r.sound(c.file))
			continue
		}
		d := drift{change: c, name: r.name(p), young: r.young(c.file), what: "Mesh's hook is missing or changed"}
		if gone := p.goneBinary(c.file); gone != "" {
			d.what = "it calls " + gone + ", which is gone"
		}
		if isRefusal(why) {
			d.what, d.byHand, d.advice = why.Error(), "add the line that `mesh reconcile` shows", p.byHand
		} else if why != nil {
			d.what, d.byHand = why.Error(), mendByHand
		}
		drifts = append(drifts, d)
	}
	return drifts, err
}

// serverDrift finds the user's MCP entries that start a mesh which is gone. An entry that was removed stays so.
func (r reconciler) serverDrift() (drifts []drift) {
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
		drifts = append(drifts, drift{change: c, name: r.name(p), young: r.young(c.file), what: what})
	}
	return drifts
}

// hooks are the hook pieces of the manifest. Only git knows where its hooks live: any of its config files may move them.
func (r reconciler) hooks(ctx context.Context) ([]piece, error) {
	var pieces []piece
	var events []string
	for _, install := range r.manifest {
		if h, known := host.Lookup(install.Host); known && (install.Kind == string(SessionHook) || install.Kind == string(GuardHook)) {
			pieces = append(pieces, listed(install, r.hostHooks(h, Kind(install.Kind), r.workingBinary))...)
		}
		if install.Kind == string(GitHook) && r.Repo != nil {
			events = append(events, path.Base(install.Alias))
		}
	}
	if len(events) == 0 {
		return pieces, nil
	}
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
