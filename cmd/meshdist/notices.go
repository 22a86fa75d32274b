package main

import (
	"bytes"
	_ "embed" // for the runtime's notices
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

// writeNotices covers the modules that are linked for a platform, and the runtime that is in dir.
func writeNotices(goos, goarch, dir string) error {
	var out bytes.Buffer
	section := func(title, text string) {
		fmt.Fprintf(&out, "\n%s\n%s\n%[1]s\n\n%[3]s", strings.Repeat("=", 80), title, text)
	}
	out.WriteString(preface)
	section("SQLite", sqliteNotice)

	goroot, err := runGo(goos, goarch, "env", "GOROOT")
	if err != nil {
		return err
	}
	for _, part := range [][2]string{
		{"Go and its standard library", filepath.Join(goroot, "LICENSE")},
		{"ONNX Runtime", filepath.Join(dir, "onnxruntime.LICENSE")},
	} {
		text, err := os.ReadFile(part[1])
		if err != nil {
			return err
		}
		section(part[0], string(text))
	}

	linked, err := runGo(goos, goarch, "list", "-deps", "-tags", "sqlite_fts5",
		"-f", "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}{{end}}{{end}}", "mesh/cmd/mesh")
	if err != nil {
		return err
	}
	for _, module := range slices.Compact(slices.Sorted(strings.SplitSeq(linked, "\n"))) {
		name, folder, _ := strings.Cut(module, "\t")
		text, err := licencesIn(folder)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		section(name, text)
	}
	section("Software inside ONNX Runtime", runtimeNotices)
	return os.WriteFile(filepath.Join(dir, "THIRD-PARTY-NOTICES.txt"), out.Bytes(), 0o644)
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
		if !slices.Contains(texts, string(text)) {
			texts = append(texts, string(text))
		}
		return err
	})
	if err == nil && len(texts) == 0 {
		err = fmt.Errorf("no licence file is in %s: find out whether the module may be shipped", module)
	}
	return strings.Join(texts, "\n"), err
}

func runGo(goos, goarch string, args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "GOOS="+goos, "GOARCH="+goarch, "CGO_ENABLED=1"), os.Stderr
	out, err := cmd.Output()
	return strings.TrimSpace(string(out)), err
}
