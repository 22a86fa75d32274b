package dashboard

import (
	"bytes"
	"errors"
	"html/template"
	"io/fs"
	"net/http"
	"sync"

	"mesh/cmd/internal/web"

	"mesh/engine"
)

// page is one screen. It is drawn by templates/<name>.html, which defines "main", and has static/<name>.css and .js if those exist.
type page struct {
	Name  string // in its address
	Title string
	Key   string // after g, goes to it
	view  func(*request) (any, error)
	// actions answer the forms that post to <name>/<action>, with a few words for the person.
	actions map[string]func(*request) (notice string, err error)
}

// screen is what a template is given.
type screen struct {
	*request
	Page     page
	Pages    []page
	Revision string // of the stores, from before they were read
	Data     any    // from the page's view
	Error    string // in place of Data
}

func (d *Dashboard) add(p page) {
	layout := sync.OnceValue(func() *template.Template {
		return template.Must(template.New("layout.html").Funcs(functions()).ParseFS(templates, "templates/layout.html", "templates/parts.html", "templates/graph.html", "templates/"+p.Name+".html"))
	})
	d.routes.HandleFunc("GET "+d.root+"{project}/"+p.Name, d.inProject(func(w http.ResponseWriter, r *request) {
		s, status := screen{request: r, Page: p, Pages: pages(), Revision: d.Engine.Projects.Revision(r.Project)}, http.StatusOK
		r.caller.Browsing = true
		var err error
		if s.Data, err = p.view(r); err != nil {
			s.Error, status = err.Error(), web.StatusOf(err)
		}
		var html bytes.Buffer
		if err := layout().Execute(&html, s); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.WriteHeader(status)
		_, _ = html.WriteTo(w) // the browser may have moved on
	}))
	for name, act := range p.actions {
		d.routes.HandleFunc("POST "+d.root+"{project}/"+p.Name+"/"+name, d.inProject(func(w http.ResponseWriter, r *request) { answer(w, r, act) }))
	}
}

// answer replies in plain text. A refusal is an answer too, so it has a header and not a status, which browsers log as a fault.
func answer(w http.ResponseWriter, r *request, act func(*request) (string, error)) {
	if err := r.ParseForm(); err != nil {
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			http.Error(w, engine.ErrTooLarge.Error(), http.StatusRequestEntityTooLarge)
			return
		}
		http.Error(w, "the form is malformed: "+err.Error(), http.StatusBadRequest)
		return
	}
	notice, err := act(r)
	if w.Header().Set("Content-Type", "text/plain; charset=utf-8"); err != nil {
		w.Header().Set("Mesh-Refused", "true")
		notice = err.Error()
	} else if r.next != "" {
		w.Header().Set("Mesh-Next", r.next)
	}
	_, _ = w.Write([]byte(notice))
}

// Has reports whether the page has a file of its own with an extension.
func (p page) Has(extension string) bool {
	_, err := fs.Stat(static, "static/"+p.Name+extension)
	return err == nil
}
