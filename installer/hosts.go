package installer

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mesh/installer/host"
)

// hostPath is where a file that a host names is: absolute for the user's, and otherwise relative to the work tree.
func (s Site) hostPath(h host.Host, file string) string {
	if !host.IsUser(file) {
		return file
	}
	return h.UserPath(file, s.UserHome, s.Getenv)
}

// existingPath is hostPath for a file that is there, or whose folder matches its pattern, and otherwise "".
func (s Site) existingPath(h host.Host, file string) string {
	if prefix, rest, isPattern := strings.Cut(file, "*"); isPattern {
		folders, _ := filepath.Glob(s.hostPath(h, prefix) + "*") // a bad pattern matches nothing
		if len(folders) == 0 {
			return ""
		}
		return filepath.Join(folders[0], rest)
	}
	path := s.hostPath(h, file)
	if _, err := os.Stat(s.locate(piece{base: baseOf(file), path: path})); err != nil {
		return ""
	}
	return path
}

func baseOf(file string) string {
	if host.IsUser(file) {
		return atUser
	}
	return inTree
}

// hostPiece starts a piece in a file that a host names.
func (s Site) hostPiece(h host.Host, kind Kind, file, purpose string) piece {
	p := piece{kind: kind, host: h.ID, base: baseOf(file), path: s.hostPath(h, file), alias: file, purpose: h.Name + "'s " + purpose}
	if other, has := h.Instead[file]; has {
		p.path = cmp.Or(s.existingPath(h, other), p.path)
	}
	return p
}

func (s Site) detected(h host.Host) bool {
	return slices.ContainsFunc(h.Signs, func(sign string) bool { return s.existingPath(h, sign) != "" }) ||
		slices.ContainsFunc(h.Programs, func(program string) bool { return len(onPath(program, s.Getenv)) > 0 })
}

// hostsWhere picks among the known hosts, in their usual order.
func hostsWhere(keep func(host.Host) bool) []host.Host {
	return slices.DeleteFunc(host.All(), func(h host.Host) bool { return !keep(h) })
}

// namedHosts are those that a person listed.
func namedHosts(names []string) ([]host.Host, error) {
	named := map[string]bool{}
	for _, name := range names {
		id := hostID(name)
		if _, known := host.Lookup(id); !known && id != "all" {
			return nil, fmt.Errorf("unknown agent %.40q: choose from %s, or all", name, strings.Join(host.IDs(), ", "))
		}
		named[id] = true
	}
	return hostsWhere(func(h host.Host) bool { return named[h.ID] || named["all"] }), nil
}

// hostID also accepts the names of two hosts' programs.
func hostID(name string) string {
	name = strings.ToLower(strings.TrimSpace(name))
	switch name {
	case "claude":
		return "claude-code"
	case "gemini":
		return "gemini-cli"
	}
	return name
}

// chooseHosts takes those that were named, or else those that are detected, or else for a project Claude Code and Codex.
func (s Site) chooseHosts(options Options) ([]host.Host, error) {
	if len(options.Hosts) > 0 {
		return namedHosts(options.Hosts)
	}
	if found := hostsWhere(s.detected); len(found) > 0 {
		return found, nil
	}
	if options.Scope == User {
		return nil, fmt.Errorf("no agent was found on this machine: pass --agents with some of %s", strings.Join(host.IDs(), ", "))
	}
	return namedHosts([]string{"claude-code", "codex"})
}
