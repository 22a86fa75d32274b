package team

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"mesh/engine/caller"
	"mesh/engine/embed"
	"mesh/engine/git"
	"mesh/engine/internal/store"
	"mesh/engine/memory"
	"mesh/engine/task"
)

type replica struct {
	*Team
	t      testing.TB
	tasks  *task.Ledger
	member string
}

func must[T any](t testing.TB) func(T, error) T {
	return func(value T, err error) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func newRemote(t testing.TB) string {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	remote := t.TempDir()
	must[[]byte](t)(exec.Command("git", "init", "--quiet", "--bare", remote).Output())
	return remote
}

func itIsMe() error { return nil }

func newReplica(t testing.TB, remote string) replica {
	return newMember(t, remote, "m"+filepath.Base(t.TempDir())) // a test's folders are numbered
}

func newMember(t testing.TB, remote, member string) replica {
	r := openReplica(t, t.TempDir(), member)
	must[any](t)(nil, r.join(remote, member, itIsMe))
	return r
}

func (r replica) join(remote, member string, isMe func() error) error {
	return r.Join(r.t.Context(), JoinOptions{Remote: remote, Member: member, IsMe: isMe})
}

func openReplica(t testing.TB, dir, member string) replica {
	db := must[*store.DB](t)(store.Open(filepath.Join(dir, "mesh.db"), store.Project()))
	t.Cleanup(func() { db.Close() })
	memories := memory.NewStore(db, embed.New(embed.Options{Home: dir}))
	return replica{New(db, memories, dir, Project{Name: "shop"}), t, task.NewLedger(db, "", ""), member}
}

// take merges events as a sync would.
func (r replica) take(events []event) {
	must[Synced](r.t)(r.asSyncer(r.t.Context(), func(s *syncer) error {
		return s.merge(func(m *merger) error { return m.receive(events) })
	}))
}

func (r replica) sync() Synced { return must[Synced](r.t)(r.Sync(r.t.Context())) }

func (r replica) approveAll() {
	held, _, err := r.Held(false, math.MaxInt)
	must[any](r.t)(nil, err)
	for _, h := range held {
		must[[]string](r.t)(r.Decide(caller.Caller{Seen: h.Version}, []string{h.ID}, true))
	}
}

func (r replica) ids(table string) []string {
	return must[[]string](r.t)(store.All(r.db, store.Column[string], "SELECT id FROM "+table+" ORDER BY rowid"))
}

// state is all that must be the same on every replica.
func (r replica) state() string {
	var lines []string
	for name, t := range r.tables {
		for _, id := range r.ids(name) {
			hidden := must[rowState](r.t)(t.state(r.db, id)).hidden
			if name == "relations" {
				hidden = hidden || must[int](r.t)(store.Value[int](r.db, "SELECT count(*) FROM relations CROSS JOIN memories ON memories.id IN (older, newer) WHERE relations.id = ?", id)) < 2
			}
			if e := must[event](r.t)(t.snapshot(r.db, id, false)); !hidden {
				if t.authored {
					e.rename((&syncer{status: Status{Member: r.member}}).inLog)
				}
				lines = append(lines, fmt.Sprintf("%s %s %s %s", name, id, e.Author, e.Fields))
			}
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

func (r replica) logged() (events []event, text []byte) {
	archive := must[*git.Archive](r.t)(git.OpenArchive(r.archiveDir()))
	for ref, tip := range must[map[string]string](r.t)(archive.Refs()) {
		for _, commit := range must[[]string](r.t)(archive.Chain(tip, func(string) bool { return !strings.HasPrefix(ref, fetchedRefs) })) {
			text = append(text, must[[]byte](r.t)(archive.Batch(commit))...)
		}
	}
	return must[[]event](r.t)(parseBatch(text)), text
}

// act makes one random change. Many are impossible at the moment, and are then refused.
func (r replica) act(random *rand.Rand, step int, forgot map[string]bool) {
	ctx, c := r.t.Context(), caller.Caller{Agent: []string{"", "codex"}[random.IntN(2)], IncludePrivate: true}
	pick := func(table string) string {
		ids := append(r.ids(table), "ffffffffffff")
		return ids[random.IntN(max(1, len(ids)-1))]
	}
	fact := fmt.Sprintf("The %s service listens on port %d", []string{"auth", "billing", "search"}[random.IntN(3)], 8000+step)
	switch id := pick("memories"); random.IntN(12) {
	case 0, 1:
		_, _ = r.memories.Learn(ctx, c, memory.Draft{Content: fact, Tags: []string{"ports"}})
	case 2:
		_, _ = r.memories.Learn(ctx, c, memory.Draft{Content: fmt.Sprint("Hush ", step), LocalOnly: true})
	case 3:
		_, _ = r.memories.Update(ctx, c, memory.Edit{MemoryID: id, Content: &fact})
	case 4:
		_, _ = r.memories.Update(ctx, c, memory.Edit{MemoryID: id, Tags: []string{fmt.Sprint("t", step)}, Pinned: new(step%2 == 0)})
	case 5:
		_, _ = r.memories.Update(ctx, c, memory.Edit{MemoryID: id, Content: &fact, LocalOnly: new(random.IntN(2) == 0)})
	case 6:
		isOwn := must[history](r.t)(readHistory(r.db, id)).isOnlyBy(thisMember)
		if out, _ := r.memories.Forget(c, memory.Ref{MemoryID: id}); out.Status == "deleted" && isOwn {
			forgot[id] = true
		}
	case 7:
		_ = r.memories.Resolve(ctx, c, memory.Resolution{ContradictionID: pick("relations"), Keep: memory.Keep("").Choices()[random.IntN(3)]})
	case 8:
		_, _ = r.tasks.Create(c, task.Draft{Title: fmt.Sprint("Job ", step)})
	case 9:
		_, _ = r.tasks.Update(c, task.Edit{ItemID: pick("items"), Status: task.Status("").Choices()[random.IntN(6)], Note: fmt.Sprint("Note ", step)})
	case 10:
		_, _ = r.tasks.Update(c, task.Edit{ItemID: pick("items"), DependsOn: []string{pick("items")}})
	default:
		_, _ = r.tasks.Update(c, task.Edit{ItemID: pick("items"), Title: fmt.Sprint("Job ", step)})
	}
}

func TestReplicasConverge(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random, remote, forgot := rand.New(rand.NewPCG(seed, 0)), newRemote(t), map[string]bool{}
			team := []replica{newMember(t, remote, "one"), newMember(t, remote, "two"), newMember(t, remote, []string{"one", "three"}[seed%2])}
			must[any](t)(nil, team[0].SetHold(t.Context(), Hold("").Choices()[seed%4]))
			for step := range 90 {
				if r := team[random.IntN(len(team))]; random.IntN(5) == 0 {
					if step%2 == 0 {
						r.approveAll()
					}
					r.sync()
				} else {
					r.act(random, step, forgot)
				}
			}
			for moved := 1; moved > 0; {
				moved = 0
				for _, r := range team {
					r.approveAll()
					synced := r.sync()
					moved += synced.Sent + synced.Received
				}
			}
			events, text := team[0].logged()
			if bytes.Contains(text, []byte("Hush")) {
				t.Error("private text is in the log")
			}
			// A newcomer gets the same events shuffled, some of them twice, a few at a time.
			late := newReplica(t, newRemote(t))
			events = append(events, must[[]event](t)(parseBatch(text))[:len(events)/3]...)
			random.Shuffle(len(events), func(i, j int) { events[i], events[j] = events[j], events[i] })
			for some := range slices.Chunk(events, 7) {
				late.take(some)
			}
			want := team[0].state()
			for i, r := range append(team, late) {
				if got := r.state(); got != want {
					t.Errorf("replica %d differs from the first:\n%s", i, udiff.Unified("first", "this", want+"\n", got+"\n"))
				}
				if back := slices.DeleteFunc(r.ids("memories"), func(id string) bool { return !forgot[id] }); len(back) > 0 {
					t.Errorf("replica %d has %v, which was forgotten", i, back)
				}
			}
		})
	}
}
