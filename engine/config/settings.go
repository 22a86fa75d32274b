// Package config reads the user's settings and a repository's .mesh.toml.
// Whatever needs consent or guards privacy is in Settings; a repository has no say in it.
package config

import (
	"cmp"
	"errors"
	"path/filepath"
	"strings"
	"time"
)

// Settings joins the environment with config.toml. Where both speak of safety,
// the stricter wins, because hosts drop environment variables.
type Settings struct {
	UserHome  string `toml:"-"`
	Home      string `toml:"-"`
	Namespace string `toml:"-"`
	AgentID   string `toml:"-"`
	Team      string `toml:"-" json:"-"` // the remote that a cloud agent or a CI job joins
	TeamName  string `toml:"-"`          // the member that it joins as

	Passphrase string `toml:"-" json:"-"`

	Models            string `toml:"models"`
	HFEndpoint        string `toml:"hf_endpoint"`
	ModelSHA256       string `toml:"model_sha256"`
	TokenizerSHA256   string `toml:"tokenizer_sha256"`
	IdleUnloadSeconds int    `toml:"idle_unload_seconds"`

	AllowedHosts []string `toml:"allowed_hosts"`

	LockedNamespace       string `toml:"locked_namespace"`
	ReadOnly              bool   `toml:"read_only"`
	EnforceAgentOwnership bool   `toml:"enforce_agent_ownership"`
	MCPIncludePrivate     bool   `toml:"mcp_include_private"`
	BlockPrivateOverride  bool   `toml:"block_private_override"`
	AgentsMayApprove      bool   `toml:"agents_may_approve"`
	AgentsMayAdopt        bool   `toml:"agents_may_adopt"`
	AgentsMayLink         bool   `toml:"agents_may_link"`
	AgentsMayManage       bool   `toml:"agents_may_manage_network"`
	AllowCloudCapture     bool   `toml:"allow_cloud_capture"`
	EnableAutoSync        bool   `toml:"enable_auto_sync"`
	AgentsMayReadSecrets  bool   `toml:"agents_may_read_secrets"`
	WakeIdleSessions      bool   `toml:"wake_idle_sessions"`
	VaultSecrets          bool   `toml:"vault_secrets"`
	NoModelDownload       bool   `toml:"no_model_download"`
	NoAutoDaemon          bool   `toml:"no_auto_daemon"`
	Disable               bool   `toml:"disable"`
}

// LockToProject is the LockedNamespace that keeps agents to the project they work in.
const LockToProject = "1"

// Load reads the settings. It creates nothing.
func Load(getenv func(string) string) (Settings, error) {
	s := Settings{
		UserHome:  cmp.Or(getenv("HOME"), getenv("USERPROFILE")),
		Namespace: getenv("MESH_NAMESPACE"),
		AgentID:   getenv("MESH_AGENT_ID"),
		Team:      getenv("MESH_TEAM"),
		TeamName:  getenv("MESH_TEAM_NAME"),
	}
	home := cmp.Or(getenv("MESH_HOME"), getenv("MESH_DIR"))
	if home == "" && s.UserHome == "" {
		return s, errors.New("cannot tell where to keep data: set HOME or MESH_HOME")
	}
	s.Home = s.absolute(cmp.Or(home, "~/.mesh"))

	file, err := decodeFile(filepath.Join(s.Home, "config.toml"), &s)
	if err != nil {
		return s, err
	}
	if len(file.unknown) > 0 {
		// A misspelt safety setting must not pass for one that is in force.
		return s, errors.New(file.unknown[0])
	}

	err = s.applyEnvironment(getenv, file)
	return s, err
}

// IdleUnload is how long the sidecar keeps an unused model; zero is for ever.
func (s Settings) IdleUnload() time.Duration {
	return time.Duration(s.IdleUnloadSeconds) * time.Second
}

// absolute also expands "~", which hosts' config files pass on unexpanded.
func (s Settings) absolute(path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		path = filepath.Join(s.UserHome, path[1:])
	}
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}
