package anchor

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"mesh/engine/git"
)

// files is some files' contents by path. An empty content deletes the file.
type files map[string]string

// repository is a real one, in a scratch folder.
type repository struct {
	*testing.T
	dir string
}

func newRepository(t *testing.T, start files) repository {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	r := repository{t, t.TempDir()}
	r.git("init", "--quiet")
	r.commit("Start", start)
	return r
}

func (r repository) check(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r repository) git(args ...string) {
	r.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=dev", "-c", "user.email=dev@example.com"}, args...)...)
	cmd.Dir = r.dir
	r.check(cmd.Run())
}

func (r repository) write(changes files) {
	for name, content := range changes {
		path := filepath.Join(r.dir, name)
		if content == "" {
			r.check(os.Remove(path))
			continue
		}
		r.check(os.MkdirAll(filepath.Dir(path), 0o755))
		r.check(os.WriteFile(path, []byte(content), 0o644))
	}
}

func (r repository) commit(subject string, changes files) {
	r.write(changes)
	r.git("add", "--all")
	r.git("commit", "--quiet", "--message", subject)
}

func (r repository) tree() *Tree {
	repo, err := git.Discover(r.Context(), r.dir)
	r.check(err)
	return NewTree(r.Context(), repo, git.WorkTree, &Cache{})
}

// anchor gives a fact the anchors that another machine would get from its stored form.
func (r repository) anchor(fact Fact) Anchored {
	found, err := Find(r.tree(), fact)
	r.check(err)
	set, ok := Decode(found[0].Set.Encode(), fact)
	if !ok {
		r.Fatal("the anchors cannot be read back")
	}
	return Anchored{fact, set}
}

func (r repository) judge(fact Anchored) Verdict {
	verdicts, err := Judge(r.tree(), fact)
	r.check(err)
	return verdicts[0]
}
