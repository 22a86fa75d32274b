//go:build hosts

package hosttest

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestAnAgentIsAskedForALessonThatAnotherHostIsThenTold(t *testing.T) {
	const (
		request = "record it with mesh_learn before you finish"
		lesson  = "The smoke test needs SHOP_ENV=test"
		script  = `test -n "$SHOP_ENV" || { echo no environment; exit 3; }`
	)
	all := hosts()
	for i, learner := range all {
		next := all[(i+1)%len(all)]
		t.Run(learner.name+" to "+next.name, func(t *testing.T) {
			p := newProject(t, learner, next)
			p.must(p.Commit("smoke.sh", script, "Add a smoke test"))

			requests := p.ask(learner, "hello",
				shell("sh smoke.sh"),
				shell("SHOP_ENV=test sh smoke.sh"),
				tool("mesh_learn", `{"content":%q,"files":["smoke.sh"]}`, lesson))
			for i, want := range []int{0, 0, 1, 1} {
				if asked := strings.Count(requests[i].body, request); asked != want {
					t.Errorf("by request %d the model was asked %d times, not %d", i, asked, want)
				}
			}

			// The second host is asked for a rule, with its prompt. The first one's memory is no reason to spare it.
			requests = p.ask(next, "From now on, always sign your commits")
			if first := requests[0].body; !strings.Contains(first, lesson) || strings.Count(first, request) != 1 {
				t.Errorf("the next session was asked %d times, and has %s", strings.Count(first, request), p.mesh("brief"))
			}
		})
	}
}

func TestAnAgentIsAskedAboutWhatItUndoesUnlessItHasRecorded(t *testing.T) {
	const request = "you have undone an earlier change"
	eachHost(t, func(t *testing.T, p *project, h host) {
		undo := func(file string) []step {
			return []step{create(filepath.Join(p.Repo, file)), shell("git add " + file + " && git restore " + file)}
		}
		requests := p.ask(h, "hello", undo("one.go")...)
		if !strings.Contains(requests[2].body, request) {
			t.Errorf("undoing gave %s", requests[2].results[callID(1)])
		}
		requests = p.ask(h, "hello", append([]step{tool("mesh_learn", `{"content":%q}`, fact)}, undo("two.go")...)...)
		if strings.Contains(requests[3].body, request) {
			t.Error("an agent that had stored a memory was asked")
		}
	})
}

func TestAnAgentIsAskedBeforeItsContextIsCompacted(t *testing.T) {
	claude := claudeCode()
	claude.dialect = messagesAPI{moreTokens: 780_000} // of a million
	codex := codexCodeMode()
	codex.dialect = responsesAPI{codeMode: true, moreTokens: 370_000} // of 475,000
	for _, h := range []host{claude, codex} {
		t.Run(h.name, func(t *testing.T) {
			requests := newProject(t, h).ask(h, "hello", shell("sleep 1"), shell("sleep 1"), shell("sleep 1"))
			if asked := strings.Count(requests[3].body, "its details will not be kept"); asked != 1 {
				t.Errorf("the model was asked %d times", asked)
			}
		})
	}
}
