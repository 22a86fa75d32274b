package installer

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"mesh/installer/host"
	"mesh/installer/shell"
	"mesh/installer/splice"
)

// furnish gives a host's files content of a person's own, in an awkward style.
func (w *world) furnish(h host.Host) (names []string) {
	for _, file := range []string{h.Server.User, h.Server.Project, h.Allow.User, h.Hooks.File} {
		switch filepath.Ext(file) {
		case ".json":
			w.put(file, "\ufeff{\r\n\t// mine\r\n\t\"theme\": \"dark\", \"empty\": { },\r\n}")
		case ".toml":
			w.put(file, "# mine\r\ntheme = 'dark'")
		case ".yaml":
			w.put(file, "# mine\r\nmcpServers:\r\n- name: other # it stays\r\n  command: other\r\n\r\ntheme: dark")
		default:
			continue
		}
		names = append(names, file)
	}
	for _, file := range h.Rules {
		if file.Create {
			w.put(file.Path, "# mine\r\n\r\nIt is dark.")
			names = append(names, file.Path)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (w *world) inspected(id string) HostSetup {
	hosts := must(Inspect(w.Context(), w.Site)).Hosts
	return hosts[slices.IndexFunc(hosts, func(h HostSetup) bool { return h.ID == id })]
}

// TestEveryHost is the contract that each host's file of data must keep.
func TestEveryHost(t *testing.T) {
	for _, h := range host.All() {
		for name, scope := range map[string]Scope{"project": Project, "user": User, "stealth": Stealth} {
			t.Run(h.ID+" "+name, func(t *testing.T) {
				t.Parallel()
				w := newWorld(t)
				w.put("~/.profile", "")
				if h.Server.IfNoFile != "" {
					w.put(h.Server.User, "name: mine\n")
				}
				options := Options{Hosts: []string{h.ID}, Scope: scope, Namespace: "shop", Guard: true, AllowTools: true}
				install, removal := w.init, UninstallOptions{Namespace: "shop"}
				if scope == User {
					install = w.install
				}

				bare := w.everything()
				install(options)
				w.holdsAllOf(h, scope)
				w.git("add", "-A")
				if shared := w.git("diff", "--cached"); strings.Contains(shared, w.dir) || (shared == "") != (scope != Project) {
					t.Fatalf("the work tree got:\n%s", shared)
				}
				if again := install(options); len(again.Steps) > 0 {
					t.Fatalf("a second run has steps: %+v", again.Steps)
				}
				w.uninstall(removal)
				w.equal(w.everything(), bare)

				names := w.furnish(h)
				furnished := w.everything()
				install(options)
				w.holdsAllOf(h, scope)
				w.uninstall(removal)
				w.equal(w.everything(), furnished)

				install(options)
				for _, name := range names {
					w.edit(name, "dark", "light")
				}
				w.uninstall(removal)
				// Only the end of a file whose last line was open may differ.
				closed := strings.NewReplacer("dark", "light", `\r\n"`, `"`)
				w.equal(closed.Replace(w.everything()), closed.Replace(furnished))
				if left := must(w.Registry.Installs(w.CloneID)); len(left) > 0 || strings.Contains(w.everything(), "dark") {
					t.Fatalf("an edit was lost, or the manifest still has %+v", left)
				}
			})
		}
	}
}

func (w *world) holdsAllOf(h host.Host, scope Scope) {
	w.Helper()
	setup := w.inspected(h.ID)
	missing := slices.DeleteFunc(setup.Missing, func(part string) bool {
		return part == "MCP entry" && serverFile(h, scope) == "" ||
			part == "rules block" && !slices.ContainsFunc(h.Rules, func(file host.RulesFile) bool { return scope.holds(file.Path) })
	})
	if len(missing) > 0 || !setup.Installed || setup.Problem != "" || setup.Guard != (h.Hooks.Shell != "") {
		w.Fatalf("not all is configured: %+v", setup)
	}
	if setup.Server != nil {
		w.equal(strings.Join(must(setup.Server.Trial(w.Site)), " "), w.Binary+" server")
	}
	w.repairs(Auto)
}

func TestEveryHookCommandOutlivesTheBinary(t *testing.T) {
	w := newWorld(t)
	w.install(Options{Hosts: []string{"all"}, Guard: true})
	var commands []string
	var calls strings.Builder
	for _, h := range host.All() {
		for _, call := range append(h.Calls(false), h.Calls(true)...) {
			switch {
			case filepath.Ext(h.Hooks.File) == ".json":
				list, _ := h.HookEntry(call, "")
				_, command := findString(must(splice.Parse("", []byte(w.get(h.Hooks.File)))), list, makesCall(call))
				commands = append(commands, command)
			case h.ID == "cline":
				commands = append(commands, shell.Quote(w.at(h.Hooks.File+"/"+call.Name)))
			default:
				continue
			}
			calls.WriteString(strings.Replace(call.Args, "$PPID", strconv.Itoa(os.Getpid()), 1) + "\n")
		}
	}
	for _, command := range commands {
		out, err := exec.Command("sh", "-c", command).CombinedOutput()
		if w.equal(string(out), "noise\n"); (err != nil) != strings.Contains(command, "claude-code idle") { // which wakes by failing
			t.Errorf("%s gave %v", command, err)
		}
	}
	w.equal(w.get("../calls"), calls.String())
	run := func(command string) string {
		shell := exec.Command("sh", "-c", command)
		shell.Env = []string{"PATH=" + w.at("../path")}
		return string(must(shell.CombinedOutput()))
	}
	if err := os.WriteFile(w.Binary, []byte("#!/bin/sh\necho panic >&2\nexit 2\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	w.script("../path/grep", "#!/bin/sh\nexit 1\n")
	for _, command := range commands {
		w.equal(run(command), "")
	}
	w.remove(w.Binary)
	for _, command := range commands {
		if strings.Contains(command, "session-start") {
			w.contains(run(command), "its program has been moved or removed")
		} else {
			w.equal(run(command), "")
		}
	}
	w.put("../calls", "")
	w.script("../path/mesh", "#!/bin/sh\necho \"$*\" >> "+shell.Quote(w.at("../calls"))+"\n")
	for _, command := range commands {
		w.equal(run(command), "")
	}
	w.equal(w.get("../calls"), calls.String())
}

func TestTheTwinThatAHostReadsIsTheOneEdited(t *testing.T) {
	w := newWorld(t, "opencode.jsonc", "{}\n")
	const packaged = "~/AppData/Local/Packages/Claude_abc/LocalCache/Roaming/Claude/claude_desktop_config.json"
	w.put(packaged, "{}")
	w.contains(strings.Join(w.plan(Options{}).Hosts, " "), "claude-desktop")
	w.init(Options{Hosts: []string{"opencode", "claude-desktop"}})
	w.contains(w.get("opencode.jsonc"), `"mesh"`)
	w.contains(w.get(packaged), `"mesh"`)
	w.equal(w.get("opencode.json"), "")
}

func TestADiffShowsNoSecret(t *testing.T) {
	w := newWorld(t)
	token := "ghp_" + "wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx"
	w.put("~/.cursor/mcp.json", "{\n  \"token\": \""+token+"\x1b[2J\"\n}\n")
	diff := diff("mcp.json", change{file: must(w.read(piece{base: atUser, path: w.at("~/.cursor/mcp.json")})), data: []byte("{}\n")})
	w.contains(diff, "--- mcp.json\n+++ mcp.json\n@@", "\n-  \"token\": ", "\n+{}\n")
	if strings.Contains(diff, token) || strings.Contains(diff, "\x1b") {
		t.Fatalf("the diff is:\n%q", diff)
	}
}
