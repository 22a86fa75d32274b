package cli

import (
	"context"
	"slices"

	"mesh/installer"
	"mesh/installer/host"
)

// A host may have Mesh's plugin beside what `mesh init` or `mesh install` set up. The plugin then gives way.

// pluginHookGivesWay takes the arguments of `mesh hook`.
func (a *app) pluginHookGivesWay(args []string) bool {
	h, known := host.Lookup(args[0])
	if !known || !slices.Contains(args, host.PluginFlag) {
		return false
	}
	return a.settingsAt("").HasHook(h, host.Event(args[1]), slices.Contains(args, host.ReadFlag))
}

func (a *app) pluginServerGivesWay(ctx context.Context) bool {
	h, known := host.Lookup(a.getenv(host.PluginVariable))
	if !known {
		return false
	}
	place, _ := a.engine.Projects.Places.Locate(ctx, a.caller.Dir) // without a project, the user's settings still count
	return a.settingsAt(place.Root).HasOtherServer(h)
}

// settingsAt is a site that is only for reading the hosts' files.
func (a *app) settingsAt(root string) installer.Site {
	return installer.Site{Root: root, UserHome: a.engine.Settings.UserHome, Getenv: a.getenv}
}
