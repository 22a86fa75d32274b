package team

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"mesh/engine/caller"
	"mesh/engine/internal/store"
	"mesh/engine/memory"
	"mesh/engine/task"
)

var owner = caller.Caller{IncludePrivate: true}

// reachable is every object that a ref of the remote reaches, as git itself sees it.
func reachable(t testing.TB, remote string) string {
	objects := must[[]byte](t)(exec.Command("git", "-C", remote, "rev-list", "--all", "--objects", "--no-object-names").Output())
	read := exec.Command("git", "-C", remote, "cat-file", "--batch")
	read.Stdin = bytes.NewReader(objects)
	return string(must[[]byte](t)(read.Output()))
}

// withHook runs work while the remote has a pre-receive hook.
func withHook(t testing.TB, remote, script string, work func()) {
	hook := filepath.Join(remote, "hooks", "pre-receive")
	must[any](t)(nil, os.MkdirAll(filepath.Dir(hook), 0o755))
	must[any](t)(nil, os.WriteFile(hook, []byte("#!/bin/sh\n"+script+"\n"), 0o755))
	work()
	must[any](t)(nil, os.Remove(hook))
}

// syncRefused syncs with a remote that takes no push.
func (r replica) syncRefused(remote string) {
	withHook(r.t, remote, "exit 1", func() {
		if _, err := r.Sync(r.t.Context()); err != nil && !errors.As(err, new(*refusedPush)) {
			r.t.Fatal(err)
		}
	})
}

func (r replica) edit(e memory.Edit) {
	must[memory.Updated](r.t)(r.memories.Update(r.t.Context(), owner, e))
}

func (r replica) reword(id, content string) { r.edit(memory.Edit{MemoryID: id, Content: &content}) }

func (r replica) setPrivate(id string, private bool) {
	r.edit(memory.Edit{MemoryID: id, LocalOnly: &private})
}

func (r replica) forget(id string) {
	must[memory.Forgotten](r.t)(r.memories.Forget(owner, memory.Ref{MemoryID: id}))
}

// texts joins the texts of the memories that meet a condition.
func (r replica) texts(where string) string {
	scan := func(row store.Row) (text string, err error) {
		err = row.Scan(store.Text(&text))
		return text, err
	}
	return strings.Join(must[[]string](r.t)(store.All(r.db, scan, "SELECT content FROM memories WHERE "+where+" ORDER BY id")), "\n")
}

func (r replica) backup() []byte {
	var backup bytes.Buffer
	must[any](r.t)(nil, r.db.Backup(&backup))
	return backup.Bytes()
}

// restore returns the replica as it is after the restore.
func (r replica) restore(backup []byte) replica {
	consent := must[Consent](r.t)(ReadConsent(r.db))
	must[string](r.t)(store.Restore(filepath.Join(r.dir, "mesh.db"), store.Project(), bytes.NewReader(backup), func(staged *store.DB) error {
		_, err := consent.CarryInto(staged)
		return err
	}))
	return openReplica(r.t, r.dir, r.member)
}

func pair(t *testing.T) (remote string, author, mate replica) {
	remote = newRemote(t)
	return remote, newMember(t, remote, "author"), newMember(t, remote, "mate")
}

// withdrawals are the ways to take a memory out of the team's use.
func withdrawals() map[string]func(r replica, id string) {
	return map[string]func(replica, string){
		"forget":  func(r replica, id string) { r.forget(id) },
		"private": func(r replica, id string) { r.setPrivate(id, true) },
		"secret":  func(r replica, id string) { r.reword(id, "The tapir key is AKIAZ7Q4XK2MBW5TJH3R") },
		"move": func(r replica, id string) {
			elsewhere := openReplica(r.t, r.t.TempDir(), r.member)
			must[memory.Memory](r.t)(r.memories.MoveTo(r.t.Context(), owner, memory.Ref{MemoryID: id}, elsewhere.memories))
		},
	}
}

func TestATeammateOnlyWithdrawsAndTheAuthorBringsItBack(t *testing.T) {
	const text = "The tapir service listens on 7040"
	for name, withdraw := range withdrawals() {
		t.Run(name, func(t *testing.T) {
			remote, author, mate := pair(t)
			third := newMember(t, remote, "third")
			id := author.learn(text)
			syncAll(author, mate, third)
			withdraw(mate, id)
			mate.sync()
			if warnings := author.sync().Warnings; len(warnings) != 1 || !strings.Contains(warnings[0], "user@mate withdrew your memory "+id) {
				t.Errorf("the author was told %q", warnings)
			}
			third.sync()
			laptop := newMember(t, remote, "author")
			laptop.sync()
			if author.texts("private") != text || laptop.texts("private") != text || third.texts("TRUE") != "" {
				t.Fatalf("the author has %q, their laptop %q and a third %q", author.texts("private"), laptop.texts("private"), third.texts("TRUE"))
			}

			author.setPrivate(id, false)
			newcomer := newMember(t, remote, "new")
			syncAll(author, mate, third, laptop, newcomer)
			for _, r := range []replica{author, laptop, third, newcomer} {
				if r.texts("NOT private") != text {
					t.Errorf("%s has %q after it was brought back", r.member, r.texts("TRUE"))
				}
			}
			if mate.count("memories") != 1 || len(must[Status](t)(author.Status()).Withdrawn) != 0 {
				t.Errorf("the teammate has %q, or the author is still told", mate.texts("TRUE"))
			}
		})
	}
}

func TestWhatAnAuthorWithdrawsLeavesTheLog(t *testing.T) {
	stories := map[string]func(t *testing.T, remote string, author, mate replica, id string, withdraw func(replica, string)) replica{
		"after a refused push": func(_ *testing.T, remote string, author, _ replica, id string, withdraw func(replica, string)) replica {
			author.syncRefused(remote)
			withdraw(author, id)
			return author
		},
		"that a teammate edited": func(_ *testing.T, _ string, author, mate replica, id string, withdraw func(replica, string)) replica {
			syncAll(author, mate)
			mate.reword(id, "The okapi merger is in July")
			mate.sync()
			withdraw(author, id)
			return author
		},
		"with a rival that comes later": func(_ *testing.T, _ string, author, mate replica, id string, withdraw func(replica, string)) replica {
			syncAll(author, mate)
			author.reword(id, "The okapi merger is in July")
			author.sync()
			mate.reword(id, "The okapi merger is in August")
			mate.sync()
			withdraw(author, id)
			return author
		},
		"with a rival that is there": func(_ *testing.T, _ string, author, mate replica, id string, withdraw func(replica, string)) replica {
			syncAll(author, mate)
			author.reword(id, "The okapi merger is in July")
			mate.reword(id, "The okapi merger is in August")
			syncAll(author, mate)
			withdraw(author, id)
			return author
		},
		"and then restores, never having sent it": func(_ *testing.T, _ string, author, _ replica, id string, withdraw func(replica, string)) replica {
			backup := author.backup()
			withdraw(author, id)
			return author.restore(backup).restore(backup)
		},
		"and then restores, having sent it": func(_ *testing.T, _ string, author, mate replica, id string, withdraw func(replica, string)) replica {
			backup := author.backup()
			syncAll(author, mate)
			withdraw(author, id)
			return author.restore(backup)
		},
		"on another machine": func(t *testing.T, remote string, author, mate replica, id string, withdraw func(replica, string)) replica {
			laptop := newMember(t, remote, author.member)
			syncAll(author, mate, laptop)
			withdraw(laptop, id)
			return laptop
		},
	}
	for story, tell := range stories {
		for name, withdraw := range withdrawals() {
			t.Run(name+" "+story, func(t *testing.T) {
				remote, author, mate := pair(t)
				author.learn("Orders close at noon")
				author = tell(t, remote, author, mate, author.learn("The okapi merger is in June"), withdraw)
				author.sync()
				if strings.Contains(reachable(t, remote), "okapi") {
					t.Errorf("the log has it after the author's sync:\n%s", reachable(t, remote))
				}
				syncAll(mate, author)
				if strings.Contains(reachable(t, remote), "okapi") || mate.texts("NOT private") != "Orders close at noon" {
					t.Errorf("the teammate has %q, and the log:\n%s", mate.texts("NOT private"), reachable(t, remote))
				}
			})
		}
	}
}

func TestForgettingARivalErasesItsWording(t *testing.T) {
	remote, author, mate := pair(t)
	id := author.learn("The merger is in June")
	syncAll(author, mate)
	author.reword(id, "The merger is in July, says the author")
	mate.reword(id, "The merger is in August, says the mate")
	syncAll(author, mate)
	rival := author.ids("memories")[1]
	lost, loser := author.texts("id = '"+rival+"'"), author
	if strings.HasSuffix(lost, "mate") {
		loser = mate
	}
	loser.forget(rival)
	syncAll(loser, author, mate)
	if strings.Contains(reachable(t, remote), lost) || author.count("memories") != 1 || author.state() != mate.state() {
		t.Errorf("the author has %q, and the log:\n%s", author.texts("TRUE"), reachable(t, remote))
	}
}

func TestOnlyTheLastWordingLeavesAfterARefusedPush(t *testing.T) {
	remote, author, mate := pair(t)
	id := author.learn("The okapi merger is in June")
	author.syncRefused(remote)
	author.reword(id, "There is news in June")
	syncAll(author, mate)
	if strings.Contains(reachable(t, remote), "okapi") || mate.texts("TRUE") != "There is news in June" {
		t.Errorf("the teammate has %q, and the log:\n%s", mate.texts("TRUE"), reachable(t, remote))
	}
}

func TestABackupHasWhatIsNotSentYet(t *testing.T) {
	remote, author, mate := pair(t)
	author.learn("The walrus service listens on 7040")
	author.syncRefused(remote)
	laptop := newMember(t, remote, "author").restore(author.backup())
	syncAll(laptop, mate, author)
	if mate.count("memories") != 1 || mate.state() != laptop.state() || mate.state() != author.state() {
		t.Errorf("the teammate has %q", mate.texts("TRUE"))
	}
}

func TestALogThatLostARefIsFilledAgain(t *testing.T) {
	remote, author, mate := pair(t)
	author.learn("Orders close at noon")
	must[task.Changed](t)(author.tasks.Create(person, task.Draft{Title: "Round prices"}))
	author.sync()
	ref := writerRefs + must[Status](t)(author.Status()).Replica
	must[[]byte](t)(exec.Command("git", "-C", remote, "update-ref", "-d", ref).Output())
	syncAll(author, mate)
	if mate.count("items") != 1 || mate.state() != author.state() {
		t.Errorf("the teammate has %q", mate.state())
	}
}

func TestARemoteThatRefusesRewritesStillTakesTheRest(t *testing.T) {
	const onlyAdditions = `while read old new ref; do
		case $old in *[!0]*) git merge-base --is-ancestor $old $new || exit 1;; esac
	done`
	remote, author, mate := pair(t)
	id := author.learn("The okapi merger is in June")
	syncAll(author, mate)
	author.forget(id)
	author.learn("Orders close at noon")
	withHook(t, remote, onlyAdditions, func() {
		if _, err := author.Sync(t.Context()); err == nil || !strings.Contains(err.Error(), "still in the remote's log") {
			t.Errorf("the author was told: %v", err)
		}
		_, _ = mate.Sync(t.Context()) // it fails alike, after taking in
	})
	if mate.texts("TRUE") != "Orders close at noon" {
		t.Errorf("the teammate has %q", mate.texts("TRUE"))
	}
	if author.sync(); strings.Contains(reachable(t, remote), "okapi") {
		t.Error("the text stayed once the remote allowed the rewrite")
	}
}

func TestForgettingAnImportIsOnesOwnBusiness(t *testing.T) {
	for _, forgetterFirst := range []bool{true, false} {
		_, author, mate := pair(t)
		record := memory.Record{ID: store.NewID(), Content: "Orders close at noon", Author: caller.Person}
		author.takeFromFile(record)
		mate.takeFromFile(record)
		mate.forget(record.ID)
		if forgetterFirst && mate.sync().Sent != 0 {
			t.Error("the team was told of a memory that it had not heard of")
		}
		syncAll(author, mate)
		author.reword(record.ID, "Orders close at one")
		syncAll(author, mate)
		if author.texts("NOT private") != "Orders close at one" || mate.count("memories") != 0 {
			t.Errorf("one has %q, and the other %q", author.state(), mate.state())
		}
	}
}

func TestAnImportThatBothSharedStaysWithEach(t *testing.T) {
	_, author, mate := pair(t)
	record := memory.Record{ID: store.NewID(), Content: "Orders close at noon", Author: caller.Person}
	author.takeFromFile(record)
	author.sync()
	author.edit(memory.Edit{MemoryID: record.ID, Pinned: new(true)})
	author.sync()
	mate.takeFromFile(record)
	syncAll(mate, author)
	if author.count("memories WHERE pinned") != 1 || author.state() != mate.state() {
		t.Errorf("a late import undid a change: %q and %q", author.state(), mate.state())
	}
	author.forget(record.ID)
	syncAll(author, mate)
	if mate.texts("private") != record.Content {
		t.Errorf("the other importer has %q", mate.texts("TRUE"))
	}
}

func TestATaskCanBeWithdrawn(t *testing.T) {
	remote, author, mate := pair(t)
	must[task.Changed](t)(author.tasks.Create(person, task.Draft{Title: "Round prices"}))
	must[task.Changed](t)(author.tasks.Create(person, task.Draft{Title: "Refund the okapi keeper", DependsOn: []string{"task-1"}}))
	syncAll(author, mate)
	must[task.Changed](t)(mate.tasks.Update(person, task.Edit{ItemID: "task-2", Note: "The okapi keeper called"}))
	syncAll(mate, author)

	must[task.Forgotten](t)(mate.tasks.Forget(person, "task-2"))
	syncAll(mate, author)
	if author.count("items WHERE private") != 1 || author.count("dependencies") != 1 {
		t.Fatalf("after a teammate forgot it, the author has %d tasks", author.count("items"))
	}
	must[task.Changed](t)(author.tasks.Update(owner, task.Edit{ItemID: "task-2", Private: new(false)}))
	syncAll(author, mate)
	if mate.count("items") != 2 || mate.state() != author.state() {
		t.Fatalf("after it was brought back, one has %q, and the other %q", author.state(), mate.state())
	}

	must[task.Forgotten](t)(author.tasks.Forget(person, "task-2"))
	syncAll(author, mate)
	if strings.Contains(reachable(t, remote), "okapi") || mate.count("items") != 1 {
		t.Errorf("the teammate has %q, and the log:\n%s", mate.state(), reachable(t, remote))
	}
}

func TestAPurgeErasesForTheAuthorToo(t *testing.T) {
	remote, author, mate := pair(t)
	id := author.learn("The okapi merger is in June")
	syncAll(author, mate)
	must[any](t)(nil, mate.Purge(t.Context(), person, id))
	syncAll(mate, author)
	if strings.Contains(reachable(t, remote), "okapi") || author.count("memories") != 0 {
		t.Errorf("the author has %q, and the log:\n%s", author.texts("TRUE"), reachable(t, remote))
	}
}

func TestAStoreKeepsItsRefWhereverItLies(t *testing.T) {
	remote := newRemote(t)
	first := newMember(t, remote, "one")
	first.learn("Orders close at noon")
	first.sync()
	dir := t.TempDir()
	must[any](t)(nil, os.WriteFile(filepath.Join(dir, "mesh.db"), first.backup(), 0o600))
	copied := openReplica(t, dir, "one")
	first.learn("Refunds take a week")
	copied.learn("Prices include tax")
	syncAll(first, copied)
	if writers := first.sync().Writers; writers != 1 || first.count("memories") != 3 || first.state() != copied.state() {
		t.Errorf("there are %d refs; one has %q, and the copy %q", writers, first.state(), copied.state())
	}
}
