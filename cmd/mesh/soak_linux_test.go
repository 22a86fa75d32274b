//go:build faults

package main

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"mesh/cmd/internal/scratch"
)

var (
	soakKills = flag.Int64("kills", 500, "how many processes the soak kills")
	soakSeed  = flag.Uint64("seed", 1, "chooses the soak's victims and pauses")
)

// soak is some workers that each run one process after another, any of which may be killed.
type soak struct {
	*testing.T
	workers      []*worker
	running      sync.WaitGroup
	over         atomic.Bool
	kills        atomic.Int64
	acknowledged sync.Map // the texts of memories, tasks and commits
}

type worker struct {
	*soak
	name    string
	process atomic.Pointer[os.Process]
	killed  int
}

func (s *soak) keep(name string, step func(k *worker, text string)) {
	k := &worker{soak: s, name: name}
	s.workers = append(s.workers, k)
	s.running.Go(func() {
		for n := 0; !s.over.Load() && !s.Failed(); n++ {
			step(k, fmt.Sprintf("%s wrote n%d", name, n))
			time.Sleep(20 * time.Millisecond)
		}
	})
}

// ended counts a process that died of a kill, and reports whether it succeeded. Any other end is a fault.
func (k *worker) ended(cmd *exec.Cmd, why any) bool {
	if cmd.ProcessState.String() == "signal: killed" {
		k.killed++
		k.kills.Add(1)
	} else if !cmd.ProcessState.Success() {
		k.Errorf("%s: %s: %v", k.name, cmd.ProcessState, why)
	}
	return cmd.ProcessState.Success()
}

func (k *worker) run(w scratch.World, stdin string, args ...string) bool {
	var stderr strings.Builder
	cmd := w.Command("mesh", args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(stdin), &stderr
	if err := cmd.Start(); err != nil {
		k.Error(err)
		return false
	}
	k.process.Store(cmd.Process)
	_ = cmd.Wait()
	return k.ended(cmd, &stderr)
}

// work makes calls until one fails, or the soak is over.
func (s *soak) work(ctx context.Context, agent *scratch.Agent, text string) (err error) {
	for n := 0; err == nil && !s.over.Load(); n++ {
		text := fmt.Sprintf("%s c%d", text, n)
		switch time.Sleep(20 * time.Millisecond); n % 4 {
		case 0, 2:
			err = agent.Call(ctx, "mesh_learn", content{text}, nil)
		case 1:
			err = agent.Call(ctx, "mesh_task_create", map[string]string{"title": text}, nil)
		default:
			err = agent.Call(ctx, "mesh_recall", map[string]string{"query": text}, nil)
			continue
		}
		if err == nil {
			s.acknowledged.Store(text, true)
		}
	}
	return err
}

func (k *worker) serve(w scratch.World, text string) {
	agent, err := w.Connect(k.Context(), "claude-code")
	if err != nil {
		k.Error(err)
		return
	}
	k.process.Store(agent.Server.Process)
	err = k.work(k.Context(), agent, text)
	_ = agent.Close()
	if k.ended(agent.Server, err) && err != nil {
		k.Errorf("%s: %v", k.name, err)
	}
}

// killUntil kills at random until so many processes have died of it.
func (s *soak) killUntil(random *rand.Rand, kills int64) {
	for s.kills.Load() < kills && !s.Failed() {
		time.Sleep(time.Duration(random.IntN(80)) * time.Millisecond)
		if victim := s.workers[random.IntN(len(s.workers))].process.Load(); victim != nil {
			_ = victim.Kill() // it may have ended
		}
	}
}

func TestSoak(t *testing.T) {
	w, remote := openShop(t, newWorld(t)), t.TempDir()
	mate, err := scratch.New(t.TempDir(), binary, "")
	check(t, err)
	run(t, openShop(t, mate), "git", "init", "--quiet", "--bare", remote)
	for i, member := range []scratch.World{w, mate} {
		// Each has made a first commit of its own, which is the other's only if both fell in one second.
		run(t, member, "mesh", "team", "join", remote, "--yes", "--same-project", "--name", fmt.Sprint("dev", i))
	}
	model := "MESH_MODELS=" + os.Getenv("MESH_MODELS")

	// One server and the teammate's sidecar are never killed, so that a leak would show in them.
	s, survivor, sidecar := &soak{T: t}, connect(t, w), mate.With(model).Command("mesh", "watch")
	check(t, sidecar.Start())
	t.Cleanup(func() { _ = sidecar.Process.Kill() })
	s.running.Go(func() {
		if err := s.work(t.Context(), survivor, "survivor wrote"); err != nil {
			t.Error(err)
		}
	})
	for i := range 3 {
		s.keep(fmt.Sprint("server", i), func(k *worker, text string) { k.serve(w, text) })
	}
	s.keep("add", func(k *worker, text string) {
		if k.run(w, "", "add", text) {
			s.acknowledged.Store(text, true)
		}
	})
	s.keep("hook", func(k *worker, text string) {
		for _, event := range []string{"session-start", "prompt", "stop"} {
			k.run(w, fmt.Sprintf(`{"session_id":%q,"prompt":%[1]q}`, text), "hook", "claude-code", event)
		}
	})
	s.keep("commit", func(k *worker, text string) { // git is spared, so its hook is run apart
		if _, err := w.Run("git", "-c", "core.hooksPath=/dev/null", "-c", "gc.auto=0", "commit", "--allow-empty", "--message", text); err != nil {
			t.Error(err)
		}
		s.acknowledged.Store(text, true)
		k.run(w, "", "hook", "git", "post-commit")
	})
	s.keep("sidecar", func(k *worker, _ string) { k.run(w.With(model), "", "watch", "--idle-timeout", "2s") })
	s.keep("sync", func(k *worker, _ string) { k.run(w, "", "team", "sync") })
	s.keep("teammate", func(k *worker, _ string) { k.run(mate, "", "team", "sync") })

	random := rand.New(rand.NewPCG(*soakSeed, 0))
	s.killUntil(random, *soakKills/2)
	half := gauges(w, survivor.Server, sidecar)
	s.killUntil(random, *soakKills)
	end := gauges(w, survivor.Server, sidecar)
	s.over.Store(true)
	s.running.Wait()
	wantFlat(t, half, end)
	for _, k := range s.workers {
		t.Logf("%s: killed %d times", k.name, k.killed)
	}

	run(t, mate, "mesh", "watch", "stop")
	check(t, sidecar.Wait())
	check(t, survivor.Close())
	for _, member := range []scratch.World{w, mate} {
		wantNoProcessIn(t, filepath.Dir(member.Home))
		run(t, member, "mesh", "team", "sync")
		run(t, member, "mesh", "watch", "--once") // which catches up with git
	}
	s.wantAllKept(w, mate)
}

func (s *soak) wantAllKept(w, mate scratch.World) {
	for _, member := range []scratch.World{w, mate} {
		kept := askSQLite(s.T, storeOf(member), `SELECT group_concat(text, '|') FROM
			(SELECT content AS text FROM memories UNION ALL SELECT title FROM items UNION ALL SELECT subject FROM commits)`)
		count := 0
		for text := range s.acknowledged.Range {
			if member.Home == mate.Home && strings.HasPrefix(text.(string), "commit") { // the teammate has another repository
				continue
			}
			if count++; !strings.Contains("|"+kept+"|", "|"+text.(string)+"|") {
				s.Errorf("%q was acknowledged, and is not in %s", text, storeOf(member))
			}
		}
		if s.Logf("%d acknowledged writes checked", count); count < 50 {
			s.Error("too little was written to show anything")
		}
		for _, path := range []string{storeOf(member), registryOf(member), storeOf(member) + ".before-fault"} {
			if verdict := askSQLite(s.T, path, "PRAGMA integrity_check"); verdict != "ok" {
				s.Errorf("%s: %s", path, verdict)
			}
		}
	}
}

// Between kills a server makes too few calls for a small leak to show.
func TestSoakOfCalls(t *testing.T) {
	const rounds = 400
	w := openShop(t, newWorld(t)).With("MESH_MODELS=" + os.Getenv("MESH_MODELS"))
	sidecar := startSidecar(t, w)
	agent := connect(t, w)
	var readings [2][]gauge
	for half := range readings {
		for n := half * rounds; n < (half+1)*rounds; n++ {
			text := fmt.Sprintf("Parcel p%d leaves from gate g%[1]d", n)
			check(t, agent.Call(t.Context(), "mesh_learn", content{text}, nil))
			check(t, agent.Call(t.Context(), "mesh_task_create", map[string]string{"title": text}, nil))
			check(t, agent.Call(t.Context(), "mesh_recall", map[string]string{"query": fmt.Sprint("where is parcel p", n/2)}, nil))
			check(t, agent.Call(t.Context(), "mesh_project_brief", struct{}{}, nil))
		}
		readings[half] = gauges(w, agent.Server, sidecar)
	}
	wantFlat(t, readings[0], readings[1])
	run(t, w, "mesh", "watch", "stop")
	check(t, sidecar.Wait())
}

func wantFlat(t *testing.T, half, end []gauge) {
	t.Helper()
	for i, g := range end {
		if t.Logf("%s: %d half way, %d at the end", g.name, half[i].value, g.value); g.value > half[i].value+g.slack {
			t.Errorf("%s grew by more than %d", g.name, g.slack)
		}
		if g.value == 0 {
			t.Errorf("%s was not measured", g.name)
		}
	}
}

// gauge is something that must not keep growing.
type gauge struct {
	name         string
	value, slack int
}

func gauges(w scratch.World, server, sidecar *exec.Cmd) (all []gauge) {
	for _, cmd := range []*exec.Cmd{server, sidecar} {
		descriptors, _ := os.ReadDir(fmt.Sprintf("/proc/%d/fd", cmd.Process.Pid)) // its death is reported by Wait
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid))
		_, rest, _ := strings.Cut(string(status), "VmRSS:")
		resident, _ := strconv.Atoi(strings.Fields(rest + " 0")[0])
		all = append(all, gauge{cmd.Args[1] + " descriptors", len(descriptors), 16}, gauge{cmd.Args[1] + " resident KiB", resident, 32 << 10})
	}
	size := func(pattern string) (sum int) {
		paths, _ := filepath.Glob(filepath.Join(w.Home, ".mesh", pattern)) // the pattern is valid
		for _, path := range paths {
			if info, err := os.Stat(path); err == nil {
				sum += int(info.Size())
			}
		}
		return sum
	}
	return append(all, gauge{"WAL bytes", size("*-wal") + size("projects/*/*-wal"), 16 << 20}, gauge{"log bytes", size("logs/*"), 64 << 10})
}

// wantNoProcessIn gives the git that a killed process had started some time to finish.
func wantNoProcessIn(t *testing.T, root string) {
	t.Helper()
	for deadline := time.Now().Add(10 * time.Second); ; time.Sleep(50 * time.Millisecond) {
		var orphans []string
		links, _ := filepath.Glob("/proc/[0-9]*/cwd") // the pattern is valid
		for _, link := range links {
			dir, _ := os.Readlink(link)
			command, _ := os.ReadFile(filepath.Join(filepath.Dir(link), "cmdline")) // a sidecar has its folder there
			if strings.HasPrefix(dir, root) || strings.Contains(string(command), root) {
				orphans = append(orphans, filepath.Dir(link))
			}
		}
		if len(orphans) == 0 {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("these still run: %s", orphans)
		}
	}
}
