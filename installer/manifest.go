package installer

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"mesh/engine/registry"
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

// owns reports whether a line of the manifest is this clone's, or from an install for the user.
func (s Site) owns(line registry.Install) bool { return line.Clone == "" || line.Clone == s.CloneID }

func (s Site) backups() string { return filepath.Join(s.Home, "backups") }

// firstBackup is the backup of the pieces' file from before Mesh, which is "" if there was no file.
func firstBackup(manifest []registry.Install, pieces []piece) (backup string, known bool) {
	for _, line := range manifest {
		if slices.ContainsFunc(pieces, func(p piece) bool { return p.base == line.Base && p.path == line.Path }) {
			return line.Backup, true
		}
	}
	return "", false
}

// write makes a change, and brings the manifest up to date with its pieces.
func (s Site) write(c change, pieces ...piece) (backup string, err error) {
	switch {
	case c.deletes():
		backup, err = s.deleteFile(c)
	case c.needed():
		backup, err = s.replaceFile(c)
	}
	if err != nil || s.Registry == nil {
		return backup, err
	}
	if c.undoes {
		return backup, s.Registry.RemoveInstalls(c.lines)
	}
	installed := slices.DeleteFunc(slices.Clone(pieces), func(p piece) bool { return p.python })
	return backup, s.record(c, backup, installed)
}

func (s Site) deleteFile(c change) (backup string, err error) {
	backup, err = c.file.Remove(s.backups())
	if err != nil {
		return backup, err
	}
	return backup, s.removeFolders(c)
}

// replaceFile also records the folders that it creates, so that an uninstall can remove them.
func (s Site) replaceFile(c change) (backup string, err error) {
	folders := c.file.MissingFolders()
	backup, err = c.file.Replace(c.data, c.mode(), s.backups())
	if err != nil || !s.recording() {
		return backup, err
	}
	return backup, s.Registry.AddFolders(folders)
}

// record gives each piece of a file a line in the manifest, with the backup from before Mesh first wrote there.
func (s Site) record(c change, backup string, pieces []piece) error {
	if len(pieces) == 0 || !s.recording() {
		return nil
	}
	manifest, err := s.manifest()
	if err != nil {
		return err
	}
	if first, known := firstBackup(manifest, pieces); known {
		backup = first
	} else if backup == "" && c.file.Exists() { // it held all this already, which uninstall must know
		backup, err = c.file.Save(s.backups())
		if err != nil {
			return err
		}
	}

	for _, p := range pieces {
		line := registry.Install{
			Clone:  s.CloneID,
			Base:   p.base,
			Path:   p.path,
			Kind:   string(p.kind),
			Host:   p.host,
			Alias:  p.alias,
			Backup: backup,
		}
		if slices.Contains(manifest, line) {
			continue
		}
		if err := s.Registry.AddInstall(line); err != nil {
			return err
		}
	}
	return nil
}

// removeFolders takes away the empty folders above a deleted file, as far up as they are Mesh's.
func (s Site) removeFolders(c change) error {
	for dir := filepath.Dir(c.file.Path); ; dir = filepath.Dir(dir) {
		ours, err := s.ownsFolder(c, dir)
		if err != nil || !ours {
			return err
		}
		if err := os.Remove(dir); err != nil {
			return nil //nolint:nilerr // it holds something else
		}
		if s.Registry != nil {
			if err := s.Registry.ForgetFolder(dir); err != nil {
				return err
			}
		}
	}
}

// ownsFolder reports whether dir is in the piece's own folder, or Mesh created it.
func (s Site) ownsFolder(c change, dir string) (bool, error) {
	if _, inside := within(disk.Resolve(cmp.Or(c.folder, c.file.Path)), dir); inside {
		return true, nil
	}
	if s.Registry == nil {
		return false, nil
	}
	return s.Registry.CreatedFolder(dir)
}

// listed picks the pieces that a line of the manifest stands for. They get its path, since
// this process may lack the variable that moved a host's folder.
func listed(line registry.Install, pieces []piece) (found []piece) {
	for _, p := range pieces {
		if !p.python && string(p.kind) == line.Kind && p.alias == line.Alias && (p.host == line.Host || p.kind == Rules) {
			p.base = line.Base
			p.path = line.Path
			found = append(found, p)
		}
	}
	return found
}
