package filesearch

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"mesh/engine/code/history"
	"mesh/engine/code/index"
	"mesh/engine/git"
)

// files is each file's text, by its path.
type files map[string]string

// repository is a scratch repository, with its indexes on disk.
type repository struct {
	*testing.T
	root, home string
	exclude    []string
}

func newRepository(t *testing.T) *repository {
	r := &repository{T: t, root: t.TempDir(), home: t.TempDir()}
	r.git("init")
	return r
}

func (r *repository) check(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *repository) git(args ...string) {
	r.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=dev", "-c", "user.email=dev@example.com"}, args...)...)
	cmd.Dir = r.root
	cmd.Env = []string{"HOME=" + r.home, "GIT_CONFIG_NOSYSTEM=1"}
	if out, err := cmd.CombinedOutput(); err != nil {
		r.Fatalf("git %v: %v: %s", args, err, out)
	}
}

func (r *repository) write(f files) {
	r.Helper()
	for name, text := range f {
		name = filepath.Join(r.root, name)
		r.check(os.MkdirAll(filepath.Dir(name), 0o700))
		r.check(os.WriteFile(name, []byte(text), 0o600))
	}
}

func (r *repository) commit(message string, f files) {
	r.Helper()
	r.write(f)
	r.git("add", "--all")
	r.git("commit", "--message", message)
}

// find searches as a new process would, and gives a line for each file.
func (r *repository) find(task string, n int) (lines []string) {
	r.Helper()
	repo, err := git.Discover(r.Context(), r.root)
	r.check(err)
	commits := history.New(filepath.Join(r.home, "history"), repo)
	defer commits.Close()
	past, err := commits.Read(r.Context())
	r.check(err)

	code := index.New(filepath.Join(r.home, "code"), repo)
	defer code.Close()
	r.check(code.View(r.Context(), index.Options{Exclude: r.exclude}, func(g *index.Graph) error {
		hits, err := Find(r.Context(), g, past, task, n)
		for _, hit := range hits {
			lines = append(lines, hit.Path+": "+hit.Why)
		}
		return err
	}))
	return lines
}

func (r *repository) expect(task string, n int, want ...string) {
	r.Helper()
	if got := r.find(task, n); !slices.Equal(got, want) {
		r.Errorf("%q finds %q, want %q", task, got, want)
	}
}

func TestEachSignalFindsAFileAndSaysSo(t *testing.T) {
	r := newRepository(t)
	r.commit("One", files{"cart.py": "def total(lines):\n    return sum(lines)  # with coupons\n"})
	r.commit("Two", files{"httpcache.py": "x = 1\n"})
	r.commit("Three", files{"shipping/Label.swift": "let barcode = 1\n"})
	r.commit("Four", files{"a.py": "def load_prices(): pass\n"})
	r.commit("Five", files{"b.py": "print(load_prices())\n"})
	r.commit("Work in cents\n\nFloats made the yearly statement drift.", files{"rate.py": "RATE = 1900\n"})
	r.git("mv", "rate.py", "tax.py")
	r.commit("Six", nil)
	r.commit("Seven", files{"invoice.py": "INVOICE = 1\n", "schema.sql": "-- invoice\n", "unrelated.py": ""})
	r.commit("Eight", files{"notes.sql": "-- invoice\n"})

	r.expect("allow a coupon", 5, "cart.py: mentions coupon")
	r.expect("Shipping is slow", 5, "shipping/Label.swift: path has shipping")
	r.expect("put barcodes on labels", 5, "shipping/Label.swift: mentions barcodes; path has labels")
	r.expect("empty the cache", 5, "httpcache.py: path has cache")
	r.expect("speed up `load_prices()`", 5, "a.py: defines load_prices", "b.py: mentions load, prices")
	r.expect("the yearly statement is off", 5, `tax.py: changed in "Work in cents"`)
	r.expect("invoices", 5, "invoice.py: path has invoices; has changed with schema.sql",
		"schema.sql: mentions invoices; has changed with invoice.py", "notes.sql: mentions invoices")
	r.expect("invoices", 1, "invoice.py: path has invoices; has changed with schema.sql")
	r.expect("zebra crossing", 5)
	r.expect("what is it?", 5)
}

func TestCodeComesBeforeTestsAndDocuments(t *testing.T) {
	r := newRepository(t)
	r.write(files{"a.md": "refund", "a_test.py": "refund", "b.py": "refund"})
	r.expect("refund", 5, "b.py: mentions refund", "a.md: mentions refund", "a_test.py: mentions refund")
}

func TestWordsThatCommitsUseLooselyCountLess(t *testing.T) {
	r := newRepository(t)
	r.write(files{"a.py": "# improve", "b.py": "# refund"})
	r.expect("improve refunds", 1, "a.py: mentions improve")

	r.write(files{".git/info/exclude": "*.py"})
	for _, name := range []string{"c", "d", "e"} {
		r.commit("Improve it", files{name + ".txt": "text"})
	}
	r.write(files{".git/info/exclude": ""})
	r.expect("improve refunds", 1, "b.py: mentions refunds")
}

func TestSearchFollowsTheWorkTree(t *testing.T) {
	for _, name := range []string{"a.py", "a.sql"} { // the code map stamps only the first
		r := newRepository(t)
		r.commit("Start", files{name: "apples"})
		r.expect("apples", 5, name+": mentions apples")

		r.write(files{name: "lemons"})
		r.expect("apples", 5)
		r.expect("lemons", 5, name+": mentions lemons")

		r.check(os.Remove(filepath.Join(r.root, name)))
		r.write(files{"new/" + name: "lemons"})
		r.expect("lemons start", 5, "new/"+name+": mentions lemons")
	}
}

func TestWhatIsLeftOut(t *testing.T) {
	r := newRepository(t)
	r.commit("Add refunds", files{
		".gitignore":            "ignored.py\n",
		"ignored.py":            "refund",
		"legacy/old.py":         "refund",
		"node_modules/x/x.js":   "refund",
		"made.go":               "// Code generated by a tool. DO NOT EDIT.\npackage refund",
		"app.min.js":            "refund",
		"data.bin":              "refund\x00",
		"kept.py":               "refund",
		"settings/production.x": "password = \"Tr0ub4dorXylophone9\"\n",
	})
	r.check(os.Symlink("kept.py", filepath.Join(r.root, "link.py")))
	if got := r.find("refund", 20); !slices.ContainsFunc(got, func(line string) bool { return strings.HasPrefix(line, "legacy/") }) {
		t.Fatalf("before it is excluded, legacy/old.py is not among %q", got)
	}

	r.exclude = []string{"legacy/"}
	var paths []string
	for _, line := range r.find("refund", 20) {
		path, _, _ := strings.Cut(line, ":")
		paths = append(paths, path)
	}
	if want := []string{"kept.py", "settings/production.x", ".gitignore"}; !slices.Equal(paths, want) {
		t.Errorf("found %q, want %q", paths, want)
	}
	r.expect("Tr0ub4dorXylophone9", 5)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const text = "Refund\nthe café\n"
	wide := []byte("\xff\xfe")
	for _, unit := range utf16.Encode([]rune(text)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for name, content := range map[string]string{
		"plain":      text,
		"BOM":        "\uFEFF" + text,
		"CRLF":       strings.ReplaceAll(text, "\n", "\r\n"),
		"CR":         strings.ReplaceAll(text, "\n", "\r"),
		"capitals":   strings.ToUpper(text),
		"decomposed": strings.ReplaceAll(text, "é", "e\u0301"),
		"UTF-16":     string(wide),
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepository(t)
			r.write(files{"a.sql": content})
			r.expect("refund café", 5, "a.sql: mentions refund, cafe")
		})
	}
}

func TestNamesInATask(t *testing.T) {
	for text, want := range map[string][]string{
		"Fix parseConfig() and max_retries":    {"parseConfig", "max_retries"},
		"HTTPServer.Close hangs in HTTPServer": {"HTTPServer"},
		"Plain words, and an API":              nil,
	} {
		if got := parseTask(text).names; !slices.Equal(got, want) {
			t.Errorf("%q has the names %q, want %q", text, got, want)
		}
	}
}
