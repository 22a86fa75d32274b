package socket

import (
	"fmt"
	"path/filepath"

	win "golang.org/x/sys/windows"
)

// folder uses no environment variable, because hosts drop them.
func folder() string {
	profile, _ := win.KnownFolderPath(win.FOLDERID_LocalAppData, 0) // checkPrivate rejects the empty result
	return filepath.Join(profile, "mesh")
}

// checkPrivate relies on the access list that the user's profile hands down.
func checkPrivate(dir string) error {
	if !filepath.IsAbs(dir) {
		return fmt.Errorf("no local application data folder to hold %s: sign in with a user profile", dir)
	}
	return nil
}
