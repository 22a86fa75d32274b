package config

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// applyEnvironment lays the environment over what was read from config.toml.
func (s *Settings) applyEnvironment(getenv func(string) string, file decoded) error {
	s.applyPermissions(getenv, file)
	s.applyRestrictions(getenv)
	s.applyAllowedHosts(getenv)

	s.Models = s.absolute(cmp.Or(getenv("MESH_MODELS"), s.Models, filepath.Join(s.Home, "models")))
	s.Passphrase = getenv("MESH_PASSPHRASE")
	s.HFEndpoint = cmp.Or(getenv("HF_ENDPOINT"), s.HFEndpoint)
	s.ModelSHA256 = cmp.Or(getenv("MESH_MODEL_SHA256"), s.ModelSHA256)
	s.TokenizerSHA256 = cmp.Or(getenv("MESH_TOKENIZER_SHA256"), s.TokenizerSHA256)

	if value := getenv("MESH_IDLE_UNLOAD_SECONDS"); value != "" {
		seconds, err := strconv.Atoi(value)
		if err != nil || seconds < 0 {
			return fmt.Errorf("MESH_IDLE_UNLOAD_SECONDS is %q: give a whole number of seconds", value)
		}
		s.IdleUnloadSeconds = seconds
	}
	return nil
}

// applyPermissions lets a variable withdraw a permission, and grant one only if the file does not mention it.
func (s *Settings) applyPermissions(getenv func(string) string, file decoded) {
	permissions := map[string]*bool{
		"mcp_include_private": &s.MCPIncludePrivate,
		"allow_cloud_capture": &s.AllowCloudCapture,
		"enable_auto_sync":    &s.EnableAutoSync,
	}
	for key, permitted := range permissions {
		value := getenv("MESH_" + strings.ToUpper(key))
		if file.meta.IsDefined(key) {
			*permitted = *permitted && !isOff(value)
		} else {
			*permitted = isOn(value)
		}
	}
}

// applyRestrictions lets a variable add a restriction, but never lift one.
func (s *Settings) applyRestrictions(getenv func(string) string) {
	restrictions := map[string]*bool{
		"MESH_READ_ONLY":               &s.ReadOnly,
		"MESH_ENFORCE_AGENT_OWNERSHIP": &s.EnforceAgentOwnership,
		"MESH_BLOCK_PRIVATE_OVERRIDE":  &s.BlockPrivateOverride,
		"MESH_NO_MODEL_DOWNLOAD":       &s.NoModelDownload,
		"MESH_NO_AUTO_DAEMON":          &s.NoAutoDaemon,
		"MESH_VAULT_SECRETS":           &s.VaultSecrets,
		"MESH_DISABLE":                 &s.Disable,
	}
	for name, restricted := range restrictions {
		if value := getenv(name); value != "" && !isOff(value) {
			*restricted = true
		}
	}

	if lock := getenv("MESH_LOCKED_NAMESPACE"); s.LockedNamespace == "" && !isOff(lock) {
		s.LockedNamespace = lock
	}
	if isOn(s.LockedNamespace) {
		s.LockedNamespace = LockToProject
	}
}

// applyAllowedHosts keeps only the hosts that both name, if the file and the variable each have a list.
func (s *Settings) applyAllowedHosts(getenv func(string) string) {
	hosts := strings.Fields(strings.ReplaceAll(getenv("MESH_ALLOWED_HOSTS"), ",", " "))
	switch {
	case s.AllowedHosts == nil:
		s.AllowedHosts = hosts
	case len(hosts) > 0:
		s.AllowedHosts = slices.DeleteFunc(s.AllowedHosts, func(host string) bool { return !slices.Contains(hosts, host) })
	}
}

func isOn(value string) bool {
	value = strings.ToLower(value)
	return value == "1" || value == "true" || value == "yes" || value == "on"
}

func isOff(value string) bool {
	value = strings.ToLower(value)
	return value == "0" || value == "false" || value == "no" || value == "off"
}
