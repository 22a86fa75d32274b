package project

import (
	"context"
	"os"
	"path/filepath"

	"mesh/engine/code/history"
	"mesh/engine/concurrent"
)

// History gives the history of a place's HEAD, which is empty without git. Of a long one it may give only the newest
// part at first, and a long-lived process then reads the rest in the background. It is not for hooks: see PeekHistory.
func (xs *Indexes) History(ctx context.Context, place Place) (*history.History, error) {
	if place.Repo == nil {
		return &history.History{}, nil
	}
	x, err := xs.Of(ctx, place)
	if err != nil {
		return nil, err
	}
	commits := x.history
	if xs.isEncrypted(place) {
		commits = x.unsavedHistory
	}
	h, err := commits.Read(ctx)
	if err != nil {
		return nil, err
	}
	if h.Unread > 0 && xs.LongLived && !x.readingHistory.Swap(true) {
		x.Go(func(ctx context.Context) {
			defer x.readingHistory.Store(false)
			_ = commits.Update(ctx, nil) // the next question starts it again
		})
	}
	return h, nil
}

// UpdateHistory reads all of a place's commits that its index lacks. progress may be nil.
func (xs *Indexes) UpdateHistory(ctx context.Context, place Place, progress func(done, total int)) error {
	if place.Repo == nil || xs.isEncrypted(place) {
		return nil
	}
	x, err := xs.Of(ctx, place)
	if err != nil {
		return err
	}
	return x.history.Update(ctx, progress)
}

// PeekHistory gives a place's newest n commits as they were last indexed, and never waits. It is empty if they never were.
func (xs *Indexes) PeekHistory(place Place, n int) (*history.History, error) {
	if place.Repo == nil {
		return &history.History{}, nil
	}
	return history.New(historyDir(xs.dirOf(place)), place.Repo).Peek(n)
}

// isEncrypted reports whether a place's store hides its commits' subjects, which an index on disk would give away.
func (xs *Indexes) isEncrypted(place Place) bool {
	s, err := xs.stores.Open(place.Clone.Namespace)
	return err != nil || s.IsEncrypted()
}

// EraseHistory removes a namespace's history indexes from the disk.
func (xs *Indexes) EraseHistory(namespace string) error {
	return os.RemoveAll(filepath.Join(xs.stores.Dir(namespace), historyFolder))
}

// History is for an answer that can do without the history. If that is lacking, in part or whole, the warnings say so.
func (p *Project) History(ctx context.Context) (past *history.History, warnings []string) {
	past, err := p.projects.Indexes.History(ctx, p.Place)
	if err != nil {
		return &history.History{}, []string{"the history could not be read: " + err.Error()}
	}
	return past, past.Gaps()
}

// StartHistory begins History, so that the caller can bring the code's index up to date meanwhile. The caller must wait for it.
func (p *Project) StartHistory(ctx context.Context) (wait func() (*history.History, []string)) {
	return concurrent.Start(func() (*history.History, []string) { return p.History(ctx) })
}

const historyFolder = "history"

// historyDir is where the history indexes are kept, given where the code indexes are. If it is "", they are kept in memory.
func historyDir(codeDir string) string {
	if codeDir == "" {
		return ""
	}
	return filepath.Join(filepath.Dir(codeDir), historyFolder)
}
