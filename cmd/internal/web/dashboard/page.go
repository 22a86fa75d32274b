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

// page is one screen. It is drawn by templates/<name>.html, which defines "main".
// It also loads static/<name>.css and static/<name>.js, if those exist.
type page struct {
	Name    string // in its address
	Title   string
	Key     string // typed after g, it goes to the page
	view    func(*request) (any, error)
	actions map[string]action // for the forms that post to <name>/<action>
}

// action carries out a form, and returns a few words for the person.
type action func(*request) (notice string, err error)

// screen is what a template is given.
type screen struct {
	*request
	Page     page
	Pages    []page
	Revision string // the stores' revision before they were read for this page
	Data     any    // from the page's view
	Error    string // in place of Data
}

func (d *Dashboard) addPage(p page) {
	path := d.root + "{project}/" + p.Name
	layout := sync.OnceValue(p.parseTemplates)
	d.routes.HandleFunc("GET "+path, d.inProject(func(w http.ResponseWriter, r *request) {
		d.render(w, r, p, layout())
	}))
	for name, act := range p.actions {
		d.routes.HandleFunc("POST "+path+"/"+name, d.inProject(act.serve))
	}
}

func (p page) parseTemplates() *template.Template {
	files := []string{
		"templates/layout.html",
		"templates/parts.html",
		"templates/graph.html",
		"templates/memory_parts.html",
		"templates/task_parts.html",
		"templates/" + p.Name + ".html",
	}
	return template.Must(template.New("layout.html").Funcs(templateFuncs()).ParseFS(templates, files...))
}

func (d *Dashboard) render(w http.ResponseWriter, r *request, p page, layout *template.Template) {
	s := screen{request: r, Page: p, Pages: pages(), Revision: d.Engine.Projects.Revision(r.Project)}
	status := http.StatusOK
	r.caller.Browsing = true
	data, err := p.view(r)
	if err == nil {
		err = r.dropForgottenSteps()
	}
	if err != nil {
		s.Error = err.Error()
		status = web.StatusOf(err)
	} else {
		s.Data = data
	}

	var html bytes.Buffer
	if err := layout.Execute(&html, s); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = html.WriteTo(w) // the browser may have moved on
}

// serve replies with the action's words, in plain text.
func (act action) serve(w http.ResponseWriter, r *request) {
	err := r.ParseForm()
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		http.Error(w, engine.ErrTooLarge.Error(), http.StatusRequestEntityTooLarge)
		return
	}
	if err != nil {
		http.Error(w, "the form is malformed: "+err.Error(), http.StatusBadRequest)
		return
	}

	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	notice, err := act(r)
	if err != nil {
		refuse(w, err)
		return
	}
	if r.next != "" {
		w.Header().Set("Mesh-Next", r.next)
	}
	_, _ = w.Write([]byte(notice))
}

// Has reports whether the page has a file of its own with an extension.
func (p page) Has(extension string) bool {
	_, err := fs.Stat(static, "static/"+p.Name+extension)
	return err == nil
}
