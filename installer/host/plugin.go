package host

import "strings"

// PluginFlag ends the arguments of a plugin's hook, which does nothing if the installer has set up the same one.
const PluginFlag = "--plugin"

// PluginVariable has the host's id for a plugin's server, if the host would start that beside the installer's.
const PluginVariable = "MESH_PLUGIN"

// Plugin is how a host keeps Mesh's plugin, if there is one for it.
type Plugin struct {
	File string   // of the user's
	Key  []string // in File; it is set, and not false, while the host has the plugin

	DropsTwin bool // it leaves out the plugin's server when it runs another with the same command
}

// pluginID is the plugin's name and that of its marketplace.
const pluginID = "mesh@mesh"

// notOnPathNotice is missingNotice for a plugin, which knows no other place.
const notOnPathNotice = "Mesh has no brief, because its plugin cannot find the mesh program. " +
	"Tell the user to install Mesh and put it on PATH, or to remove the plugin."

// PluginCalls lists the lifecycle hooks as a plugin makes them. The command guard is a person's own choice, so it has none.
func (h Host) PluginCalls() []Call {
	calls := h.Calls(false)
	for i, call := range calls {
		calls[i].Args += " " + PluginFlag
		if call.IfMissing != "" {
			calls[i].IfMissing = strings.TrimSpace(string(h.Output(call.Event, notOnPathNotice)))
		}
	}
	return calls
}
