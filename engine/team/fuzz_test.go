package team

import (
	"testing"

	"mesh/engine/task"
)

// A batch that is admitted must merge, or it would stop every later sync.
func FuzzBatch(f *testing.F) {
	writer := newReplica(f, newRemote(f))
	writer.learn("Orders close at noon")
	_, err := writer.tasks.Create(person, task.Draft{Title: "Add refunds"})
	must[any](f)(nil, err)
	writer.sync()
	_, err = writer.tasks.Update(person, task.Edit{ItemID: "task-1", Status: task.Done, Note: "Shipped"})
	must[any](f)(nil, err)
	writer.sync()
	_, batch := writer.logged()
	f.Add(batch)
	reader := newReplica(f, newRemote(f))
	f.Fuzz(func(t *testing.T, batch []byte) {
		events, err := parseBatch(batch)
		if err != nil {
			return
		}
		reader.t = t
		reader.take(events)
		reader.state() // which reads every row
	})
}
