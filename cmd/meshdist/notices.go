package main

import (
	"bytes"
	_ "embed"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// runtimeNotices is ThirdPartyNotices.txt of the pinned ONNX Runtime, which its npm package leaves out.
//
//go:embed onnxruntime.NOTICES
var runtimeNotices string

const preface = `Mesh is built with the software below. The source of each Go module is at the path and version
in its heading, unchanged. The tree-sitter modules hold the parser library and its grammars.
`

const sqliteNotice = "SQLite is compiled in through github.com/mattn/go-sqlite3. Its authors have put it in the public domain.\n"

// notice is one section of the file.
type notice struct{ title, text string }

// writeNotices covers the modules that are linked for a platform, and the runtime that is in dir.
func writeNotices(goos, goarch, dir string) error {
	goroot, err := runGo(goos, goarch, "env", "GOROOT")
	if err != nil {
		return fmt.Errorf("finding Go's folder: %w", err)
	}
	goLicence, err := os.ReadFile(filepath.Join(goroot, "LICENSE"))
	if err != nil {
		return err
	}
	runtimeLicence, err := os.ReadFile(filepath.Join(dir, "onnxruntime.LICENSE"))
	if err != nil {
		return err
	}
	modules, err := moduleNotices(goos, goarch)
	if err != nil {
		return err
	}

	notices := []notice{
		{"SQLite", sqliteNotice},
		{"Go and its standard library", string(goLicence)},
		{"ONNX Runtime", string(runtimeLicence)},
	}
	notices = append(notices, modules...)
	notices = append(notices, notice{"Software inside ONNX Runtime", runtimeNotices})

	var out bytes.Buffer
	out.WriteString(preface)
	rule := strings.Repeat("=", 80)
	for _, n := range notices {
		fmt.Fprintf(&out, "\n%s\n%s\n%s\n\n%s", rule, n.title, rule, n.text)
	}
	return os.WriteFile(filepath.Join(dir, "THIRD-PARTY-NOTICES.txt"), out.Bytes(), 0o644)
}

// moduleNotices gives the licences of each Go module that is linked into the binary, in order of name.
// A replaced module is Mesh's own code.
func moduleNotices(goos, goarch string) ([]notice, error) {
	const format = "{{with .Module}}{{if not (or .Main .Replace)}}{{.Path}} {{.Version}}\t{{.Dir}}{{end}}{{end}}"
	listed, err := runGo(goos, goarch, "list", "-deps", "-tags", "sqlite_fts5", "-f", format, "mesh/cmd/mesh")
	if err != nil {
		return nil, fmt.Errorf("listing the modules: %w", err)
	}
	modules := strings.Split(listed, "\n") // one for each package
	slices.Sort(modules)

	var notices []notice
	for _, module := range slices.Compact(modules) {
		name, folder, _ := strings.Cut(module, "\t")
		text, err := licencesIn(folder)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		notices = append(notices, notice{title: name, text: text})
	}
	return notices, nil
}

// licencesIn joins a module's licence files. Those in subfolders count, as they cover code that it took in.
func licencesIn(module string) (string, error) {
	isLicence := regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents)`).MatchString
	var texts []string
	err := filepath.WalkDir(module, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == "testdata" || entry.Name()[0] == '.'):
			return fs.SkipDir
		case entry.IsDir() || !isLicence(entry.Name()) || filepath.Ext(path) == ".go":
			return nil
		}
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		if !slices.Contains(texts, string(text)) {
			texts = append(texts, string(text))
		}
		return nil
	})
	if err != nil {
		return "", err
	}
	if len(texts) == 0 {
		return "", fmt.Errorf("no licence file is in %s: find out whether the module may be shipped", module)
	}
	return strings.Join(texts, "\n"), nil
}

func runGo(goos, goarch string, args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Env = append(os.Environ(), "GOOS="+goos, "GOARCH="+goarch, "CGO_ENABLED=1")
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	return strings.TrimSpace(string(out)), err
}
