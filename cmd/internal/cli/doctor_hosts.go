package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"mesh/engine/config"
	"mesh/engine/project"
	"mesh/installer"
)

func (a *app) examineHosts(ctx context.Context, x *examination, s status) {
	site, err := a.site(project.Place{})
	if err != nil {
		x.try("Hosts", err, fault, "")
		return
	}
	var absent []string
	probes := map[string]func() (int, error){} // most hosts start the same command
	for _, h := range s.Hosts {
		if !h.Detected && !h.Installed {
			absent = append(absent, h.ID)
			continue
		}
		description, whole := s.describeHost(h)
		x.add(h.Name, whole, warning, description)
		if h.Server == nil {
			continue
		}
		if split := a.splitStores(h.Server, s.Namespace); split != "" {
			x.add(h.Name+" store", false, fault, split)
		}
		name := h.Name + " server"
		command, err := h.Server.Trial(site)
		switch key := strings.Join(command, " "); {
		case h.Server.Python:
			x.add(name, false, warning, h.Server.File+" starts the Python Mesh; `mesh install`, or in a project `mesh init`, replaces it")
		case errors.Is(err, installer.ErrNotTried):
			x.try(name, err, warning, "")
		case err != nil:
			x.try(name, err, fault, "")
		default:
			if probes[key] == nil {
				probes[key] = sync.OnceValues(func() (int, error) { return a.probe(ctx, command) })
			}
			tools, err := probes[key]()
			if err != nil {
				err = fmt.Errorf("`%s` does not work: %w; put a working mesh there, or run `mesh install` with one", key, err)
			}
			x.try(name, err, fault, fmt.Sprintf("`%s` offers %d tools, and wrote and recalled in a scratch store", key, tools))
		}
	}
	if absent = slices.DeleteFunc(absent, func(id string) bool { return id == "generic" }); len(absent) > 0 {
		x.add("Other hosts", true, fine, "not found on this machine: "+strings.Join(absent, ", "))
	}
}

// splitStores says how a host's server would open another store than its hooks and git's, which have this shell's environment.
func (a *app) splitStores(server *installer.Server, namespace string) string {
	hooks := a.engine.Settings
	served, _ := config.Load(server.Getenv(a.getenv)) // the two fields are set before anything can fail
	fix := func(variable string) string {
		return fmt.Sprintf("; set %s only in your shell's profile, take it out of %s, and run `mesh init` to have it passed on", variable, server.File)
	}
	switch {
	case served.Home != hooks.Home:
		return fmt.Sprintf("its server would keep data in %s, and the hooks in %s", served.Home, hooks.Home) + fix("MESH_HOME")
	case served.Namespace != hooks.Namespace && served.Namespace != namespace:
		return fmt.Sprintf("its server would use the namespace %s, and the hooks %s", cmp.Or(served.Namespace, "of the project"), namespace) + fix("MESH_NAMESPACE")
	}
	return ""
}
