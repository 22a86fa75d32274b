// Package plugin writes the plugins in this repository's plugins folder, from the installer's table of hosts.
// A plugin is the same on every machine, so it calls the mesh on PATH.
package plugin

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"mesh/installer"
	"mesh/installer/host"
	"mesh/installer/splice"
)

// Folder holds a plugin for each host. No host loads it from a repository that it merely works in.
const Folder = "plugins"

// Files gives the content of each file by its path in the repository.
func Files() (map[string][]byte, error) {
	files := map[string][]byte{}
	for _, l := range layouts() {
		own, err := l.files()
		if err != nil {
			return nil, fmt.Errorf("the plugin for %s: %w", l.host, err)
		}
		for name, data := range own {
			files[folderOf(l.host)+"/"+name] = data
		}
		if l.marketplace == "" {
			continue
		}
		files[l.marketplace], err = document(l.listing)
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

func folderOf(hostID string) string { return Folder + "/" + hostID }

// files are those in the plugin's own folder.
func (l layout) files() (map[string][]byte, error) {
	h, _ := host.Lookup(l.host) // the layouts name known hosts
	hooks, err := l.hooks(h)
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{"hooks/hooks.json": hooks, "skills/" + installer.SkillFile: installer.SkillText()}

	files[l.manifest], err = l.manifestAt(h, "")
	if err != nil {
		return nil, err
	}
	files[l.manifest], err = l.manifestAt(h, version(files))
	return files, err
}

// version changes whenever the files do, since a host updates its copy only for a new version.
func version(files map[string][]byte) string {
	sum := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		sum.Write(files[name])
	}
	return fmt.Sprintf("1.0.0-g%.4x", sum.Sum(nil))
}

// manifestAt is the manifest of one version, with the MCP entry that the installer would write.
func (l layout) manifestAt(h host.Host, version string) ([]byte, error) {
	settings := []host.Setting{set("name", name), set("version", version), set("description", description)}
	settings = append(settings, l.about...)
	for _, setting := range slices.Concat(h.Server.Launch, h.Server.Options, l.server) {
		if setting.Key != h.Server.Switch { // the person switches the whole plugin
			settings = append(settings, set("mcpServers."+l.serverName+"."+setting.Key, setting.Value))
		}
	}
	return document(settings)
}

func (l layout) hooks(h host.Host) ([]byte, error) {
	doc, err := splice.Parse("hooks.json", nil)
	if err != nil {
		return nil, err
	}
	for _, call := range h.PluginCalls() {
		list, item := h.HookEntry(call, l.command(call))
		if err := doc.Append(list, item); err != nil {
			return nil, err
		}
		if l.windowsKey == "" {
			continue
		}
		items, _ := doc.Get(list...).([]any) // it has just been appended to
		key := slices.Concat(list, []string{fmt.Sprint(len(items) - 1), "hooks", "0", l.windowsKey})
		if err := doc.Set(key, portableCommand(call)); err != nil {
			return nil, err
		}
	}
	return doc.Bytes(), nil
}

func document(settings []host.Setting) ([]byte, error) {
	doc, err := splice.Parse("plugin.json", nil)
	if err != nil {
		return nil, err
	}
	for _, setting := range settings {
		if err := doc.Set(strings.Split(setting.Key, "."), setting.Value); err != nil {
			return nil, err
		}
	}
	return doc.Bytes(), nil
}

func set(key string, value any) host.Setting { return host.Setting{Key: key, Value: value} }
