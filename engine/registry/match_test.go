package registry

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"mesh/engine/git"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// shell runs a script in dir, out of reach of the user's git settings.
func shell(t *testing.T, dir, script string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", script)
	cmd.Dir = dir
	cmd.Env = []string{"HOME=" + dir, "PATH=" + os.Getenv("PATH")}
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
}

func identify(t *testing.T, r *Registry, root string) (*git.Repo, Clone) {
	t.Helper()
	repo, err := git.Discover(t.Context(), root)
	must(t, err)
	clone, err := r.Identify(t.Context(), repo, true)
	must(t, err)
	return repo, clone
}

// In each case the folder "shop" is bound, and then a script makes the folder "other".
func TestWhichRepositoryJoinsANamespace(t *testing.T) {
	const (
		shop    = "https://example.com/acme/shop.git"
		starter = "https://example.com/acme/shop-starter.git"
		fresh   = "git init -q other; git -C other remote add origin "
	)
	for _, c := range []struct {
		rule, origin, script string
		joins                bool
	}{
		{rule: "the same origin", origin: shop, script: fresh + shop, joins: true},
		{rule: "the same origin over SSH", origin: shop, script: fresh + "git@example.com:acme/shop", joins: true},
		{rule: "another origin", origin: shop, script: fresh + "https://example.com/rival/shop.git"},
		{rule: "no origin", origin: shop, script: "git init -q other"},
		{rule: "the same starter", origin: starter, script: fresh + starter},
		{rule: "a move", origin: shop, script: "mv shop other", joins: true},
		{rule: "a copy", origin: shop, script: "cp -R shop other"},
	} {
		t.Run(c.rule, func(t *testing.T) {
			dir := t.TempDir()
			r, err := Empty()
			must(t, err)
			defer r.Close()
			shell(t, dir, "git init -q shop; git -C shop remote add origin "+c.origin)
			repo, proposal := identify(t, r, filepath.Join(dir, "shop"))
			first, err := r.Bind(repo, repo.Root, proposal)
			must(t, err)

			shell(t, dir, c.script)
			_, other := identify(t, r, filepath.Join(dir, "other"))
			if joins := other.Namespace == first.Namespace; joins != c.joins {
				t.Errorf("got namespace %q beside %q", other.Namespace, first.Namespace)
			}
		})
	}
}

func TestNamesAgree(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want bool
	}{
		{"/src/api", "example.com/acme/API", true},
		{"/src/api2", "/src/api", true},
		{"/src/api", "/src/api-review", true},
		{"/src/apiary", "/src/api", false},
		{"/src/client-12", "/src/client-1", false},
		{"/api/web", "/api/shop", false},
	} {
		if got := namesAgree(c.a, c.b); got != c.want {
			t.Errorf("namesAgree(%q, %q) = %v", c.a, c.b, got)
		}
	}
}

func TestSecondCloneOfAStarter(t *testing.T) {
	for _, c := range []struct {
		first, second string
		want          bool
	}{
		{"/src/bakery", "/src/bakery-2", true},
		{"/src/bakery", "/src/florist", false},
		{"/src/bakery", "/tmp/bakery-2", false},
		{"/src/web-template", "/src/web-template-2", false},
	} {
		first := Clone{Root: c.first, Origin: "example.com/acme/web-template"}
		if got := isSecondCloneOfStarter(first, c.second); got != c.want {
			t.Errorf("%s after %s: got %v", c.second, c.first, got)
		}
	}
}
