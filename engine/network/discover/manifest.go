// Package discover finds the folders that look like agent projects, and reads what they suggest for themselves. It never writes.
package discover

import (
	"bytes"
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

// marker is a file, or with a closing slash a folder, that marks an agent project.
type marker struct{ path, runtime string }

// markers lists them all. The first that a folder has names its runtime, so AGENTS.md, which many hosts read, is last.
func markers() []marker {
	return []marker{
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

func (m marker) isIn(dir string) bool {
	info, err := os.Lstat(filepath.Join(dir, m.path))
	return err == nil && (info.IsDir() || !strings.HasSuffix(m.path, "/"))
}

// Manifest is what a folder suggests. Its profile has passed the gate, and is valid whatever the files hold.
type Manifest struct {
	network.Profile
	Signs    []string     // the files and folders that mark it as an agent project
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
	for _, marker := range markers() {
		if marker.isIn(dir) {
			m.Signs = append(m.Signs, marker.path)
			guess.Runtime = cmp.Or(guess.Runtime, marker.runtime)
		}
	}

	m.Problem = m.read(dir)
	if m.Problem != nil {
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
	if slices.Contains(m.Signs, config.ProjectFile) {
		if err := m.readProjectFile(dir); err != nil {
			return err
		}
	}
	source := config.ProjectFile
	table := m.Table
	if !m.HasTable && slices.Contains(m.Signs, dorkFile) {
		source = dorkFile
		table, err = readDork(dir)
		if err != nil {
			return err
		}
	}

	m.Profile = network.Profile{
		Name:         network.Slug(cmp.Or(strings.TrimSpace(table.Name), filepath.Base(dir))),
		Description:  table.Description,
		Runtime:      strings.TrimSpace(table.Runtime),
		Capabilities: table.Capabilities,
		ResponseMode: network.ResponseMode(table.ResponseMode),
		Persona:      table.Persona,
	}
	if network.IsID(table.ID) {
		m.ID = table.ID
	}
	if err := m.Check(); err != nil {
		return fmt.Errorf("%s: %w", source, err)
	}
	return nil
}

func (m *Manifest) readProjectFile(dir string) error {
	if err := staysInside(dir, config.ProjectFile); err != nil {
		return err
	}
	project, err := config.LoadProject(dir)
	if err != nil {
		return err
	}
	m.Table = project.Agent
	m.HasTable = project.HasAgent
	m.Wished = project.Namespace
	m.Unknown = project.Unknown
	return nil
}

// readDork reads a DorkOS manifest. It leaves out the namespace, which in DorkOS picks the group.
func readDork(dir string) (config.Agent, error) {
	data, err := readInside(dir, dorkFile)
	if err != nil {
		return config.Agent{}, err
	}
	agent, err := parseDork(data)
	if err != nil {
		return config.Agent{}, fmt.Errorf("%s: %s; mend that", dorkFile, guard.OneLine(err.Error()))
	}
	return agent, nil
}

func parseDork(data []byte) (config.Agent, error) {
	var dork struct {
		ID, Name, Description, Runtime, Persona string
		Capabilities                            []string
		Behavior                                struct{ ResponseMode string }
		PersonaEnabled                          *bool
	}
	if err := json.Unmarshal(data, &dork); err != nil {
		return config.Agent{}, explainJSON(err, data)
	}
	if strings.TrimSpace(dork.Name) == "" {
		return config.Agent{}, errors.New("it has no name")
	}
	if dork.PersonaEnabled != nil && !*dork.PersonaEnabled {
		dork.Persona = ""
	}
	return config.Agent{
		ID:           dork.ID,
		Name:         dork.Name,
		Description:  dork.Description,
		Runtime:      dork.Runtime,
		Capabilities: dork.Capabilities,
		ResponseMode: dork.Behavior.ResponseMode,
		Persona:      dork.Persona,
	}, nil
}

// explainJSON words a decoding error by the field or the line that is wrong.
func explainJSON(err error, data []byte) error {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s cannot be a JSON %s", cmp.Or(wrong.Field, "the manifest"), wrong.Value)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: %w", 1+bytes.Count(data[:syntax.Offset], []byte("\n")), err)
	}
	return err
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
