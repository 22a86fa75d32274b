package dashboard

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"mesh/engine"
	"mesh/engine/caller"
)

// request is a call on one project.
type request struct {
	*http.Request
	Project  string
	Projects []string

	ctx    context.Context // outlives the browser's interest, so that a change is never left half done
	engine *engine.Engine
	caller caller.Caller
	next   string // set by an action, the address on its own page that is shown afterwards

	writeManifest engine.ManifestWriter
	health        *surveys
}

// own is the project in which the dashboard was started.
func (d *Dashboard) own(ctx context.Context) (string, error) {
	p, err := d.Engine.Project(ctx, d.Caller, engine.Reads)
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
	http.Redirect(w, r, "/p/"+own+"/"+pages()[0].Name, http.StatusSeeOther)
}

func (d *Dashboard) inProject(handle func(http.ResponseWriter, *request)) http.HandlerFunc {
	return func(w http.ResponseWriter, asked *http.Request) {
		r := &request{Request: asked, Project: asked.PathValue("project"), ctx: engine.Detached(asked.Context()), engine: d.Engine, caller: d.Caller, writeManifest: d.WriteManifest, health: &d.health}
		own, err := d.own(r.ctx)
		if err == nil {
			r.Projects, err = d.Engine.Namespaces()
		}
		r.Projects = slices.Compact(slices.Sorted(slices.Values(append(r.Projects, own))))
		if d.formerName.Load() == r.Project && !slices.Contains(r.Projects, r.Project) { // the page that is open goes on working
			r.Project = own
		}
		if err == nil && r.Project != own {
			r.caller, err = d.Engine.Visit(r.ctx, d.Caller, r.Project)
		}
		r.caller.IncludePrivate = d.Caller.IncludePrivate || r.URL.Query().Get("private") != ""
		switch {
		case !slices.Contains(r.Projects, r.Project): // it was renamed
			http.Redirect(w, asked, "/", http.StatusSeeOther)
		case err != nil:
			http.Error(w, err.Error(), http.StatusInternalServerError)
		default:
			handle(w, r)
		}
	}
}

// Value is a parameter of the address or the form, trimmed.
func (r *request) Value(name string) string { return strings.TrimSpace(r.FormValue(name)) }

// number is a parameter that counts something, or else zero.
func (r *request) number(name string) int {
	n, _ := strconv.Atoi(r.Value(name))
	return max(0, n)
}

// Link is the address of a page in this project, with parameters given as names and values.
func (r *request) Link(page string, parameters ...any) string {
	return address("/p/"+r.Project+"/"+page, url.Values{}, parameters)
}

// With is this address with some parameters changed. An empty value removes one.
func (r *request) With(parameters ...any) string {
	return address(r.URL.Path, r.URL.Query(), parameters)
}

func address(path string, query url.Values, parameters []any) string {
	for pair := range slices.Chunk(parameters, 2) {
		if name, value := fmt.Sprint(pair[0]), fmt.Sprint(pair[1]); value == "" {
			query.Del(name)
		} else {
			query.Set(name, value)
		}
	}
	return (&url.URL{Path: path, RawQuery: query.Encode()}).String()
}

// Theme is "light", "dark", or empty to follow the system.
func (r *request) Theme() string {
	if cookie, _ := r.Cookie("mesh-theme"); cookie != nil && (cookie.Value == "light" || cookie.Value == "dark") {
		return cookie.Value
	}
	return ""
}

// pager is the links between the pages of a list.
type pager struct {
	First, Last    int // from 1
	Total          int // zero if it is not known
	Previous, Next string
}

// pageOf describes the part of a list that starts at the "from" parameter.
func (r *request) pageOf(shown, size, total int, more bool) pager {
	return r.pageAt("from", r.number("from"), shown, size, total, more)
}

// pageAt is pageOf for one of several lists, each with a parameter of its own.
func (r *request) pageAt(parameter string, from, shown, size, total int, more bool) pager {
	p := pager{First: from + 1, Last: from + shown, Total: total}
	if from > size {
		p.Previous = r.With(parameter, from-size)
	} else if from > 0 {
		p.Previous = r.With(parameter, "")
	}
	if more {
		p.Next = r.With(parameter, from+shown)
	}
	return p
}
