package installer

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mesh/installer/host"
	"mesh/installer/splice"
)

// Server is how a host is set up to start Mesh.
type Server struct {
	File    string   `json:"file"`
	Command []string `json:"command"`
	Python  bool     `json:"python,omitempty"` // it starts the Python Mesh

	entry  table
	shared bool // the file is a repository's
}

// serverIn reads a host's entry in one of its files. It is nil if that starts no Mesh.
func (s Site) serverIn(h host.Host, name string) (*Server, error) {
	if name == "" {
		return nil, nil
	}
	p := s.hostPiece(h, MCP, name, "")
	file, err := s.read(p)
	if err != nil {
		return nil, err
	}
	doc, err := splice.Parse(name, file.Data)
	if err != nil {
		return nil, err
	}
	t := tableIn(doc, h.Server)
	if t.isOff() || !t.startsMesh() && !t.isPython() {
		return nil, nil
	}
	return &Server{File: s.name(p), Command: t.command(), Python: t.isPython(), entry: t, shared: !host.IsUser(name)}, nil
}

// Getenv is the server's environment, in a host that was started in the given one.
func (s *Server) Getenv(outer func(string) string) func(string) string {
	return func(name string) string {
		if value, set := s.entry.get(s.entry.envKey() + "." + name).(string); set {
			return os.Expand(value, func(other string) string { return outer(strings.TrimPrefix(other, "env:")) })
		}
		if i := slices.Index(s.Command, "--namespace"); name == "MESH_NAMESPACE" && i > 0 && i+1 < len(s.Command) {
			return s.Command[i+1]
		}
		if s.entry.Forward != "" && strings.HasPrefix(name, "MESH_") && !slices.Contains(s.entry.words(s.entry.Forward), name) {
			return ""
		}
		return outer(name)
	}
}

// ErrNotTried marks a server that Mesh cannot start as its host would, though the host may.
var ErrNotTried = errors.New("not tried")

// Trial is a command that starts the server. It has none of the entry's other arguments, and no
// program of a repository's choosing, since strangers write those files.
func (s *Server) Trial(site Site) ([]string, error) {
	program, err := s.trustedProgram(site)
	if err != nil {
		return nil, err
	}
	if onlyServes(program) {
		return []string{program}, nil
	}
	if !slices.Contains(s.Command, "server") && !slices.Contains(s.Command, "mcp") && !slices.Contains(s.Command, "--mcp") {
		return nil, fmt.Errorf(`%s starts mesh without the argument "server"; add that`, s.File)
	}
	return []string{program, "server"}, nil
}

// trustedProgram is the path of the entry's program, if it is on PATH, is this mesh, or was chosen by the user.
func (s *Server) trustedProgram(site Site) (string, error) {
	program := s.Command[0]
	if program == filepath.Base(program) {
		found := onPath(strings.TrimSuffix(program, programSuffix), site.Getenv)
		if len(found) == 0 {
			return "", fmt.Errorf("%w: %s is not on this PATH; add %s to it", ErrNotTried, program, filepath.Dir(site.Binary))
		}
		return found[0], nil
	}
	if s.shared && !sameFile(program, site.Binary) || !filepath.IsAbs(program) {
		return "", fmt.Errorf("%w: %s names the program %s; run `mesh init` to have it call mesh from PATH", ErrNotTried, s.File, program)
	}
	if !isProgram(program) {
		return "", fmt.Errorf("%s starts %s, which is gone; run `mesh install`", s.File, program)
	}
	return program, nil
}

// onlyServes reports whether a program is mesh under the name mesh-server, with which it takes no command.
func onlyServes(program string) bool { return strings.Contains(filepath.Base(program), "-server") }
