package config

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"mesh/engine/choice"
)

// ProjectFile is the name of a repository's settings file.
const ProjectFile = ".mesh.toml"

// What the sidecar does about a rules block that has drifted.
const (
	DriftRepair = "repair"
	DriftWarn   = "warn"
)

// The bounds of a brief, in tokens. A repository may ask for no more than hosts pass on whole.
const (
	DefaultBriefTokens    = 500
	MinBriefTokens        = 50
	maxProjectBriefTokens = 2000
)

// Toolset is a group of MCP tools.
type Toolset string

const (
	CoreTools  Toolset = "core"
	CodeTools  Toolset = "code"
	AgentTools Toolset = "agents"
)

// Choices lists them.
func (Toolset) Choices() []Toolset { return []Toolset{CoreTools, CodeTools, AgentTools} }

// Project is a repository's .mesh.toml. Strangers write these, so nothing in it grants anything.
type Project struct {
	Namespace string `toml:"namespace"`
	Brief     struct {
		MaxTokens int `toml:"max_tokens"`
	} `toml:"brief"`
	Rules struct {
		Drift   string   `toml:"drift"`
		Release []string `toml:"release"`
	} `toml:"rules"`
	// Capture can only forbid what the user has allowed.
	Capture struct {
		AtStop    bool `toml:"at_stop"`
		LocalOnly bool `toml:"local_only"`
	} `toml:"capture"`
	Lessons struct {
		Ask bool `toml:"ask"`
	} `toml:"lessons"`

	Code struct {
		Exclude []string `toml:"exclude"`
	} `toml:"code"`
	Risks struct {
		Patterns []RiskPattern `toml:"patterns"`
	} `toml:"risks"`
	Architecture struct {
		Rules []ImportRule `toml:"rules"`
	} `toml:"architecture"`
	MCP struct {
		Toolsets []Toolset `toml:"toolsets"`
	} `toml:"mcp"`
	// Team only tells a person where the team's memory is. Mesh never connects on its word.
	Team struct {
		Remote string `toml:"remote"`
	} `toml:"team"`
	Agent Agent `toml:"agent"`

	// HasAgent says that the file has an [agent] table, however empty.
	HasAgent bool `toml:"-"`
	// Unknown has a line for each key that this version does not know.
	Unknown []string `toml:"-"`
	// Broken marks the stand-in for a file that could not be read.
	Broken bool `toml:"-"`
}

// Agent is what a folder suggests for itself in the network. A person approves it, and it has no key for a group or a rule.
type Agent struct {
	ID           string   `toml:"id"`
	Name         string   `toml:"name"`
	Description  string   `toml:"description"`
	Runtime      string   `toml:"runtime"`
	Capabilities []string `toml:"capabilities"`
	ResponseMode string   `toml:"response_mode"`
	Persona      string   `toml:"persona"`
}

// DefaultProject is what a repository without a .mesh.toml gets.
func DefaultProject() Project {
	var p Project
	p.Brief.MaxTokens = DefaultBriefTokens
	p.Rules.Drift = DriftRepair
	p.Capture.AtStop = true
	p.Lessons.Ask = true
	p.MCP.Toolsets = CoreTools.Choices()
	p.Agent.ResponseMode = "always"
	return p
}

// LoadProject reads root's .mesh.toml, if there is one. With an error it returns the
// defaults, but with repairs, capture and requests restricted, as the broken file may have said.
func LoadProject(root string) (Project, error) {
	p := DefaultProject()
	file, err := decodeFile(filepath.Join(root, ProjectFile), &p)
	if err != nil {
		return brokenProject(), err
	}
	p.Rules.Drift = strings.ToLower(p.Rules.Drift)
	if err := p.validate(); err != nil {
		return brokenProject(), err
	}
	p.Unknown = file.unknown
	p.HasAgent = slices.ContainsFunc(file.meta.Keys(), func(key toml.Key) bool { return key[0] == "agent" })
	return p, nil
}

func brokenProject() Project {
	p := DefaultProject()
	p.Broken = true
	p.Rules.Drift = DriftWarn
	p.Capture.AtStop = false
	p.Capture.LocalOnly = true
	p.Lessons.Ask = false
	return p
}

func (p Project) validate() error {
	if p.Namespace != "" {
		if err := CheckNamespace(p.Namespace); err != nil {
			return fmt.Errorf("%s: %w", ProjectFile, err)
		}
	}
	if n := p.Brief.MaxTokens; n < MinBriefTokens || n > maxProjectBriefTokens {
		return fmt.Errorf("%s: brief.max_tokens is %d: give %d to %d", ProjectFile, n, MinBriefTokens, maxProjectBriefTokens)
	}
	if p.Rules.Drift != DriftRepair && p.Rules.Drift != DriftWarn {
		return fmt.Errorf("%s: rules.drift must be %q or %q", ProjectFile, DriftRepair, DriftWarn)
	}
	for i := range p.MCP.Toolsets {
		if err := choice.Pick("mcp.toolsets", &p.MCP.Toolsets[i], ""); err != nil {
			return fmt.Errorf("%s: %w", ProjectFile, err)
		}
	}
	return nil
}
