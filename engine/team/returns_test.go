package team

import (
	"strings"
	"testing"

	"mesh/engine/task"
)

func (r replica) editTask(e task.Edit) { must[task.Changed](r.t)(r.tasks.Update(owner, e)) }

func TestATaskThatWasCleanedInPrivateIsSharedWithoutItsPast(t *testing.T) {
	for _, refusedFirst := range []bool{false, true} {
		remote, author, mate := pair(t)
		must[task.Changed](t)(author.tasks.Create(person, task.Draft{Title: "Dismiss the okapi keeper"}))
		if refusedFirst {
			author.syncRefused(remote)
		}
		author.editTask(task.Edit{ItemID: "task-1", Private: new(true)})
		author.editTask(task.Edit{ItemID: "task-1", Title: "Review staffing"})
		author.editTask(task.Edit{ItemID: "task-1", Private: new(false)})
		syncAll(author, mate)
		if strings.Contains(reachable(t, remote), "okapi") || mate.count("items") != 1 || mate.state() != author.state() {
			t.Errorf("the teammate has %q, and the log:\n%s", mate.state(), reachable(t, remote))
		}
	}
}

func TestWhatWasWithdrawnInAnotherTeamLeavesTheLogOnReturn(t *testing.T) {
	for name, withdraw := range withdrawals() {
		t.Run(name, func(t *testing.T) {
			remote, author, mate := pair(t)
			switchTo := func(remote string) {
				must[any](t)(nil, author.Leave(t.Context()))
				must[any](t)(nil, author.join(remote, author.member, itIsMe))
				author.sync()
			}
			author.learn("Orders close at noon")
			id := author.learn("The okapi merger is in June")
			syncAll(author, mate)
			switchTo(newRemote(t))
			withdraw(author, id)
			author.sync()
			switchTo(remote)
			if strings.Contains(reachable(t, remote), "okapi") {
				t.Errorf("the log has it after the author's sync:\n%s", reachable(t, remote))
			}
			if mate.sync(); mate.texts("TRUE") != "Orders close at noon" {
				t.Errorf("the teammate has %q", mate.texts("TRUE"))
			}
		})
	}
}

func TestWhatATeammateForgotComesBackWithItsTies(t *testing.T) {
	for _, name := range []string{"goal-1", "task-1"} {
		t.Run(name, func(t *testing.T) {
			_, author, mate := pair(t)
			for _, draft := range []task.Draft{
				{Title: "Launch", Kind: task.Goal},
				{Title: "Round prices", ParentID: "goal-1"},
				{Title: "Print prices", ParentID: "goal-1", DependsOn: []string{"task-1"}},
			} {
				must[task.Changed](t)(author.tasks.Create(person, draft))
			}
			syncAll(author, mate)
			want := author.state()
			must[task.Forgotten](t)(mate.tasks.Forget(person, name))
			syncAll(mate, author)
			author.editTask(task.Edit{ItemID: name, Private: new(false)})
			author.sync()
			mate.sync()
			if author.state() != want || mate.state() != want {
				t.Errorf("it was\n%s\nand the author has\n%s\nand the teammate\n%s", want, author.state(), mate.state())
			}
		})
	}
}
