// Package host describes the agent hosts: the files that each reads, and what its hooks must print.
// A host is data; the installer acts on it.
package host

import "slices"

// Host is one agent program. Its paths use slashes. Those that start with "~/" are the user's,
// and the others are relative to the work tree.
type Host struct {
	ID       string
	Name     string
	Programs []string          // it is detected by one of these on PATH,
	Signs    []string          // or by one of these files or folders
	Moves    []Move            // the variables that move its folders
	Instead  map[string]string // for a file, the one that is read in its place if it exists; a folder may be a pattern

	Server  Entry     // the MCP entry
	Visible []Setting // from the top of Server's file; they put the tools in the model's first request
	Allow   Entry     // lets Mesh's tools run without a prompt; consent is personal, so it has only a User file
	Skills  []string  // the folders it reads skills from, the best first
	Hooks   Hooks
	Trust   Trust
	Plugin  Plugin

	Rules   []RulesFile // the rules files it reads, the best place for the block first
	Imports bool        // a line "@path" in a rules file includes that file
}

// Entry is a table of settings in a JSON, TOML or YAML file.
type Entry struct {
	User, Project string    // the file in each scope, if there is one
	Key           string    // where the table sits
	Within        string    // a key around Key that has a dot in its name
	List          string    // the key of a list, if the table is the item there whose name is Key
	IfNoFile      string    // what to say if the file is missing, where Mesh may not begin it
	Launch        []Setting // written only in a new table
	Options       []Setting // also added to one that is there
	Switch        string    // the key that turns the entry off when it is false
	Env           string    // the key of the variables that it sets, if not "env"
	Forward       string    // the key that lists the variables to pass on, in a host that drops the others
	Text          string    // in place of Key and the settings, for a TOML file that is Mesh's own
}

// Setting is a value under a dotted key. The items of a []string join the list that is there;
// any other value is written only where the key is missing.
type Setting struct {
	Key   string
	Value any
}

// Trust is what only the person may do before Mesh's files take effect.
type Trust struct {
	Always  string
	Project string // for a project's files
	Hooks   string
}

// RulesFile is a rules file that a host reads unless one of HiddenBy exists.
type RulesFile struct {
	Path     string
	HiddenBy []string
	Create   bool   // Mesh may create it for the block
	Head     string // what a new one must start with to be always read
}

// descriptions has a function for each host, in the order in which they are shown. A new host is added here.
func descriptions() []func() Host {
	return []func() Host{
		claudeCode, claudeDesktop, codex, geminiCLI, openCode, copilot, cursor, windsurf, antigravity,
		vsCode, kiro, amazonQ, cline, rooCode, continueDev, continueCLI, amp, zed, generic,
	}
}

// All lists the known hosts.
func All() (hosts []Host) {
	for _, describe := range descriptions() {
		hosts = append(hosts, describe())
	}
	return hosts
}

// Lookup finds a host by its id.
func Lookup(id string) (Host, bool) {
	for _, describe := range descriptions() {
		if h := describe(); h.ID == id {
			return h, true
		}
	}
	return Host{}, false
}

// IDs lists the known hosts' ids.
func IDs() (ids []string) {
	for _, h := range All() {
		ids = append(ids, h.ID)
	}
	return ids
}

// server is the MCP entry that most hosts take, in the user's file and the project's.
func server(user, project string, first ...Setting) Entry {
	return Entry{
		User:    user,
		Project: project,
		Key:     "mcpServers.mesh",
		Launch:  slices.Concat(first, []Setting{{"command", "mesh"}, {"args", []string{"server"}}}),
	}
}

func stdio() Setting { return Setting{"type", "stdio"} }

// create is a rules file that Mesh may create.
func create(path string) RulesFile { return RulesFile{Path: path, Create: true} }

// Front matter with which hosts read a rules file in every session.
const (
	alwaysApply = "---\nalwaysApply: true\n---\n"
	alwaysOn    = "---\ntrigger: always_on\n---\n"
)
