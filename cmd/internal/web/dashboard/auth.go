package dashboard

import (
	"net/http"

	"mesh/cmd/internal/web"
)

const cookieName = "mesh"

// authorize reports whether a request may go on. If not, it has answered the request.
func (d *Dashboard) authorize(w http.ResponseWriter, r *http.Request) bool {
	if r.Method == http.MethodGet && web.SameSecret(r.URL.Query().Get("token"), d.Token) {
		d.logIn(w, r)
		return false
	}
	cookie, err := r.Cookie(cookieName)
	if err != nil || !web.SameSecret(cookie.Value, d.cookie) {
		http.Error(w, "Open the link that `mesh dashboard` printed when it last started.", http.StatusUnauthorized)
		return false
	}

	// A form on another port of this machine sends the cookie too. Only its Origin tells it apart, so a change must have one.
	isChange := r.Method != http.MethodGet && r.Method != http.MethodHead
	if isChange && r.Header.Get("Origin") == "" {
		http.Error(w, "a change must come from the dashboard's own page", http.StatusForbidden)
		return false
	}
	return true
}

// logIn exchanges the token for a cookie. Browsers send a cookie to every port of its host,
// so this one is limited to a secret path, which another server there cannot guess.
func (d *Dashboard) logIn(w http.ResponseWriter, r *http.Request) {
	http.SetCookie(w, &http.Cookie{
		Name:     cookieName,
		Value:    d.cookie,
		Path:     d.root,
		HttpOnly: true,
		SameSite: http.SameSiteStrictMode,
	})
	http.Redirect(w, r, d.root, http.StatusSeeOther)
}
