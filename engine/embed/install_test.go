package embed

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"
)

func mirror(t *testing.T, handle http.HandlerFunc) string {
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	return server.URL
}

// withOwnRuntime returns an empty installation that needs no runtime download.
func withOwnRuntime(t *testing.T) Options {
	o := Options{Home: t.TempDir(), Models: t.TempDir()}
	must(t, os.Symlink(Locate(installed(t)).Runtime, Locate(o).Runtime))
	return o
}

func TestInstallOnceAndRepair(t *testing.T) {
	source, o := Locate(installed(t)), withOwnRuntime(t)
	var served, finished atomic.Int32
	from := InstallOptions{
		Endpoint: mirror(t, func(w http.ResponseWriter, r *http.Request) {
			m := miniLM()
			branch := "/" + m.repository + "/resolve/main/"
			file, ok := map[string]string{branch + m.weights.source.name: source.Model, branch + m.vocabulary.source.name: source.Vocabulary}[r.URL.Path]
			if !ok {
				http.NotFound(w, r)
				return
			}
			served.Add(1)
			http.ServeFile(w, r, file)
		}) + "/",
		Progress: func(_ string, done, total int64) {
			if done == total {
				finished.Add(1)
			}
		},
	}
	install := func(wantServed int32) {
		t.Helper()
		var group sync.WaitGroup
		for range 3 {
			group.Go(func() {
				if err := Install(t.Context(), o, from); err != nil {
					t.Error(err)
				}
			})
		}
		group.Wait()
		if served.Load() != wantServed || finished.Load() != wantServed {
			t.Fatalf("%d files served and %d finished, want %d", served.Load(), finished.Load(), wantServed)
		}
		vectorsOf(t, open(t, o), "text")
	}
	install(2)
	install(2)
	must(t, os.Truncate(Locate(o).Vocabulary, 10))
	install(3)
}

func TestBadDownloadInstallsNothing(t *testing.T) {
	for cause, handle := range map[string]http.HandlerFunc{
		"cut off": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "1000")
			_, _ = io.WriteString(w, "the start")
		},
		"not the pinned": func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<html>") },
		"404":            http.NotFound,
	} {
		o := withOwnRuntime(t)
		err := Install(t.Context(), o, InstallOptions{Endpoint: strings.Replace(mirror(t, handle), "//", "//me:hunter2@", 1)})
		wantAdvice(t, err, cause)
		if strings.Contains(err.Error(), "hunter2") {
			t.Errorf("the password is in %q", err)
		}
		if entries, _ := os.ReadDir(o.Models); len(entries) != 2 {
			t.Errorf("%s: left %v, want only the lock and the runtime", cause, entries)
		}
	}
}

// archiveOf packs a library beside a decoy, as the real archives do.
func archiveOf(t *testing.T, name, member string) []byte {
	files := fstest.MapFS{
		"package" + member:                       {Data: []byte("library")},
		"package/debug/" + filepath.Base(member): {Data: []byte("symbols")},
	}
	var archive bytes.Buffer
	if strings.HasSuffix(name, ".zip") {
		w := zip.NewWriter(&archive)
		must(t, w.AddFS(files))
		must(t, w.Close())
		return archive.Bytes()
	}
	compressed := gzip.NewWriter(&archive)
	w := tar.NewWriter(compressed)
	must(t, w.AddFS(files))
	must(t, w.Close())
	must(t, compressed.Close())
	return archive.Bytes()
}

// wantLibrary installs d with the pin of a test's archive, then damages the result.
func wantLibrary(t *testing.T, o Options, d Download, archive []byte) {
	t.Helper()
	if err := d.install(t.Context(), nil); err == nil || isFile(d.path) {
		t.Fatalf("an archive that is not the pinned one gave %v", err)
	}
	d.sha256 = hash(archive)
	must(t, d.install(t.Context(), nil))
	license := read(t, filepath.Join(o.Models, "onnxruntime.LICENSE"))
	if got := read(t, d.path); string(got) != "library" || !bytes.HasPrefix(license, []byte("MIT License")) {
		t.Errorf("got library %q and licence %.20q", got, license)
	}
	intact, err := Downloads(o, InstallOptions{})
	must(t, err)
	must(t, os.WriteFile(d.path, []byte("librarx"), 0o600))
	broken, err := Downloads(o, InstallOptions{})
	must(t, err)
	if len(intact) != 2 || len(broken) != 3 {
		t.Errorf("%d downloads when intact and %d when damaged", len(intact), len(broken))
	}
}

func TestRuntimeFromReleaseArchive(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	for _, goos := range []string{"linux", "darwin", "windows"} {
		b, _ := buildFor(goos, "arm64")
		archive := archiveOf(t, b.release.name, b.inRelease)
		from := InstallOptions{Releases: mirror(t, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/"+b.release.name {
				_, _ = w.Write(archive)
			}
		})}
		o := Options{Models: t.TempDir()}
		wantLibrary(t, o, from.library(b, Locate(o).Runtime), archive)
	}
}

// stubNPM puts an npm on PATH that runs a shell script.
func stubNPM(t *testing.T, script string) {
	bin := t.TempDir()
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	must(t, os.WriteFile(filepath.Join(bin, "npm"), []byte("#!/bin/sh\n"+script), 0o700))
	must(t, os.WriteFile(filepath.Join(bin, "npm.cmd"), []byte(`@sh "%~dp0npm" %*`), 0o700))
}

func TestRuntimeThroughNPM(t *testing.T) {
	b, _ := buildFor("linux", "amd64")
	archive := archiveOf(t, "package.tgz", b.inNPM)
	packed := filepath.Join(t.TempDir(), "package.tgz")
	must(t, os.WriteFile(packed, archive, 0o600))
	stubNPM(t, `[ "$1 $2 $3" = "pack onnxruntime-node@1.23.2 --ignore-scripts" ] && cp `+strconv.Quote(packed)+" onnxruntime-node-1.23.2.tgz")

	o := Options{Models: t.TempDir()}
	from := InstallOptions{Releases: mirror(t, http.NotFound)}
	wantLibrary(t, o, from.library(b, Locate(o).Runtime), archive)
}

func TestRuntimeFromTheReleaseWhenNPMFails(t *testing.T) {
	b, _ := buildFor("linux", "amd64")
	archive := archiveOf(t, b.release.name, b.inRelease)
	from := InstallOptions{Releases: mirror(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(archive) })}
	for cause, script := range map[string]string{
		"npm failed (npm error code E403)":  "echo 'npm error code E403\nmore' >&2; exit 1",
		"not the pinned " + npmPin().sha256: "echo other > onnxruntime-node-1.23.2.tgz",
	} {
		stubNPM(t, script)
		d := from.library(b, Locate(Options{Models: t.TempDir()}).Runtime)

		err := d.install(t.Context(), nil)
		want := cause + "; nor from " + from.Releases + "/" + b.release.name + ": its SHA-256 is " + hash(archive)
		if err == nil || !strings.Contains(err.Error(), want) || isFile(d.path) {
			t.Errorf("with no good source got %v, want %q", err, want)
		}

		d.Fallback.sha256 = hash(archive)
		must(t, d.install(t.Context(), nil))
		if got := read(t, d.path); string(got) != "library" {
			t.Errorf("got library %q", got)
		}
	}
}
