package embed

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
)

// ErrUnavailable means that the model or its runtime is not installed.
var ErrUnavailable = errors.New("the embedding model is not installed: run `mesh setup`")

// Options says where the model lives.
type Options struct {
	Home   string // MESH_HOME
	Models string // the model folder; "models" in Home if empty
	Model  string // a model's name; if empty, the one that is chosen at each moment

	// These replace the pinned SHA-256 of MiniLM's ONNX file and vocab.txt.
	ModelSHA256, TokenizerSHA256 string
}

func (o Options) folder() string {
	if o.Models == "" {
		return absolute(filepath.Join(o.Home, "models"))
	}
	return absolute(o.Models)
}

func (o Options) pathOf(m model, file modelFile) string {
	return filepath.Join(o.folder(), m.FullName+file.suffix)
}

// An Installation lists the files that embedding needs.
type Installation struct {
	Name       string   `json:"name"` // the model's
	Model      string   `json:"model"`
	Vocabulary string   `json:"vocabulary"`
	Runtime    string   `json:"runtime"`
	Missing    []string `json:"missing,omitempty"` // those of the paths above that hold no file
}

// Complete reports whether every file is there.
func (in Installation) Complete() bool { return len(in.Missing) == 0 }

// Locate finds the files. It reads none of them and creates nothing.
func Locate(o Options) Installation { return o.locate(o.model()) }

func (o Options) locate(m model) Installation {
	in := Installation{
		Name:       m.Name,
		Model:      o.pathOf(m, m.weights),
		Vocabulary: o.pathOf(m, m.vocabulary),
		Runtime:    filepath.Join(o.folder(), libraryName()),
	}
	if bundled, ok := bundledRuntime(); ok {
		in.Runtime = bundled
	}
	for _, path := range []string{in.Model, in.Vocabulary, in.Runtime} {
		if !isFile(path) {
			in.Missing = append(in.Missing, path)
		}
	}
	return in
}

// bundledRuntime finds a library beside the running binary.
func bundledRuntime() (string, bool) {
	binary, err := os.Executable()
	if err != nil {
		return "", false
	}
	path := filepath.Join(filepath.Dir(canonical(binary)), libraryName())
	return path, isFile(path)
}

func libraryName() string { return libraryFor(runtime.GOOS) }

func libraryFor(goos string) string {
	switch goos {
	case "windows":
		return "onnxruntime.dll"
	case "darwin":
		return "libonnxruntime.dylib"
	default:
		return "libonnxruntime.so"
	}
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func absolute(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}

// canonical resolves the symbolic links in as much of path as exists.
func canonical(path string) string {
	path = absolute(path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(canonical(parent), filepath.Base(path))
	}
	return path
}
