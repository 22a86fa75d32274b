package dashboard

import (
	"net/http"

	"mesh/cmd/internal/web"
)

const cookieName = "mesh"

// admit reports whether a request may go on, and otherwise answers it.
func (d *Dashboard) admit(w http.ResponseWriter, r *http.Request) bool {
	cookie, _ := r.Cookie(cookieName)
	switch {
	case r.Method == http.MethodGet && web.SameSecret(r.URL.Query().Get("token"), d.Token):
		// Browsers send a cookie to every port of its host. Another server there cannot guess the path that would get it this one.
		http.SetCookie(w, &http.Cookie{Name: cookieName, Value: d.cookie, Path: d.root, HttpOnly: true, SameSite: http.SameSiteStrictMode})
		http.Redirect(w, r, d.root, http.StatusSeeOther)
	case cookie == nil || !web.SameSecret(cookie.Value, d.cookie):
		http.Error(w, "Open the link that `mesh dashboard` printed when it last started.", http.StatusUnauthorized)
	case r.Method != http.MethodGet && r.Method != http.MethodHead && r.Header.Get("Origin") == "":
		// The cookie also comes with a form on another port of this machine. Its Origin gives that away, so there has to be one.
		http.Error(w, "a change must come from the dashboard's own page", http.StatusForbidden)
	default:
		return true
	}
	return false
}
