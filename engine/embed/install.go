package embed

import (
	"cmp"
	"context"
	_ "embed" // for the licence
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

//go:embed onnxruntime.LICENSE
var runtimeLicense string

// InstallOptions says where files come from. The zero value uses their publishers.
type InstallOptions struct {
	Endpoint string // a mirror of https://huggingface.co, as in HF_ENDPOINT
	Releases string // a mirror of ONNX Runtime's release folder, used when npm is missing or fails

	// Progress, if set, is told how many bytes of a Download have arrived.
	// The last call for a download that succeeds has done equal to total.
	Progress func(name string, done, total int64)
}

// A Download is one thing that Install would fetch.
type Download struct {
	Name   string `json:"name"`
	Source string `json:"source"` // a URL, or the npm command
	Size   int64  `json:"size"`   // in bytes; approximate for the runtime

	Fallback *Download `json:"fallback,omitempty"` // the source to try if this one fails

	sha256  string
	fetch   fetcher
	convert func([]byte) ([]byte, error) // makes a model's file from its download
	member  string                       // how the library's path ends, if the download is an archive
	path    string
}

// Downloads lists what is missing or damaged, without fetching or creating anything.
func Downloads(o Options, from InstallOptions) ([]Download, error) {
	m := o.model()
	in := o.locate(m)
	var list []Download
	if !hasHash(in.Model, m.weights.sha256()) {
		list = append(list, from.modelFile(m, m.FullName, m.weights, in.Model))
	}
	if !hasHash(in.Vocabulary, m.vocabulary.sha256()) {
		list = append(list, from.modelFile(m, "vocabulary", m.vocabulary, in.Vocabulary))
	}
	if hasRuntime(in.Runtime) {
		return list, nil
	}

	b, ok := buildFor(runtime.GOOS, runtime.GOARCH)
	if !ok {
		return nil, fmt.Errorf("there is no ONNX Runtime download for %s/%s: put a build of %s or later at %s",
			runtime.GOOS, runtime.GOARCH, runtimeVersion, in.Runtime)
	}
	return append(list, from.library(b, in.Runtime)), nil
}

// hasRuntime reports whether the library needs no download: it came with the binary, is the user's own, or matches its receipt.
func hasRuntime(library string) bool {
	if _, bundled := bundledRuntime(); bundled {
		return true
	}
	if r, ours := readReceipt(library); ours {
		return hasHash(library, r.SHA256)
	}
	return isFile(library)
}

// modelFile is the download of a file in the model's repository on Hugging Face.
func (from InstallOptions) modelFile(m model, name string, installed modelFile, path string) Download {
	file := installed.source
	endpoint := strings.TrimRight(cmp.Or(from.Endpoint, "https://huggingface.co"), "/")
	urlAt := func(revision string) string {
		return endpoint + "/" + m.repository + "/resolve/" + revision + "/" + file.name
	}
	return Download{
		Name:    name,
		Source:  redact(urlAt(m.revision)),
		Size:    file.size,
		sha256:  file.sha256,
		fetch:   overHTTP(file.size, urlAt(m.revision), urlAt("main")), // some mirrors have only the main branch
		convert: installed.prepare,
		path:    path,
	}
}

// library is the download of the runtime. npm comes first, since it knows the user's mirror, and then the release.
func (from InstallOptions) library(b build, path string) Download {
	folder := cmp.Or(from.Releases, "https://github.com/microsoft/onnxruntime/releases/download/v"+runtimeVersion)
	url := strings.TrimRight(folder, "/") + "/" + b.release.name
	release := Download{
		Name:   "ONNX Runtime",
		Source: redact(url),
		Size:   b.release.size,
		sha256: b.release.sha256,
		fetch:  overHTTP(b.release.size, url),
		member: b.inRelease,
		path:   path,
	}
	npm, err := exec.LookPath("npm")
	if err != nil {
		return release
	}

	p := npmPin()
	return Download{
		Name:     release.Name,
		Source:   "npm pack " + p.name,
		Size:     p.size,
		Fallback: &release,
		sha256:   p.sha256,
		fetch:    throughNPM(npm, p),
		member:   b.inNPM,
		path:     path,
	}
}

// Install fetches what Downloads lists. A file gets its name only when it is
// whole and verified, so Install may be interrupted, repeated and run twice at once.
func Install(ctx context.Context, o Options, from InstallOptions) error {
	list, err := Downloads(o, from)
	if err != nil {
		return err
	}
	if len(list) == 0 {
		return nil
	}

	if err := os.MkdirAll(o.folder(), 0o700); err != nil {
		return fmt.Errorf("cannot make the model folder (%w): set MESH_MODELS to a writable one", err)
	}
	lock := flock.New(filepath.Join(o.folder(), ".mesh-install.lock"))
	defer lock.Close()
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return fmt.Errorf("cannot lock the model folder: %w", err)
	}

	list, err = Downloads(o, from) // the lock's last holder may have done the work
	if err != nil {
		return err
	}
	for _, d := range list {
		if err := d.install(ctx, from.Progress); err != nil {
			if ctx.Err() != nil { // the interruption is the cause, whatever it made fail
				err = ctx.Err()
			}
			return fmt.Errorf("cannot install %s from %s: %w; run `mesh setup` again, or see docs/model.md for mirrors",
				d.Name, d.Source, err)
		}
	}
	return nil
}

// install tries each source in turn. Its error has the cause for each.
func (d Download) install(ctx context.Context, progress func(name string, done, total int64)) error {
	err := d.installFromSource(ctx, progress)
	if err == nil || d.Fallback == nil || ctx.Err() != nil {
		return err
	}
	if fallbackErr := d.Fallback.install(ctx, progress); fallbackErr != nil {
		return fmt.Errorf("%w; nor from %s: %w", err, d.Fallback.Source, fallbackErr)
	}
	return nil
}

func (d Download) installFromSource(ctx context.Context, progress func(name string, done, total int64)) error {
	staging := filepath.Join(filepath.Dir(d.path), ".mesh-install")
	_ = os.RemoveAll(staging) // left by an Install that was killed
	if err := os.Mkdir(staging, 0o700); err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	if progress == nil {
		progress = func(string, int64, int64) {}
	}

	// Only a download that is verified is reported as whole.
	data, err := d.fetch(ctx, staging, func(done, total int64) { progress(d.Name, min(done, total-1), total) })
	if err != nil {
		return err
	}
	if got := hash(data); got != d.sha256 {
		return fmt.Errorf("its SHA-256 is %s, not the pinned %s", got, d.sha256)
	}
	progress(d.Name, int64(len(data)), int64(len(data)))

	if d.convert != nil {
		converted, err := d.convert(data)
		if err != nil {
			return err
		}
		return place(staging, d.path, converted)
	}
	library, err := extract(data, d.member)
	if err != nil {
		return err
	}
	return placeLibrary(staging, d.path, library)
}

// placeLibrary writes the library last, so it is never without its receipt and licence.
func placeLibrary(staging, path string, library []byte) error {
	r, err := json.Marshal(receipt{Size: int64(len(library)), SHA256: hash(library)})
	if err != nil {
		return err
	}
	if err := place(staging, receiptPath(path), r); err != nil {
		return err
	}
	if err := place(staging, filepath.Join(filepath.Dir(path), "onnxruntime.LICENSE"), []byte(runtimeLicense)); err != nil {
		return err
	}
	return place(staging, path, library)
}

// place gives path its content in one step.
func place(staging, path string, data []byte) error {
	temp, err := os.Create(filepath.Join(staging, filepath.Base(path)))
	if err != nil {
		return err
	}
	defer temp.Close()
	if _, err := temp.Write(data); err != nil {
		return err
	}
	if err := temp.Sync(); err != nil {
		return err
	}
	if err := temp.Close(); err != nil {
		return err
	}
	return os.Rename(temp.Name(), path)
}
