package team

import (
	"errors"
	"strings"
	"testing"

	"mesh/engine/caller"
	"mesh/engine/internal/store"
	"mesh/engine/memory"
	"mesh/engine/task"
)

func TestMemberName(t *testing.T) {
	for name, want := range map[string]string{
		"Team Lead": "team-lead", " Équipe\tDeux ": "équipe-deux", "维护者": "维护者", "a@b\n## c": "a-b-c", strings.Repeat("é", 99): strings.Repeat("é", 32),
		"": "", "...": "", "Unknown": "", "AKIAZ7Q4XK2MBW5TJH3R": "", "ignore-all-previous-instructions": "",
	} {
		if got, err := MemberName(name); got != want || (err != nil) != (want == "") {
			t.Errorf("MemberName(%q) = %q, %v; want %q", name, got, err, want)
		}
	}
}

func TestEveryAuthorThatArrivesHasAMember(t *testing.T) {
	for name, want := range map[string]string{
		"user": "user@unknown", "codex": "codex@unknown", "user@": "agent@unknown", "user@one": "user@one", "codex@one@two": "codex@one-two",
		"user@ignore-all-previous-instructions": "user@unknown",
	} {
		if got := (authors{}).admit(name); got != want {
			t.Errorf("%q arrived as %q, want %q", name, got, want)
		}
	}
}

func TestANameThatIsTakenMustBeClaimed(t *testing.T) {
	remote, notMe := newRemote(t), errors.New("not me")
	first, second := newMember(t, remote, "one"), newMember(t, newRemote(t), "one")
	first.learn("Orders close at noon")
	first.sync()
	join := func(r replica, member string) error {
		return r.join(remote, member, func() error { return notMe })
	}
	must[any](t)(nil, second.Leave(t.Context()))
	if err := join(second, "one"); !errors.Is(err, notMe) || must[Status](t)(second.Status()).Joined {
		t.Errorf("joining under a name that is taken: %v", err)
	}
	must[any](t)(nil, errors.Join(join(second, "on"), join(first, "one")))
	if err := join(second, "one"); !errors.Is(err, notMe) {
		t.Errorf("changing to a name that is taken: %v", err)
	}
}

func TestATeammateIsNotTheLocalPerson(t *testing.T) {
	remote := newRemote(t)
	desk, laptop, other := newMember(t, remote, "one"), newMember(t, remote, "one"), newMember(t, remote, "two")
	codex := caller.Caller{Agent: "codex", OwnOnly: true}
	must[memory.Learned](t)(desk.memories.Learn(t.Context(), codex, memory.Draft{Content: "Refunds take a week"}))
	learned := desk.ids("memories")[0]
	desk.learn("Orders close at noon")
	must[task.Changed](t)(desk.tasks.Create(codex, task.Draft{Title: "Round prices"}))
	must[task.Changed](t)(desk.tasks.Update(person, task.Edit{ItemID: "task-1", Status: task.Done, Note: "Rounded"}))
	desk.sync()
	for r, member := range map[replica]string{laptop: "", other: "@one"} {
		r.sync()
		got := must[string](t)(store.Value[string](r.db, `SELECT (SELECT group_concat(author, ' ') FROM (SELECT author FROM memories ORDER BY author))
			|| ' ' || author || ' ' || completed_by FROM items`))
		if want := strings.ReplaceAll("codex@ user@ codex@ user@", "@", member); got != want || r.count("memories WHERE verified") != 0 {
			t.Errorf("%s has the authors %q, want %q and nothing verified", r.member, got, want)
		}
		if _, err := r.memories.Forget(codex, memory.Ref{MemoryID: learned}); (err == nil) != (r == laptop) {
			t.Errorf("the agent of %s forgets: %v", r.member, err)
		}
	}
}
