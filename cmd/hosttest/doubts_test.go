//go:build hosts

package hosttest

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestAnAgentSettlesTheFactsThatItsChangesPutInDoubt(t *testing.T) {
	const (
		notice    = "your change has put stored facts in doubt"
		corrected = "MaxTries is 3"
	)
	eachHost(t, func(t *testing.T, p *project, h host) {
		p.must(p.Commit("tries.go", "package login\n\nconst MaxTries = 5\n", "Count the tries"))
		p.must(p.Commit("lock.go", "package login\n\nconst LockMinutes = 15\n", "Lock the account"))
		p.must(p.Commit("cart_handler.go", "package login\n\nfunc Cart() { RequireAuth() }\n", subject))
		for _, fact := range []string{"MaxTries is 5", "LockMinutes is 15", "Every *_handler.go file calls RequireAuth"} {
			p.mesh("add", fact)
		}

		requests := p.ask(h, "hello",
			shell("sed -i.bak s/5/3/ tries.go"),
			settle(`,"content":"`+corrected+`"`),
			shell("sed -i.bak s/15/20/ lock.go && false"),
			settle(`,"content":"LockMinutes is 20"`),
			shell("cat lock.go"),
			create(filepath.Join(p.Repo, "pay_handler.go")),
			settle(`,"content":"Only the cart calls RequireAuth"`))
		if len(requests) != 8 {
			t.Fatalf("the session had %d requests", len(requests))
		}
		for after, want := range map[int]string{1: "+ const MaxTries = 3", 3: "+ const LockMinutes = 20"} {
			if strings.Contains(requests[after-1].body, want) || !strings.Contains(requests[after].body, want) {
				t.Errorf("request %d is not the first with %q; the tool gave %s", after, want, requests[after].results[callID(after-1)])
			}
		}
		for i, want := range []int{0, 1, 1, 2, 2, 2, 3, 3} {
			if told := strings.Count(requests[i].body, notice); told != want {
				t.Errorf("by request %d the model was told %d times, not %d", i, told, want)
			}
		}

		next, _ := p.session(h)
		if !strings.Contains(next.body, corrected) || strings.Contains(next.body, "stale: ") || strings.Contains(next.body, "needs a check: ") {
			t.Errorf("the next session has %s", p.mesh("brief"))
		}
	})
}

var settlingCall = regexp.MustCompile(`Call mesh_update \{\\+"memory_id\\+":\\+"(\w+)`)

// settle makes the call that the model was last asked for, with more arguments.
func settle(more string) step {
	return step{lazy: func(r request) step {
		id := "none"
		for _, match := range settlingCall.FindAllStringSubmatch(r.body, -1) {
			id = match[1]
		}
		return tool("mesh_update", `{"memory_id":%q%s}`, id, more)
	}}
}
