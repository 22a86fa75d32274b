package capture

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"mesh/engine"
	"mesh/engine/caller"
	"mesh/engine/config"
)

// stopping is an agent that ends its turns in a scratch repository.
type stopping struct {
	testing.TB
	engine     *engine.Engine
	caller     caller.Caller
	transcript string
}

func newStopping(t testing.TB) stopping {
	home, dir := t.TempDir(), t.TempDir()
	t.Setenv("HOME", home)
	settings, err := config.Load(func(name string) string { return map[string]string{"HOME": home}[name] })
	if err != nil || exec.Command("git", "init", "--quiet", dir).Run() != nil {
		t.Fatal("no scratch repository", err)
	}
	e := engine.Open(settings)
	t.Cleanup(func() { e.Close() })
	return stopping{t, e, caller.Caller{Agent: "claude-code", Dir: dir}, filepath.Join(home, "session.jsonl")}
}

func (s stopping) hear(text string) {
	file, err := os.OpenFile(s.transcript, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err == nil {
		defer file.Close()
		_, err = fmt.Fprintf(file, `{"parentUuid":null,"sessionId":"s","type":"user","message":{"content":%q}}`+"\n", text)
	}
	if err != nil {
		s.Fatal(err)
	}
}

func (s stopping) stop() int {
	proposed, err := Propose(s.Context(), s.engine, s.caller, s.transcript)
	if err != nil {
		s.Error(err)
	}
	return proposed
}

func TestProposeAtStop(t *testing.T) {
	s := newStopping(t)
	expect := func(want int, when string) {
		t.Helper()
		if got := s.stop(); got != want {
			t.Errorf("%s: %d proposed, want %d", when, got, want)
		}
	}
	expect(0, "without a transcript")
	s.hear("We decided to drop Node 18.")
	expect(1, "at first")
	expect(0, "with nothing new")
	for service := range strings.FieldsSeq("Billing Search Checkout Reporting Shipping Login Mail") {
		s.hear(service + " is hosted on its own cluster in Zurich, named " + service + "_1.")
	}
	expect(limitAtStop, "with too many")

	s.hear("Let's use Kafka for order events, because we need replay.")
	expect(0, "for a choice that the next turn may undo")

	s.hear("Never commit generated files.")
	if err := os.WriteFile(filepath.Join(s.caller.Dir, config.ProjectFile), []byte("capture.at_stop = false"), 0o600); err != nil {
		t.Fatal(err)
	}
	expect(0, "where the repository forbids it")
}

func TestStopPassesOverOtherHostsTranscripts(t *testing.T) {
	s := newStopping(t)
	for _, text := range []string{`{"role":"user","text":"We decided to drop Node 18."}`, "[Tool result]\n\nWe decided to drop Node 18.\n"} {
		if err := os.WriteFile(s.transcript, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := s.stop(); got != 0 {
			t.Errorf("%d proposed from %q", got, text)
		}
	}
}

func TestStopsAtOnceProposeOnce(t *testing.T) {
	s := newStopping(t)
	s.hear("We decided to drop Node 18.")
	var proposed atomic.Int64
	var stops sync.WaitGroup
	for range 4 {
		stops.Go(func() { proposed.Add(int64(s.stop())) })
	}
	if stops.Wait(); proposed.Load() != 1 {
		t.Errorf("%d proposed", proposed.Load())
	}
}

func BenchmarkProposeAtStop(b *testing.B) {
	for name, turn := range map[string]string{"chatter": "Run the tests of step %d.", "statement": "Service %[1]d listens on port 1%[1]d in `zone%[1]d`."} {
		b.Run(name, func(b *testing.B) {
			s := newStopping(b)
			for i := 0; b.Loop(); i++ {
				s.hear(fmt.Sprintf(turn, i))
				s.stop()
			}
		})
	}
}
