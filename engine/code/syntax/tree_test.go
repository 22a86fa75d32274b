package syntax

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// An upgrade of the binding that changed a struct or a function would otherwise corrupt memory without a word.
// The C compiler sees our declarations after the real ones: it rejects a prototype that differs, and asserts each struct's layout.
func TestDeclarationsMatchTreeSitter(t *testing.T) {
	header, err := os.ReadFile("tree_sitter_api.h")
	if err != nil {
		t.Fatal(err)
	}
	structs := regexp.MustCompile(`(?s)typedef struct (\w+) \{(.*?)\} \w+;`)
	fields := regexp.MustCompile(`(?m)^  [\w *]+?\(?\*?(\w+)[;\[)]`)

	var program strings.Builder
	program.WriteString("#include <tree_sitter/api.h>\n")
	program.WriteString(structs.ReplaceAllString(string(header), "typedef struct {$2} Our$1;"))
	assertSame := func(name, expression string) {
		theirs, ours := fmt.Sprintf(expression, name), fmt.Sprintf(expression, "Our"+name)
		fmt.Fprintf(&program, "_Static_assert(%s == %s, %q);\n", theirs, ours, theirs)
	}
	for _, declared := range structs.FindAllStringSubmatch(string(header), -1) {
		name, body := declared[1], declared[2]
		assertSame(name, "sizeof(%s)")
		for _, field := range fields.FindAllStringSubmatch(body, -1) {
			assertSame(name, "offsetof(%s, "+field[1]+")")
		}
	}
	if !strings.Contains(program.String(), "offsetof(OurTSInput, read)") {
		t.Fatalf("the structs were not found:\n%s", &program)
	}

	binding := goOutput(t, "list", "-m", "-f", "{{.Dir}}", "github.com/tree-sitter/go-tree-sitter")
	compiler := strings.Fields(goOutput(t, "env", "CC"))
	args := slices.Concat(compiler[1:], []string{"-fsyntax-only", "-I", filepath.Join(binding, "include"), "-x", "c", "-"})
	compile := exec.CommandContext(t.Context(), compiler[0], args...)
	compile.Stdin = strings.NewReader(program.String())
	output, err := compile.CombinedOutput()
	if err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

func goOutput(t *testing.T, args ...string) string {
	t.Helper()
	output, err := exec.CommandContext(t.Context(), "go", args...).Output()
	if err != nil {
		t.Fatalf("go %s: %v", args[0], err)
	}
	return strings.TrimSpace(string(output))
}
