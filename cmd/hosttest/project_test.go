//go:build hosts

package hosttest

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"mesh/cmd/internal/scratch"
)

const answer = "The script has ended."

// host is an agent CLI, and how to run one prompt in it against the model at an address.
type host struct {
	name    string
	id      string // Mesh's name for it
	npm     npmPackage
	rules   string // the project's file that it reads
	program string
	args    []string // the prompt follows
	env     func(model string) []string
	files   func(model string) map[string]string // under the home folder, before Mesh comes; may be nil
	dialect dialect
}

// project is a scratch home and repository, with a copy of mesh, after `mesh init --guard`.
type project struct {
	scratch.World
	t     *testing.T
	model *model
}

func newProject(t *testing.T, installed ...host) *project {
	t.Helper()
	p := beforeInit(t, installed...)
	p.mesh("init", "--yes", "--guard")
	return p
}

func beforeInit(t *testing.T, installed ...host) *project {
	t.Helper()
	p, root := &project{t: t, model: newModel(t)}, t.TempDir()
	binary, err := os.ReadFile(*meshFlag)
	p.must(err)
	mesh := filepath.Join(root, "my programs", "mesh")
	p.write(mesh, binary, 0o755)
	p.World, err = scratch.New(root, mesh, os.Getenv("MESH_MODELS"))
	p.must(err)

	path := []string{filepath.Dir(mesh)}
	for _, h := range installed {
		path = append(path, h.npm.programs())
		if h.files != nil {
			for name, content := range h.files(p.model.URL) {
				p.write(filepath.Join(p.Home, name), []byte(content), 0o600)
			}
		}
	}
	// Links, since their own folders may hold the user's mesh or agents.
	for _, name := range []string{"git", "node", "npm"} {
		program, err := exec.LookPath(name)
		p.must(err)
		p.must(os.Symlink(program, filepath.Join(path[0], name)))
	}
	// Without a network namespace, whatever else a host asks for ends at the scripted model.
	p.World = p.With("PATH="+strings.Join(append(path, "/usr/bin", "/bin"), ":"),
		"HTTPS_PROXY="+p.model.URL, "HTTP_PROXY="+p.model.URL, "NO_PROXY=127.0.0.1")

	p.must(p.Commit("README.md", "# Shop\n", "Start the shop"))
	return p
}

func (p *project) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p *project) write(path string, content []byte, mode os.FileMode) {
	p.t.Helper()
	p.must(os.MkdirAll(filepath.Dir(path), 0o755))
	p.must(os.WriteFile(path, content, mode))
}

func (p *project) mesh(args ...string) string {
	p.t.Helper()
	out, err := p.Run("mesh", args...)
	p.must(err)
	return out
}

// run gives a program two minutes, and returns all that it printed.
func (p *project) run(env []string, program string, args ...string) string {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.t.Context(), 2*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = p.Repo, p.With(env...).Env, 10*time.Second
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) } // a launcher passes this on
	out, err := cmd.CombinedOutput()
	if err != nil {
		p.t.Fatalf("%s: %v\n%s", program, err, out)
	}
	return string(out)
}

func (p *project) prompt(h host, prompt string) string {
	p.t.Helper()
	return p.run(h.env(p.model.URL), filepath.Join(h.npm.programs(), h.program), append(slices.Clip(h.args), prompt)...)
}

// ask runs one prompt to its end. It returns the model's requests: the first, and one after each step.
func (p *project) ask(h host, prompt string, script ...step) []request {
	p.t.Helper()
	var out string
	requests := p.model.play(h.dialect, script, func() { out = p.prompt(h, prompt) })
	if len(requests) != len(script)+1 || !strings.Contains(out, answer) {
		p.t.Fatalf("%s made %d requests for %d steps, and printed:\n%s", h.name, len(requests), len(script), out)
	}
	return requests
}

// session returns the model's first request, and what it was told of each step, for a prompt that bears on no memory.
func (p *project) session(h host, script ...step) (first request, results []string) {
	p.t.Helper()
	requests := p.ask(h, "hello", script...)
	for i := range script {
		results = append(results, requests[i+1].results[callID(i)])
	}
	return requests[0], results
}

// decode reads the JSON object in a result, around which a host may put remarks of its own.
func (p *project) decode(result string, reply any) {
	p.t.Helper()
	start := max(strings.Index(result, "{"), 0)
	if err := json.NewDecoder(strings.NewReader(result[start:])).Decode(reply); err != nil {
		p.t.Fatalf("%v in %q", err, result)
	}
}
