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
	undo   undoLog

	// formerName is what the dashboard's own project was called before it had a store, which may change its name.
	formerName atomic.Value
	// lastOwn is the name of that project, for when its folder has been moved away.
	lastOwn atomic.Pointer[string]
}

// pages are in the order of the navigation.
func pages() []page {
	return []page{
		overviewPage(),
		memoriesPage(),
		reviewPage(),
		tasksPage(),
		changelogPage(),
		codePage(),
		agentsPage(),
		mailPage(),
		patternsPage(),
		auditPage(),
	}
}

// New returns a dashboard with a token of its own.
func New(options Options) *Dashboard {
	d := &Dashboard{
		Options: options,
		Token:   rand.Text(),
		cookie:  rand.Text(),
		root:    "/" + strings.ToLower(rand.Text()[:16]) + "/",
		routes:  http.NewServeMux(),
		undo:    undoLog{steps: map[string][]undoStep{}},
	}
	d.health = healthCache{engine: options.Engine, getenv: options.Getenv, latest: map[string]projectHealth{}}
	d.routes.HandleFunc("GET "+d.root+"{$}", d.goHome)
	d.routes.HandleFunc("GET "+d.root+"{project}/changes", d.inProject(d.streamChanges))
	d.routes.HandleFunc("POST "+d.root+"{project}/undo", d.inProject(action(undoLatest).serve))
	for _, p := range pages() {
		d.addPage(p)
	}
	return d
}

// maxQuery bounds a page's size, since many of its links repeat the query.
const maxQuery = 8 << 10

const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

func (d *Dashboard) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	setSecurityHeaders(w.Header())
	if err := web.CheckOrigin(r, nil); err != nil {
		http.Error(w, err.Error(), http.StatusForbidden)
		return
	}
	if len(r.URL.RawQuery) > maxQuery {
		http.Error(w, "that address is too long: search for fewer words", http.StatusRequestURITooLong)
		return
	}
	// Static files are the same for everyone, and lie outside the cookie's path.
	if strings.HasPrefix(r.URL.Path, "/static/") {
		http.FileServerFS(static).ServeHTTP(w, r)
		return
	}
	if !d.authorize(w, r) {
		return
	}
	r.Body = http.MaxBytesReader(w, r.Body, engine.MaxRequest)
	d.routes.ServeHTTP(w, r)
}

func setSecurityHeaders(header http.Header) {
	header.Set("Content-Security-Policy", policy)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "same-origin")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("Cross-Origin-Opener-Policy", "same-origin")
	header.Set("Cache-Control", "no-store")
}
