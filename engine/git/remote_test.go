package git

import (
	"os"
	"path/filepath"
	"testing"
)

func TestCanonicalRemote(t *testing.T) {
	for want, spellings := range map[string][]string{
		"github.com/acme/api": {
			"https://github.com/acme/api", "https://www.GitHub.com/Acme/API.git/", "https://bot:password@github.com/acme/api.git",
			"git@github.com:acme/api.git", "github.com:acme/api", "ssh://git@github.com/acme/api", "ssh://git@ssh.github.com:443/acme/api.git",
			"git://github.com/acme/api.git",
		},
		"git.example.com/Group/sub/api":  {"https://git.example.com/Group/sub/api.git", "git@git.example.com:Group/sub/api.git"},
		"git.example.com:2222/group/api": {"ssh://git@git.example.com:2222/group/api.git"},
		"/srv/git/api":                   {"/srv/git/api.git", "file:///srv/git/api.git/", "/srv/git/api/.git", "/srv/git/x/../api"},
	} {
		for _, url := range spellings {
			if got := canonicalRemote(url); got != want {
				t.Errorf("canonicalRemote(%q) = %q, want %q", url, got, want)
			}
		}
	}
}

func TestSuggestedURLTakesOnlyPlainAddresses(t *testing.T) {
	outside, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	root := filepath.Join(outside, "tree")
	if err := os.MkdirAll(filepath.Join(root, "memory.git"), 0o700); err != nil {
		t.Fatal(err)
	}
	for _, remote := range []string{
		"https://git.example.com/a/b.git", "git@git.example.com:a/b.git", "ssh://git@[2001:db8::1]:2222/b.git", outside,
	} {
		if got, err := SuggestedURL(t.Context(), nil, root, remote); got != remote {
			t.Errorf("%q gave %q, %v", remote, got, err)
		}
	}
	for _, remote := range []string{
		"", "--verbose", "helper::address", "helper::address[", "helper://git.example.com/b", "ssh://-v/b", "ssh://-v@git.example.com/b",
		"https://me:word@git.example.com/b", "https://git.example.com/b\nmore", "https://git.example.com/\u202eb", "https://git.example.com/a b",
		"memory.git", "./memory", filepath.Join(root, "memory.git"), "file://" + root + "/memory.git", "origin",
	} {
		if got, err := SuggestedURL(t.Context(), nil, root, remote); err == nil {
			t.Errorf("%q gave %q", remote, got)
		}
	}
}
