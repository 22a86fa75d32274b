//go:build dist && linux

// Package disttest installs what `make dist` built, and a fresh clone, and uses them as a new user would.
package disttest

import (
	"archive/zip"
	"debug/buildinfo"
	"debug/elf"
	"debug/pe"
	"encoding/json"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"mesh/cmd/internal/scratch/expect"
)

func TestThePackageNeedsOnlyTheModel(t *testing.T) {
	u := newUser(t)
	deb := artifact(t, "linux_"+runtime.GOARCH+".deb")
	run(t, "dpkg-deb", "--extract", deb, u.at("system"))
	mesh := u.at("system/usr/bin/mesh")

	expect.Contains(t, "the package's name", deb, "mesh_"+u.versionOf(mesh)[1:]+"_")
	expect.Contains(t, "mesh-server's help", u.run(nil, mesh+"-server", "--help"), "mesh server [flags]")
	share := u.at("system/usr/share/")
	expect.Contains(t, "the man page", u.run(nil, "zcat", share+"/man/man1/mesh-task-add.1.gz"), "mesh task add", "--namespace")
	expect.Contains(t, "bash's completion", u.run(nil, "bash", "-c", `. "$0" && complete -p mesh`, share+"/bash-completion/completions/mesh"), "__start_mesh")
	run(t, "ls", share+"/doc/mesh/docs/settings.md", share+"/doc/mesh/mesh.toml.example")
	creditsAllThatIsLinked(t, mesh, share+"/doc/mesh/THIRD-PARTY-NOTICES.txt")

	hub := modelHub(t)
	u.run([]string{"MESH_NO_MODEL_DOWNLOAD=0", "HF_ENDPOINT=" + hub, "HTTPS_PROXY=" + hub, "npm_config_registry=" + hub}, mesh, "setup", "--yes")
	u.playsTheMainLoop(mesh, filepath.Join(u.home, ".mesh", "models"))
}

func TestAFreshCloneInstalls(t *testing.T) {
	u := newUser(t)
	origin, err := filepath.Abs(checkout)
	expect.NoError(t, err)
	run(t, "git", "clone", "--quiet", "file://"+origin, u.at("clone"))
	run(t, "make", "-C", u.at("clone"), "install", "BINDIR="+u.at("bin"))
	expect.NoError(t, os.RemoveAll(u.at("clone")))
	expect.NoError(t, os.CopyFS(u.at("models"), os.DirFS(os.Getenv("MESH_MODELS"))))

	u.versionOf(u.at("bin/mesh"))
	expect.Contains(t, "mesh-server's help", u.run(nil, u.at("bin/mesh-server"), "--help"), "mesh server [flags]")
	u.playsTheMainLoop(u.at("bin/mesh"), u.at("models"))
}

func TestEachLinuxArchiveIsForItsProcessor(t *testing.T) {
	for arch, machine := range map[string]elf.Machine{"amd64": elf.EM_X86_64, "arm64": elf.EM_AARCH64} {
		dir := t.TempDir()
		run(t, "tar", "-xf", artifact(t, "linux_"+arch+".tar.gz"), "--strip-components=1", "-C", dir)
		for _, name := range []string{"mesh", "mesh-server", "libonnxruntime.so"} {
			program, err := elf.Open(filepath.Join(dir, name))
			expect.NoError(t, err)
			if program.Machine != machine {
				t.Errorf("%s for %s is for %s", name, arch, program.Machine)
			}
			expect.NoError(t, program.Close())
		}
		run(t, "ls", dir+"/man/mesh.1.gz", dir+"/completions/_mesh", dir+"/docs/model.md", dir+"/mesh.toml.example")
		creditsAllThatIsLinked(t, dir+"/mesh", dir+"/THIRD-PARTY-NOTICES.txt")
	}
}

func TestTheWindowsArchiveNeedsNoCompilersLibraries(t *testing.T) {
	archive, err := zip.OpenReader(artifact(t, "windows_amd64.zip"))
	expect.NoError(t, err)
	defer archive.Close()
	top, _, _ := strings.Cut(archive.File[0].Name, "/")
	files, err := fs.Sub(archive, top)
	expect.NoError(t, err)
	dir := t.TempDir()
	expect.NoError(t, os.CopyFS(dir, files))
	for _, name := range []string{"mesh.exe", "mesh-server.exe", "onnxruntime.dll"} {
		program, err := pe.Open(filepath.Join(dir, name))
		expect.NoError(t, err)
		imports, err := program.ImportedSymbols()
		expect.NoError(t, err)
		// MinGW's own libraries are the ones named lib*.dll.
		if program.Machine != pe.IMAGE_FILE_MACHINE_AMD64 || strings.Contains(strings.Join(imports, " "), ":lib") {
			t.Errorf("%s is for machine %#x and imports %v", name, program.Machine, imports)
		}
		expect.NoError(t, program.Close())
	}
	creditsAllThatIsLinked(t, dir+"/mesh.exe", dir+"/THIRD-PARTY-NOTICES.txt")
}

func artifact(t *testing.T, suffix string) string {
	t.Helper()
	found, _ := filepath.Glob(filepath.Join(checkout, "dist", "mesh_*_"+suffix))
	if len(found) != 1 {
		t.Fatalf("dist has %d files that end in %s: run `make dist`", len(found), suffix)
	}
	return found[0]
}

// versionOf also checks that the binary names a commit of this repository, with its date.
func (u user) versionOf(mesh string) string {
	u.Helper()
	var build struct{ Version, Commit, Date string }
	expect.NoError(u.T, json.Unmarshal([]byte(u.run(nil, mesh, "version", "--json")), &build))
	if !strings.HasPrefix(build.Version, "v") || build.Commit == "" {
		u.Fatalf("the build is not stamped: %+v", build)
	}
	date := run(u.T, "env", "TZ=UTC", "git", "log", "-1", "--format=%cd", "--date=format-local:%FT%TZ", build.Commit)
	expect.Contains(u.T, "mesh version", u.run(nil, mesh, "version"), build.Version, build.Commit, date)
	return build.Version
}

func creditsAllThatIsLinked(t *testing.T, binary, notices string) {
	t.Helper()
	text, err := os.ReadFile(notices)
	expect.NoError(t, err)
	info, err := buildinfo.ReadFile(binary)
	expect.NoError(t, err)
	wanted := []string{"\nSQLite\n", "\nONNX Runtime\n", "go-tree-sitter", "tree-sitter-python"}
	for _, module := range info.Deps {
		if module.Replace == nil { // or else it is Mesh's own code
			wanted = append(wanted, module.Path+" "+module.Version)
		}
	}
	expect.Contains(t, notices, string(text), wanted...)
}

// modelHub serves the model and its vocabulary. Any other request fails the test.
func modelHub(t *testing.T) string {
	files := map[string]string{"model_quantized.onnx": "all-MiniLM-L6-v2.onnx", "vocab.txt": "all-MiniLM-L6-v2.vocab.txt"}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name, ok := files[path.Base(r.URL.Path)]
		if !ok {
			t.Errorf("mesh setup asked for %s", r.URL)
			http.NotFound(w, r)
			return
		}
		http.ServeFile(w, r, filepath.Join(os.Getenv("MESH_MODELS"), name))
	}))
	t.Cleanup(server.Close)
	return server.URL
}
