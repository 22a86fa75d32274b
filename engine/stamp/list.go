package stamp

import "sync"

// A List is stamped items of one work tree, which are checked again and again. The items never change.
type List[T any] struct {
	root    string
	items   []T
	stamped func(T) (path string, s Stamp)

	mu       sync.Mutex
	checked  epoch // of the monitor, at the last check
	suspects []T   // those that it did not vouch for then
}

// NewList returns a list of items whose paths are absolute. A monitor vouches only for those under root.
func NewList[T any](root string, items []T, stamped func(T) (path string, s Stamp)) *List[T] {
	return &List[T]{root: root, items: items, stamped: stamped}
}

// Items returns the items, which the caller must not change.
func (l *List[T]) Items() []T { return l.items }

// Touched is the function Touched, without a look at the items that a monitor vouches for. The monitor may be nil.
func (l *List[T]) Touched(m *Monitor) []T {
	return Touched(l.unvouched(m), l.stamped)
}

func (l *List[T]) unvouched(m *Monitor) []T {
	// A user has only so many watches, and a short list is quick to stamp.
	const worthWatching = 32
	if m == nil || len(l.items) < worthWatching {
		return l.items
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	m.mu.Lock()
	defer m.mu.Unlock()
	if !m.catchUp(l.root) {
		return l.items
	}

	doubtful := l.items
	if l.checked == m.epoch {
		doubtful = l.suspects
	}
	l.checked = m.epoch
	l.suspects = nil
	for _, item := range doubtful {
		path, s := l.stamped(item)
		if !m.vouchesFor(l.root, path, s) {
			l.suspects = append(l.suspects, item)
		}
	}
	return l.suspects
}
