package dashboard

import (
	"context"
	"errors"
	"io/fs"
	"net/http"
	"slices"

	"mesh/cmd/internal/setup"
	"mesh/engine"
	"mesh/engine/caller"
	"mesh/engine/ops/agents"
	"mesh/engine/project"
)

// request is an HTTP request for one project, with what its views and actions need.
type request struct {
	*http.Request
	Root     string // the path that projects are under
	Project  string
	Projects []string

	ctx    context.Context // is not cancelled when the browser leaves, so that a change is never left half done
	engine *engine.Engine
	caller caller.Caller
	next   string // an action sets this to the address to show afterwards

	undoLog  *undoLog
	undoKey  string // names the project in that log
	reviewed string // the case that an action is about, which undoing it comes back to

	alwaysPrivate bool // the dashboard was started with --include-private
	writeManifest agents.ManifestWriter
	health        *healthCache
}

// ownProject names the project in which the dashboard was started. isHere is false if the dashboard's folder is not one of its own.
func (d *Dashboard) ownProject(ctx context.Context) (name string, isHere bool, err error) {
	p, err := d.Engine.Projects.Open(ctx, d.Caller, project.Reads)
	if last := d.lastOwn.Load(); last != nil && errors.Is(err, fs.ErrNotExist) {
		return *last, false, nil
	}
	if err != nil {
		return "", false, err
	}
	if p.Namespace == "" {
		d.formerName.Store(p.Name())
	}
	d.lastOwn.Store(new(p.Name()))
	return p.Name(), d.Caller.Namespace == "", nil
}

func (d *Dashboard) goHome(w http.ResponseWriter, r *http.Request) {
	own, _, err := d.ownProject(r.Context())
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	http.Redirect(w, r, d.root+own+"/"+pages()[0].Name, http.StatusSeeOther)
}

// inProject wraps a handler for the addresses that name a project.
func (d *Dashboard) inProject(handle func(http.ResponseWriter, *request)) http.HandlerFunc {
	return func(w http.ResponseWriter, httpRequest *http.Request) {
		r, err := d.newRequest(httpRequest)
		if errors.Is(err, errNoProject) { // it may have been renamed
			http.Redirect(w, httpRequest, d.root, http.StatusSeeOther)
			return
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		handle(w, r)
	}
}

var errNoProject = errors.New("there is no such project")

func (d *Dashboard) newRequest(r *http.Request) (*request, error) {
	ctx := project.Uninterrupted(r.Context())
	own, isHere, err := d.ownProject(ctx)
	if err != nil {
		return nil, err
	}
	projects, err := d.Engine.Projects.Stores.Namespaces()
	if err != nil {
		return nil, err
	}
	projects = append(projects, own) // which may have no store yet
	slices.Sort(projects)
	projects = slices.Compact(projects)

	name := r.PathValue("project")
	if !slices.Contains(projects, name) {
		if d.formerName.Load() != name {
			return nil, errNoProject
		}
		name = own // so that a page that was opened under the former name goes on working
	}
	person := d.Caller
	if name != own || !isHere {
		person, err = d.Engine.Projects.CallerIn(ctx, d.Caller, name)
		if err != nil {
			return nil, err
		}
	}
	undoKey := name
	if name == own { // whose first change may rename it
		undoKey = ""
	}
	private := r.URL.Query().Get("private")
	person.IncludePrivate = d.Caller.IncludePrivate || private == "1" || private == "only"

	return &request{
		Request:       r,
		Root:          d.root,
		Project:       name,
		Projects:      projects,
		ctx:           ctx,
		engine:        d.Engine,
		caller:        person,
		alwaysPrivate: d.Caller.IncludePrivate,
		writeManifest: setup.ManifestWriter(d.Engine, d.Getenv),
		undoLog:       &d.undo,
		undoKey:       undoKey,
		health:        &d.health,
	}, nil
}

// Theme is "light", "dark", or empty to follow the system.
func (r *request) Theme() string {
	cookie, err := r.Cookie("mesh-theme")
	if err != nil || (cookie.Value != "light" && cookie.Value != "dark") {
		return ""
	}
	return cookie.Value
}
