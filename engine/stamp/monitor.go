package stamp

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

// A Monitor vouches for the stamps of files in whose folders the kernel has reported no change. It serves all the lists of
// a long-lived process.
//
// The kernel queues a report before the change returns, and each check reads the queue first. So a check sees every edit
// that came before it. Only Linux has such a queue: elsewhere a monitor vouches for nothing.
type Monitor struct {
	mu       sync.Mutex
	notifier *notifier // nil until the first check
	stopped  bool      // it was closed, or the kernel gave it no queue

	epoch   epoch
	vouched map[string]Stamp       // by path
	folders map[string]bool        // whether each that was asked for is watched
	roots   map[string]os.FileInfo // since no watch reports that a folder above one was moved
	audit   *time.Timer            // nil unless one is due
}

// An epoch lasts until the monitor takes back something that it has vouched for. The first is 1.
type epoch uint64

// An event is the kernel's report of a change to one entry of a watched folder.
type event struct {
	path    string
	listing bool // the folder gained or lost the entry
}

// NewMonitor asks nothing of the kernel until a list is checked.
func NewMonitor() *Monitor {
	m := &Monitor{}
	m.forget()
	return m
}

// Close gives the watches back to the kernel.
func (m *Monitor) Close() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.stopped = true
	m.forget()
	if m.notifier != nil {
		m.notifier.close()
		m.notifier = nil
	}
}

// forget starts afresh, after a change whose reach is not known.
func (m *Monitor) forget() {
	m.epoch++
	m.vouched = map[string]Stamp{}
	m.folders = map[string]bool{}
	m.roots = map[string]os.FileInfo{}
	if m.notifier != nil {
		m.notifier.unwatchAll()
	}
}

// catchUp takes in the changes so far. It is false if the monitor can vouch for nothing under a root.
func (m *Monitor) catchUp(root string) bool {
	if m.notifier == nil && !m.stopped {
		m.notifier = newNotifier()
		m.stopped = m.notifier == nil
	}
	if m.stopped {
		return false
	}
	m.takeInChanges()
	if m.roots[root] == nil {
		info, err := os.Lstat(root)
		if err != nil {
			return false
		}
		m.roots[root] = info
	}
	m.auditSoon()
	return true
}

func (m *Monitor) takeInChanges() {
	events, complete := m.notifier.drain()
	if !complete || m.hasLostARoot() {
		m.forget()
		return
	}
	for _, e := range events {
		m.note(e)
	}
}

func (m *Monitor) hasLostARoot() bool {
	for root, before := range m.roots {
		if now, err := os.Lstat(root); err != nil || !os.SameFile(before, now) {
			return true
		}
	}
	return false
}

func (m *Monitor) note(e event) {
	if m.folders[e.path] { // it may have been moved, replaced or locked, with all that it holds
		m.forget()
		return
	}
	delete(m.folders, e.path) // it may be possible to watch it now
	m.takeBack(e.path)
	if e.listing {
		m.takeBack(filepath.Dir(e.path))
	}
}

func (m *Monitor) takeBack(path string) {
	if _, wasVouched := m.vouched[path]; wasVouched {
		delete(m.vouched, path)
		m.epoch++
	}
}

// vouchesFor reports whether a stamp holds, and the kernel will tell when it no longer does.
func (m *Monitor) vouchesFor(root, path string, s Stamp) bool {
	if s == Unsure {
		return false
	}
	if known, isKnown := m.vouched[path]; isKnown {
		return known == s
	}
	if path != filepath.Clean(path) { // no event would spell it so
		return false
	}
	// Each watch comes before the stamp, so that no change falls between them.
	if path != root && !m.watch(root, filepath.Dir(path)) {
		return false
	}
	now, kind := stampAndKind(path, time.Now())
	if kind == hardLinked || kind == folder && !m.watch(root, path) {
		return false
	}
	if kind == folder {
		now = Of(path, time.Now())
	}
	if now == Unsure {
		return false
	}
	m.vouched[path] = now
	return now == s
}

// watch follows a folder and those between it and the root, and reports whether it can.
func (m *Monitor) watch(root, dir string) bool {
	if watched, wasAsked := m.folders[dir]; wasAsked {
		return watched
	}
	isBelow := strings.HasPrefix(dir, root+string(filepath.Separator))
	if dir != root && (!isBelow || !m.watch(root, filepath.Dir(dir))) {
		return false
	}
	m.folders[dir] = m.notifier.watch(dir)
	return m.folders[dir]
}

// auditSoon has every stamp taken again a while after a check, for the few changes that the kernel does not report: a write
// through a memory map that is still open, one through a hard link that was made since the file was stamped, or a new mount.
func (m *Monitor) auditSoon() {
	const delay = 10 * time.Second
	if m.audit == nil {
		m.audit = time.AfterFunc(delay, m.auditNow)
	}
}

func (m *Monitor) auditNow() {
	m.mu.Lock()
	m.audit = nil
	vouched := maps.Clone(m.vouched)
	m.mu.Unlock()

	now := time.Now()
	maps.DeleteFunc(vouched, func(path string, s Stamp) bool { return Of(path, now) == s })

	m.mu.Lock()
	defer m.mu.Unlock()
	if m.stopped {
		return
	}
	m.takeInChanges()
	for path, wrong := range vouched {
		if m.vouched[path] == wrong {
			m.forget()
			return
		}
	}
}
