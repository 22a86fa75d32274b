package health

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"mesh/cmd/internal/setup"
	"mesh/engine/config"
	"mesh/engine/project"
	"mesh/installer"
)

func (d doctor) checkHosts(ctx context.Context, s Status) {
	site, err := setup.Site(d.Engine, project.Place{}, d.Getenv)
	if err != nil {
		d.add("Hosts", Fail, err.Error())
		return
	}

	var absent []string
	probed := map[string]Check{} // by command, since most hosts start the same one
	for _, h := range s.Hosts {
		if !h.Detected && !h.Installed {
			if h.ID != "generic" {
				absent = append(absent, h.ID)
			}
			continue
		}

		d.addComponent(s.host(h))
		if h.Server == nil {
			continue
		}
		if mismatch := d.storeMismatch(h.Server, s.Namespace); mismatch != "" {
			d.add(h.Name+" store", Fail, mismatch)
		}
		server := d.checkServer(ctx, site, h.Server, probed)
		d.add(h.Name+" server", server.Verdict, server.Detail)
	}
	if len(absent) > 0 {
		d.add("Other hosts", OK, "not found on this machine: "+strings.Join(absent, ", "))
	}
}

// checkServer tries the MCP server that a host would start, unless its command has been probed already.
func (d doctor) checkServer(ctx context.Context, site installer.Site, server *installer.Server, probed map[string]Check) Check {
	if server.Python {
		return Check{Verdict: Warn, Detail: server.File + " starts the Python Mesh; `mesh install`, or in a project `mesh init`, replaces it"}
	}
	command, err := server.Trial(site)
	if errors.Is(err, installer.ErrNotTried) {
		return Check{Verdict: Warn, Detail: err.Error()}
	}
	if err != nil {
		return Check{Verdict: Fail, Detail: err.Error()}
	}

	line := strings.Join(command, " ")
	if check, ok := probed[line]; ok {
		return check
	}
	tools, err := probe(ctx, command, d.Getenv)
	check := Check{Verdict: OK, Detail: fmt.Sprintf("`%s` offers %d tools, and wrote and recalled in a scratch store", line, tools)}
	if err != nil {
		check.Verdict = Fail
		check.Detail = fmt.Sprintf("`%s` does not work: %v; put a working mesh there, or run `mesh install` with one", line, err)
	}
	probed[line] = check
	return check
}

// storeMismatch says how a host's server would open another store than the hooks do, which have this shell's environment.
// It is empty if they agree.
func (d doctor) storeMismatch(server *installer.Server, namespace string) string {
	hooks := d.Engine.Settings
	served, _ := config.Load(server.Getenv(d.Getenv)) // Home and Namespace are set before anything can fail

	var mismatch, variable string
	switch {
	case served.Home != hooks.Home:
		mismatch = fmt.Sprintf("its server would keep data in %s, and the hooks in %s", served.Home, hooks.Home)
		variable = "MESH_HOME"
	case served.Namespace != hooks.Namespace && served.Namespace != namespace:
		mismatch = fmt.Sprintf("its server would use the namespace %s, and the hooks %s", cmp.Or(served.Namespace, "of the project"), namespace)
		variable = "MESH_NAMESPACE"
	default:
		return ""
	}
	return fmt.Sprintf("%s; set %s only in your shell's profile, take it out of %s, and run `mesh init` to have it passed on",
		mismatch, variable, server.File)
}
