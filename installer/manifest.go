package installer

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"mesh/engine/registry"
	"mesh/installer/host"
	"mesh/installer/internal/disk"
)

// recording reports whether there is a manifest to write to: the clone's, or outside a project the user's.
func (s Site) recording() bool { return s.Registry != nil && (s.CloneID != "" || s.Root == "") }

// manifest is this clone's lines, and all that are about the user's files.
func (s Site) manifest() ([]registry.Install, error) {
	if s.Registry == nil {
		return nil, nil
	}
	return s.Registry.Installs(s.CloneID)
}

func (s Site) backups() string { return filepath.Join(s.Home, "backups") }

// origin is the backup of the pieces' file from before Mesh, which is "" if there was no file.
func origin(manifest []registry.Install, pieces []piece) (backup string, known bool) {
	for _, line := range manifest {
		if slices.ContainsFunc(pieces, func(p piece) bool { return p.base == line.Base && p.path == line.Path }) {
			return line.Backup, true
		}
	}
	return "", false
}

// write makes a change, and brings the manifest up to date with its pieces.
func (s Site) write(c change, pieces ...piece) (backup string, err error) {
	folders := c.file.MissingFolders()
	switch {
	case c.deletes():
		if backup, err = c.file.Remove(s.backups()); err == nil {
			err = s.removeFolders(c)
		}
	case c.needed():
		if backup, err = c.file.Replace(c.data, c.mode(), s.backups()); err == nil && s.recording() {
			err = s.Registry.AddFolders(folders)
		}
	}
	if err != nil || s.Registry == nil {
		return backup, err
	}
	if c.undoes {
		return backup, s.Registry.RemoveInstalls(c.lines)
	}
	return backup, s.record(c, backup, slices.DeleteFunc(slices.Clone(pieces), func(p piece) bool { return p.python }))
}

func (s Site) record(c change, backup string, pieces []piece) error {
	if len(pieces) == 0 || !s.recording() {
		return nil
	}
	manifest, err := s.manifest()
	if first, known := origin(manifest, pieces); known {
		backup = first
	} else if err == nil && backup == "" && c.file.Exists() { // it held all this already, which uninstall must know
		backup, err = c.file.Save(s.backups())
	}
	for _, p := range pieces {
		line := registry.Install{Clone: s.CloneID, Base: p.base, Path: p.path, Kind: string(p.kind), Host: p.host, Alias: p.alias, Backup: backup}
		if err == nil && !slices.Contains(manifest, line) {
			err = s.Registry.AddInstall(line)
		}
	}
	return err
}

// removeFolders takes away the empty folders above a deleted file, as far up as they are Mesh's.
func (s Site) removeFolders(c change) error {
	for dir := filepath.Dir(c.file.Path); ; dir = filepath.Dir(dir) {
		_, ours := within(disk.Resolve(cmp.Or(c.folder, c.file.Path)), dir)
		if !ours && s.Registry != nil {
			var err error
			if ours, err = s.Registry.CreatedFolder(dir); err != nil {
				return err
			}
		}
		if !ours || os.Remove(dir) != nil {
			return nil //nolint:nilerr // it holds something else
		}
		if s.Registry != nil {
			if err := s.Registry.ForgetFolder(dir); err != nil {
				return err
			}
		}
	}
}

// everyPiece is all that any choice of options would install for a host, in both scopes.
func (s Site) everyPiece(h host.Host, rules rulesFiles, force bool) []piece {
	pieces := slices.Concat(s.hostHooks(h, SessionHook, s.workingBinary), s.hostHooks(h, GuardHook, s.workingBinary))
	for _, file := range []string{h.Server.Project, h.Server.User} {
		if file != "" {
			pieces = append(pieces, s.server(h, file, true), s.visibleTools(h, file))
		}
	}
	if h.Allow.User != "" {
		pieces = append(pieces, s.permission(h))
	}
	for _, folder := range h.Skills {
		pieces = append(pieces, s.skill(h, folder, force))
	}
	for _, file := range h.Rules {
		pieces = append(pieces, rules.piece(file.Path, h.ID))
	}
	return pieces
}

// listed picks the pieces that a line of the manifest stands for. They get its path, since
// this process may lack the variable that moved a host's folder.
func listed(line registry.Install, pieces []piece) (found []piece) {
	for _, p := range pieces {
		if !p.python && string(p.kind) == line.Kind && p.alias == line.Alias && (p.host == line.Host || p.kind == Rules) {
			p.base, p.path = line.Base, line.Path
			found = append(found, p)
		}
	}
	return found
}
