// Package dashboard is the pages on which a person sees what their agents know, and corrects it.
// The server renders everything; a small script sends the forms, and redraws the page when a store changes.
package dashboard

import (
	"crypto/rand"
	"embed"
	"net/http"
	"strings"
	"sync/atomic"

	"mesh/cmd/internal/web"
	"mesh/engine"
	"mesh/engine/caller"
)

//go:embed static
var static embed.FS

//go:embed templates
var templates embed.FS

// Options is what the dashboard needs from around it.
type Options struct {
	Engine *engine.Engine
	Caller caller.Caller // the person, in the folder where they started it
	Getenv func(string) string
}

// Dashboard is an http.Handler.
type Dashboard struct {
	Options
	// Token admits a browser. It lasts as long as the process.
	Token string

	cookie string // the secret that the token is exchanged for
	root   string // the path that the cookie and the pages are under, which is a secret too
	routes *http.ServeMux
	health healthCache

	formerName atomic.Value // of its own project, until something was stored there
}

// pages are in the order of the navigation.
func pages() []page {
	return []page{overviewPage(), memoriesPage(), reviewPage(), tasksPage(), changelogPage(), codePage(), agentsPage(), mailPage(), patternsPage(), auditPage()}
}

// New returns a dashboard with a token of its own.
func New(options Options) *Dashboard {
	d := &Dashboard{Options: options, Token: rand.Text(), cookie: rand.Text(), root: "/" + strings.ToLower(rand.Text()[:16]) + "/", routes: http.NewServeMux()}
	d.health = healthCache{engine: options.Engine, getenv: options.Getenv, latest: map[string]projectHealth{}}
	d.routes.HandleFunc("GET "+d.root+"{$}", d.goHome)
	d.routes.HandleFunc("GET "+d.root+"{project}/changes", d.inProject(d.streamChanges))
	for _, p := range pages() {
		d.add(p)
	}
	return d
}

// maxQuery bounds a page's size, since many of its links repeat the query.
const maxQuery = 8 << 10

const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

func (d *Dashboard) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	for name, value := range map[string]string{
		"Content-Security-Policy": policy, "X-Content-Type-Options": "nosniff", "Referrer-Policy": "same-origin",
		"Cross-Origin-Resource-Policy": "same-origin", "Cross-Origin-Opener-Policy": "same-origin", "Cache-Control": "no-store",
	} {
		w.Header().Set(name, value)
	}
	switch err := web.Foreign(r, nil); {
	case err != nil:
		http.Error(w, err.Error(), http.StatusForbidden)
	case len(r.URL.RawQuery) > maxQuery:
		http.Error(w, "that address is too long: search for fewer words", http.StatusRequestURITooLong)
	case strings.HasPrefix(r.URL.Path, "/static/"): // the same for everyone, and outside the cookie's path
		http.FileServerFS(static).ServeHTTP(w, r)
	case d.admit(w, r):
		r.Body = http.MaxBytesReader(w, r.Body, engine.MaxRequest)
		d.routes.ServeHTTP(w, r)
	}
}
