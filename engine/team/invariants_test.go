package team

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"mesh/engine/internal/store"
	"mesh/engine/memory"
)

var seeds = flag.Uint64("seeds", 6, "how many random stories the property tests tell")

// A story is a team that edits, forgets, hides, restores and syncs at random, with a record of what must then hold.
// Each memory has a word of its own in every wording, so that the log and the stores can be searched for it.
type story struct {
	t        *testing.T
	random   *rand.Rand
	remote   string
	machines []replica
	backups  map[int][]byte // each machine's latest
	facts    []*fact
}

type fact struct {
	id, word string
	machine  int // where it was written

	withdrawnOn map[int]bool // the machines on which its author has withdrawn it, and not made it public again
	mayReturn   bool         // its author has made it public again, so a withdrawal elsewhere may have been undone
	mayBeGone   bool         // its author forgot it, or restored a backup that lacks it
}

func TestNothingWithdrawnStaysInTheLogAndOnlyAuthorsDestroy(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			s := &story{t: t, random: rand.New(rand.NewPCG(seed, 1)), remote: newRemote(t), backups: map[int][]byte{}}
			for _, member := range []string{"one", "two", []string{"one", "three"}[seed%2]} {
				s.machines = append(s.machines, newMember(t, s.remote, member))
			}
			for step := range 110 {
				s.act(s.random.IntN(len(s.machines)), step)
			}
			for range 3 {
				for machine := range s.machines {
					s.sync(machine)
				}
			}
			s.checkAgreement()
		})
	}
}

func (s *story) act(machine, step int) {
	r := s.machines[machine]
	choice := s.random.IntN(20)
	switch {
	case choice < 2:
		word := fmt.Sprintf("okapi%dx", step)
		s.facts = append(s.facts, &fact{id: r.learn("About " + word), word: word, machine: machine, withdrawnOn: map[int]bool{}})
		s.t.Log(machine, "learns", word)
	case choice < 9:
		s.sync(machine)
	case choice == 9:
		s.t.Log(machine, "is refused")
		r.syncRefused(s.remote)
	case choice == 10:
		s.t.Log(machine, "backs up")
		s.backups[machine] = r.backup()
	case choice == 11:
		s.restore(machine)
	default:
		s.change(machine, step)
	}
}

func (s *story) restore(machine int) {
	if s.backups[machine] == nil {
		return
	}
	s.t.Log(machine, "restores")
	s.machines[machine] = s.machines[machine].restore(s.backups[machine])
	for _, f := range s.facts {
		if f.machine == machine && !s.has(machine, f) {
			f.mayBeGone = true
		}
	}
}

func (s *story) has(machine int, f *fact) bool {
	return slices.Contains(s.machines[machine].ids("memories"), f.id)
}

func (s *story) change(machine, step int) {
	here := slices.DeleteFunc(slices.Clone(s.facts), func(f *fact) bool { return !s.has(machine, f) })
	if len(here) == 0 {
		return
	}
	r := s.machines[machine]
	f := here[s.random.IntN(len(here))]
	isAuthor := r.member == s.machines[f.machine].member
	isPrivate := r.texts("private AND id = '"+f.id+"'") != ""
	switch choice := s.random.IntN(8); {
	case choice < 3:
		s.t.Log(machine, "edits", f.word)
		wording := fmt.Sprintf("About %s, in wording %d", f.word, step)
		_, _ = r.memories.Update(s.t.Context(), owner, memory.Edit{MemoryID: f.id, Content: &wording}) // one that was superseded is refused
	case choice == 3:
		s.t.Log(machine, "forgets", f.word)
		r.forget(f.id)
		f.withdrawnOn[machine] = isAuthor
		f.mayBeGone = f.mayBeGone || isAuthor
	case isPrivate && choice < 7:
		s.t.Log(machine, "publishes", f.word)
		r.setPrivate(f.id, false)
		f.withdrawnOn[machine] = false
		f.mayReturn = f.mayReturn || isAuthor && s.machines[0].member == s.machines[2].member
	case choice > 5:
		s.t.Log(machine, "hides", f.word)
		r.setPrivate(f.id, true)
		f.withdrawnOn[machine] = isAuthor
	}
}

// sync checks both invariants afterwards.
func (s *story) sync(machine int) {
	s.t.Log(machine, "syncs")
	s.machines[machine].sync()
	log := reachable(s.t, s.remote)
	for _, f := range s.facts {
		if f.withdrawnOn[machine] && !f.mayReturn && strings.Contains(log, f.word) {
			lines := regexp.MustCompile(".*("+f.word+"|"+f.id+").*").FindAllString(log, -1)
			s.t.Fatalf("the log has %s, which its author withdrew:\n%s", f.word, strings.Join(lines, "\n"))
		}
		if !f.mayBeGone && !s.has(f.machine, f) {
			s.t.Fatalf("%s is gone from its author's store", f.word)
		}
	}
}

// checkAgreement makes sure that the machines have the same text for whatever they all have in use, and that a newcomer gets it.
func (s *story) checkAgreement() {
	newcomer := newMember(s.t, s.remote, "new")
	newcomer.sync()
	for machine, r := range s.machines {
		for _, id := range r.ids("memories") {
			inUse := "NOT private AND id = '" + id + "'"
			shared := must[standing](s.t)(store.Value[standing](r.db, "SELECT standing FROM team_entities WHERE entity = ?", id)) != withdrawn
			if text := r.texts(inUse); text != "" && shared && text != newcomer.texts(inUse) {
				s.t.Errorf("machine %d has %q as %s, and a newcomer %q", machine, text, id, newcomer.texts(inUse))
			}
		}
		for _, id := range newcomer.ids("memories") {
			if !slices.Contains(r.ids("memories"), id) {
				s.t.Errorf("machine %d lacks %s, which a newcomer has: %q", machine, id, newcomer.texts("id = '"+id+"'"))
			}
		}
	}
}
