package installer

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"mesh/installer/host"
	"mesh/installer/internal/disk"
)

// StableBinary is a path of this program that outlives upgrades. Package managers keep
// the file in a folder named for its version, and move a link to it: the link is what lasts.
func StableBinary(getenv func(string) string) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", fmt.Errorf("cannot tell where mesh is installed: %w", err)
	}
	return stablePath(self, os.Args[0], getenv), nil
}

// stablePath prefers a link to this program: on PATH, in Homebrew's folder, or as it was called.
func stablePath(self, calledAs string, getenv func(string) string) string {
	if strings.HasPrefix(filepath.Base(self), "mesh-server") { // under that name it would only serve
		self = filepath.Join(filepath.Dir(self), "mesh"+programSuffix)
	}
	candidates := onPath("mesh", getenv)
	if prefix, _, ok := strings.Cut(self, "/Cellar/"); ok { // Homebrew, for a caller with a bare PATH
		candidates = append(candidates, filepath.Join(prefix, "bin", "mesh"))
	}
	if filepath.IsAbs(calledAs) && filepath.Base(calledAs) == filepath.Base(self) {
		candidates = append(candidates, calledAs)
	}
	for _, path := range candidates {
		if sameFile(path, self) {
			return path
		}
	}
	return self
}

// onPath is exec.LookPath for a PATH that is not this process's, and gives every match.
func onPath(program string, getenv func(string) string) []string {
	var found []string
	for _, dir := range filepath.SplitList(getenv("PATH")) {
		if path := filepath.Join(dir, program+programSuffix); filepath.IsAbs(dir) && isProgram(path) {
			found = append(found, path)
		}
	}
	return found
}

func isProgram(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && runnable(info)
}

// isGone reports whether a file calls a program by a path at which there is none.
func isGone(program string) bool { return filepath.IsAbs(program) && !isProgram(program) }

// goneBinary is the mesh that a piece's file calls, if that is no longer there.
func (p piece) goneBinary(file disk.File) string {
	if p.binary == nil {
		return ""
	}
	binary := p.binary(file.Data)
	if !isGone(binary) {
		return ""
	}
	return binary
}

// MovedBinary is the mesh that a host's session hooks were set up to call, if that is no longer there.
// They then run the one on PATH, but an MCP entry with the old path starts nothing.
func (s Site) MovedBinary(h host.Host) (string, error) {
	manifest, err := s.manifest()
	if err != nil {
		return "", err
	}
	for _, install := range manifest {
		if install.Host != h.ID || install.Kind != string(SessionHook) {
			continue
		}
		for _, p := range listed(install, s.hostHooks(h, SessionHook, s.workingBinary)) {
			file, err := s.read(p)
			if err != nil {
				return "", err
			}
			if gone := p.goneBinary(file); gone != "" {
				return gone, nil
			}
		}
	}
	return "", nil
}

// binaryChoice says which mesh a hook should call, given the one that it calls now.
type binaryChoice func(current string) string

// thisBinary always chooses the mesh that is running.
func (s Site) thisBinary(string) string { return s.Binary }

// workingBinary keeps any that works, or two installs would take turns at rewriting one hook.
func (s Site) workingBinary(current string) string {
	if current == "" {
		return s.Binary
	}
	if current == filepath.ToSlash(s.Binary) || isProgram(current) || !isProgram(s.Binary) {
		return current
	}
	return s.Binary
}

// sameFile reports whether two paths lead to one file that exists.
func sameFile(a, b string) bool {
	infoA, err := os.Stat(a)
	if err != nil {
		return false
	}
	infoB, err := os.Stat(b)
	return err == nil && os.SameFile(infoA, infoB)
}
