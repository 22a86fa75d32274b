// Package discover finds the folders that look like agent projects, and reads what they suggest for themselves. It never writes.
package discover

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mesh/engine/config"
	"mesh/engine/guard"
	"mesh/engine/network"
)

const dorkFile = ".dork/agent.json"

// sign is a file, or with a closing slash a folder, that marks an agent project.
type sign struct{ path, runtime string }

// signs lists them. The first that a folder has names its runtime, so AGENTS.md, which many hosts read, is last.
func signs() []sign {
	return []sign{
		{config.ProjectFile, ""}, {dorkFile, ""},
		{"CLAUDE.md", "claude-code"},
		{".cursor/", "cursor"}, {".cursorrules", "cursor"},
		{".codex/", "codex"},
		{".windsurf/", "windsurf"}, {".windsurfrules", "windsurf"},
		{"GEMINI.md", "gemini"}, {".gemini/", "gemini"},
		{".clinerules", "cline"},
		{".roo/", "roo-code"}, {".roorules", "roo-code"},
		{".github/copilot-instructions.md", "copilot"}, {".github/instructions/", "copilot"}, {".github/agents/", "copilot"},
		{".amazonq/", "amazon-q"},
		{".continue/", "continue"},
		{"AGENTS.md", "claude-code"},
	}
}

func (s sign) isIn(dir string) bool {
	info, err := os.Lstat(filepath.Join(dir, s.path))
	return err == nil && (info.IsDir() || !strings.HasSuffix(s.path, "/"))
}

// Manifest is what a folder suggests. Its profile has passed the gate, and is valid whatever the files hold.
type Manifest struct {
	network.Profile
	Signs    []string
	Table    config.Agent // as .mesh.toml has it
	HasTable bool
	Wished   string   // the namespace that .mesh.toml names
	Unknown  []string // its keys that mean nothing
	Problem  error    // why a manifest was left out
}

// Exists reports whether the folder has a manifest, even a broken one.
func (m Manifest) Exists() bool {
	return m.HasTable || m.Problem != nil || slices.Contains(m.Signs, dorkFile)
}

// Read takes the [agent] table or else a DorkOS manifest, and fills the gaps from the folder's name and signs.
func Read(dir string) Manifest {
	var m Manifest
	guess := network.Profile{Name: network.Slug(filepath.Base(dir))}
	for _, s := range signs() {
		if s.isIn(dir) {
			m.Signs, guess.Runtime = append(m.Signs, s.path), cmp.Or(guess.Runtime, s.runtime)
		}
	}
	if m.Problem = m.read(dir); m.Problem != nil {
		m.Profile = network.Profile{}
	}
	m.Name = cmp.Or(m.Name, guess.Name)
	if m.Table.ID == "" { // a table that was approved is whole: what it leaves out is meant to be empty
		m.Runtime = cmp.Or(m.Runtime, guess.Runtime)
		m.Description = cmp.Or(m.Description, describe(dir, "CLAUDE.md"), describe(dir, "AGENTS.md"))
	}
	_ = m.Check() // read has checked all that can fail
	return m
}

func (m *Manifest) read(dir string) (err error) {
	source, table := config.ProjectFile, config.Agent{}
	if slices.Contains(m.Signs, source) {
		if err := staysInside(dir, source); err != nil {
			return err
		}
		project, err := config.LoadProject(dir)
		if err != nil {
			return err
		}
		m.Table, m.HasTable, m.Wished, m.Unknown = project.Agent, project.HasAgent, project.Namespace, project.Unknown
	}
	if table = m.Table; !m.HasTable && slices.Contains(m.Signs, dorkFile) {
		source = dorkFile
		if table, err = readDork(dir); err != nil {
			return err
		}
	}
	m.Profile = network.Profile{
		Name: network.Slug(cmp.Or(strings.TrimSpace(table.Name), filepath.Base(dir))), Description: table.Description, Runtime: strings.TrimSpace(table.Runtime),
		Capabilities: table.Capabilities, ResponseMode: network.ResponseMode(table.ResponseMode), Persona: table.Persona,
	}
	if network.IsID(table.ID) {
		m.ID = table.ID
	}
	if err := m.Check(); err != nil {
		return fmt.Errorf("%s: %w", source, err)
	}
	return nil
}

// readDork leaves out the manifest's namespace, which in DorkOS picks the group.
func readDork(dir string) (config.Agent, error) {
	var dork struct {
		ID, Name, Description, Runtime, Persona string
		Capabilities                            []string
		Behavior                                struct{ ResponseMode string }
		PersonaEnabled                          *bool
	}
	data, err := readInside(dir, dorkFile)
	if err != nil {
		return config.Agent{}, err
	}
	err = json.Unmarshal(data, &dork)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("%s cannot be a JSON %s", cmp.Or(wrong.Field, "the manifest"), wrong.Value)
	} else if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		err = fmt.Errorf("line %d: %w", 1+strings.Count(string(data[:syntax.Offset]), "\n"), err)
	} else if err == nil && strings.TrimSpace(dork.Name) == "" {
		err = errors.New("it has no name")
	}
	if err != nil {
		return config.Agent{}, fmt.Errorf("%s: %s; mend that", dorkFile, guard.OneLine(err.Error()))
	}
	if dork.PersonaEnabled != nil && !*dork.PersonaEnabled {
		dork.Persona = ""
	}
	return config.Agent{ID: dork.ID, Name: dork.Name, Description: dork.Description, Runtime: dork.Runtime,
		Capabilities: dork.Capabilities, ResponseMode: dork.Behavior.ResponseMode, Persona: dork.Persona}, nil
}

// staysInside refuses a link out of the folder, by which a stranger could have a private file copied into a profile.
func staysInside(dir, name string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if _, err = root.Stat(filepath.FromSlash(name)); err == nil || errors.Is(err, fs.ErrPermission) {
		return err
	}
	return fmt.Errorf("%s is a link that leads nowhere or out of its folder: make it a plain file", name)
}

func readInside(dir, name string) ([]byte, error) {
	if err := staysInside(dir, name); err != nil {
		return nil, err
	}
	return config.ReadText(filepath.Join(dir, name))
}
