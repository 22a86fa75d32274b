package dashboard

import (
	"net/http"
	"net/url"

	"mesh/cmd/internal/web"
)

// admit reports whether a request may go on, and otherwise answers it.
func (d *Dashboard) admit(w http.ResponseWriter, r *http.Request) bool {
	name := "mesh-" + (&url.URL{Host: r.Host}).Port() // browsers keep cookies by host alone
	cookie, _ := r.Cookie(name)
	known := cookie != nil && web.SameSecret(cookie.Value, d.cookie)
	switch query := r.URL.Query(); {
	case query.Has("token") && r.Method == http.MethodGet && (known || web.SameSecret(query.Get("token"), d.Token)):
		http.SetCookie(w, &http.Cookie{Name: name, Value: d.cookie, Path: "/", HttpOnly: true, SameSite: http.SameSiteStrictMode})
		http.Redirect(w, r, "/", http.StatusSeeOther)
	case !known:
		http.Error(w, "Open the link that `mesh dashboard` printed when it last started.", http.StatusUnauthorized)
	case r.Method != http.MethodGet && r.Method != http.MethodHead && r.Header.Get("Origin") == "":
		// The cookie also comes with a form on another port of this machine. Its Origin gives that away, so there has to be one.
		http.Error(w, "a change must come from the dashboard's own page", http.StatusForbidden)
	default:
		return true
	}
	return false
}
