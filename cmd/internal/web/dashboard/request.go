package dashboard

import (
	"context"
	"net/http"
	"slices"

	"mesh/cmd/internal/setup"
	"mesh/engine"
	"mesh/engine/caller"
	"mesh/engine/ops/agents"
	"mesh/engine/project"
)

// request is a call on one project.
type request struct {
	*http.Request
	Root     string // the path that projects are under
	Project  string
	Projects []string

	ctx    context.Context // outlives the browser's interest, so that a change is never left half done
	engine *engine.Engine
	caller caller.Caller
	next   string // set by an action, the address on its own page that is shown afterwards

	alwaysPrivate bool // as the dashboard was started
	writeManifest agents.ManifestWriter
	health        *healthCache
}

// own is the project in which the dashboard was started.
func (d *Dashboard) own(ctx context.Context) (string, error) {
	p, err := d.Engine.Projects.Open(ctx, d.Caller, project.Reads)
	if err != nil {
		return "", err
	}
	if p.Namespace == "" {
		d.formerName.Store(p.Name())
	}
	return p.Name(), nil
}

func (d *Dashboard) goHome(w http.ResponseWriter, r *http.Request) {
	own, err := d.own(r.Context())
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	http.Redirect(w, r, d.root+own+"/"+pages()[0].Name, http.StatusSeeOther)
}

func (d *Dashboard) inProject(handle func(http.ResponseWriter, *request)) http.HandlerFunc {
	return func(w http.ResponseWriter, asked *http.Request) {
		r := &request{Request: asked, Root: d.root, Project: asked.PathValue("project"), ctx: project.Uninterrupted(asked.Context()), engine: d.Engine, caller: d.Caller,
			alwaysPrivate: d.Caller.IncludePrivate, writeManifest: setup.ManifestWriter(d.Engine, d.Getenv), health: &d.health}
		own, err := d.own(r.ctx)
		if err == nil {
			r.Projects, err = d.Engine.Projects.Stores.Namespaces()
		}
		r.Projects = slices.Compact(slices.Sorted(slices.Values(append(r.Projects, own))))
		if d.formerName.Load() == r.Project && !slices.Contains(r.Projects, r.Project) { // the page that is open goes on working
			r.Project = own
		}
		if err == nil && r.Project != own {
			r.caller, err = d.Engine.Projects.CallerIn(r.ctx, d.Caller, r.Project)
		}
		r.caller.IncludePrivate = r.alwaysPrivate || slices.Contains([]string{"1", "only"}, r.URL.Query().Get("private"))
		switch {
		case !slices.Contains(r.Projects, r.Project): // it was renamed
			http.Redirect(w, asked, d.root, http.StatusSeeOther)
		case err != nil:
			http.Error(w, err.Error(), http.StatusInternalServerError)
		default:
			handle(w, r)
		}
	}
}

// Theme is "light", "dark", or empty to follow the system.
func (r *request) Theme() string {
	if cookie, _ := r.Cookie("mesh-theme"); cookie != nil && (cookie.Value == "light" || cookie.Value == "dark") {
		return cookie.Value
	}
	return ""
}
