//go:build hosts

package hosttest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/kballard/go-shellquote"
)

func (p *project) until(what string, done func() bool) {
	p.t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.t.Fatalf("gave up waiting for %s, after %d requests", what, p.model.asked())
		}
	}
}

// processes lists the command lines of those that work in the project's repository.
func (p *project) processes() (commands []string) {
	folders, _ := filepath.Glob("/proc/[0-9]*")
	for _, folder := range folders {
		if dir, _ := os.Readlink(folder + "/cwd"); dir == p.Repo {
			command, _ := os.ReadFile(folder + "/cmdline") // it may have just ended
			commands = append(commands, strings.ReplaceAll(string(command), "\x00", " "))
		}
	}
	return commands
}

func (p *project) waiters() (n int) {
	for _, command := range p.processes() {
		if strings.HasPrefix(command, p.Mesh+" hook ") && strings.Contains(command, " idle ") {
			n++
		}
	}
	return n
}

// inTerminal starts a host's terminal interface, and returns how to type in it and how to hang up.
func (p *project) inTerminal(h host, args ...string) (enter func(string), hangUp func()) {
	p.t.Helper()
	screen := filepath.Join(p.Home, "screen")
	command := shellquote.Join(append([]string{filepath.Join(h.npm.programs(), h.program)}, args...)...)
	cmd := exec.Command("script", "--quiet", "--flush", "--command", "stty cols 120 rows 40; exec "+command, screen)
	cmd.Dir, cmd.Env = p.Repo, p.With(append(h.env(p.model.URL), "TERM=xterm-256color")...).Env
	keys, err := cmd.StdinPipe()
	p.must(err)
	p.must(cmd.Start())
	hangUp = func() {
		if cmd.Process.Signal(syscall.SIGKILL) == nil {
			_ = cmd.Wait() // it was killed
		}
	}
	p.t.Cleanup(func() {
		if hangUp(); p.t.Failed() {
			shown, _ := os.ReadFile(screen)
			p.t.Logf("the terminal showed: %q", shown[max(0, len(shown)-3000):])
		}
	})
	return func(text string) {
		fmt.Fprint(keys, text)
		time.Sleep(time.Second) // or the key that follows is taken for part of a paste
		fmt.Fprint(keys, "\r")
	}, hangUp
}

func TestMailWakesAnIdleSession(t *testing.T) {
	const maxInterrupts = 5
	for _, c := range []struct {
		host
		start func(*project) []string // answers its first-run dialogs, and gives the arguments
	}{
		{claudeCode(), func(p *project) []string {
			p.write(filepath.Join(p.Home, ".claude.json"), fmt.Appendf(nil, `{"hasCompletedOnboarding":true,"customApiKeyResponses":{"approved":["scripted"]},
				"projects":{%q:{"hasTrustDialogAccepted":true}}}`, p.Repo), 0o600)
			p.write(filepath.Join(p.Repo, ".claude", "settings.local.json"), []byte(`{"enabledMcpjsonServers":["mesh"]}`), 0o600)
			return []string{"hello"}
		}},
		{codexCodeMode(), func(p *project) []string {
			p.session(codexCodeMode()) // which trusts the folder
			return []string{"--dangerously-bypass-hook-trust", "--model", "gpt-6.2-sol", "hello"}
		}},
		{openCode(), func(*project) []string { return []string{"--prompt", "hello"} }},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := beforeInit(t, c.host).agent("backend")
			p.mesh("init", "--yes", "--no-watch", "--wake")
			// A session that runs one prompt is not held up.
			p.session(c.host)
			p.until("the waiter to end with its session", func() bool { return p.waiters() == 0 })

			args := c.start(p)
			turns := func(n int) {
				t.Helper()
				p.until(fmt.Sprint("turn ", n), func() bool { return p.model.asked() >= n })
				time.Sleep(3 * time.Second) // for its stop hook, and for any turn too many
				if asked := p.model.asked(); asked != n {
					t.Fatalf("%d turns, not %d", asked, n)
				}
			}
			requests := p.model.play(c.dialect, nil, func() {
				enter, hangUp := p.inTerminal(c.host, args...)
				turns(1)
				for i := 1; i <= maxInterrupts+1; i++ {
					p.mesh("message", "send", "backend", fmt.Sprint("Question ", i))
					turns(1 + min(i, maxInterrupts))
				}
				// Once a person has spoken, the last message gets its turn too.
				enter("carry on")
				turns(3 + maxInterrupts)
				p.until("one waiter to be left", func() bool { return p.waiters() == 1 })
				hangUp()
				p.until("the host and its waiter to end", func() bool { return len(p.processes()) == 0 })
			})
			if woken := requests[1]; !strings.Contains(woken.body, notice) || !strings.Contains(woken.body, "Question 1") {
				t.Error("the woken session was not sent the notice and the mail")
			}
		})
	}
}
