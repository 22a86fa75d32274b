package anchor

import (
	"slices"
	"testing"
)

func TestTraceFindsTheChangeThatMatters(t *testing.T) {
	r := newRepository(t, files{"net.py": "POOL_SIZE = 8\nPORT = 80\n"})
	fact := r.anchor(Fact{Text: "POOL_SIZE is 8"})
	expect := func(subject string, uncommitted bool, lines ...string) {
		t.Helper()
		change, err := r.judge(fact).Trace()
		r.check(err)
		if !change.Seen || change.Commit.Subject() != subject || change.Uncommitted != uncommitted || !slices.Equal(change.Lines, lines) {
			t.Errorf("got %+v, want %q with %q", change, subject, lines)
		}
	}

	r.commit("Use TLS", files{"net.py": "POOL_SIZE = 8\nPORT = 443\n"})
	r.write(files{"net.py": "POOL_SIZE = 32\nPORT = 443\n"})
	expect("", true, "- POOL_SIZE = 8", "+ POOL_SIZE = 32")

	r.commit("Widen the pool", nil)
	r.commit("Change the port", files{"net.py": "POOL_SIZE = 32\nPORT = 8443\n"})
	expect("Widen the pool", false, "- POOL_SIZE = 8", "+ POOL_SIZE = 32")

	r.commit("Rename", files{"net.py": "", "pool.py": "POOL_SIZE = 32\nPORT = 8443\n"})
	r.commit("Drop the pool", files{"pool.py": ""})
	expect("Drop the pool", false, "- POOL_SIZE = 32")
}

func TestACheckoutThatIsBehindHasNotSeenTheCode(t *testing.T) {
	r := newRepository(t, files{"net.py": "POOL_SIZE = 8\n"})
	r.commit("Widen the pool", files{"net.py": "POOL_SIZE = 32\n"})
	fact := r.anchor(Fact{Text: "POOL_SIZE is 32"})
	r.git("switch", "--quiet", "--detach", "HEAD~")
	change, err := r.judge(fact).Trace()
	r.check(err)
	if change.Seen {
		t.Errorf("got %+v", change)
	}
}
