package hooks

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestWhichFilesACommandShows(t *testing.T) {
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, "src"), 0o755); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"pay.go", "my notes.md", "src/cart.go", "src/[id].tsx"} {
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for command, want := range map[string]string{
		`cat pay.go`: "pay.go",
		`sed -n '1,200p' src/cart.go 2>/dev/null`:       "src/cart.go",
		`nl -ba src/cart.go | sed -n '10,20p'`:          "src/cart.go",
		`cd src && head -n 20 cart.go; tail ../pay.go`:  "pay.go,src/cart.go",
		`cd elsewhere && cat pay.go`:                    "pay.go",
		`cat "my notes.md" my\ notes.md 'src/[id].tsx'`: "my notes.md,src/[id].tsx",
		`cat src/*.go < pay.go`:                         "pay.go,src/cart.go",
		`Get-Content -Path pay.go`:                      "pay.go",
		`cat > pay.go <<EOF` + "\ncat pay.go\nEOF":      "",
		`cat pay.go >> all.txt`:                         "",
		`sed -i.bak s/5/3/ pay.go`:                      "",
		`cat "$DIR"pay.go src missing.go`:               "",
		`go vet pay.go && grep -n Pay pay.go`:           "",
		`sed -Ei s/5/3/ pay.go`:                         "",
		`cat pay.go &>all.txt`:                          "",
		`cat 'pay.go`:                                   "",
	} {
		got := filepath.ToSlash(strings.ReplaceAll(strings.Join(filesShown(command, dir), ","), dir+string(filepath.Separator), ""))
		if got != want {
			t.Errorf("%s: got %q", command, got)
		}
	}
}
