package stamp

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

type stamped struct {
	path  string
	stamp Stamp
}

func (s stamped) parts() (string, Stamp) { return s.path, s.stamp }

// watchedTree is a folder of files that a monitor has vouched for.
type watchedTree struct {
	*testing.T
	root    string
	monitor *Monitor
	list    *List[stamped]
}

func newWatchedTree(t *testing.T) *watchedTree {
	w := &watchedTree{T: t, root: filepath.Join(t.TempDir(), "above", "root"), monitor: NewMonitor()}
	t.Cleanup(w.monitor.Close)
	w.check(os.MkdirAll(w.root, 0o755))
	w.shell("mkdir -p a/b c && for i in $(seq 12); do echo x > f$i; echo x > a/f$i; echo x > a/b/f$i; done")
	w.restamp()
	return w
}

func (w *watchedTree) check(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *watchedTree) shell(script string) {
	w.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = w.root
	if out, err := cmd.CombinedOutput(); err != nil {
		w.Fatalf("%s: %v: %s", script, err, out)
	}
}

// restamp makes the list anew, once the stamps can be relied on, and checks it once.
func (w *watchedTree) restamp() {
	w.Helper()
	time.Sleep(40 * time.Millisecond)
	names := []string{".", "a", "a/b", "c", "c/absent", "absent/file", "a//f1"}
	for i := 1; i <= 12; i++ {
		names = append(names, fmt.Sprint("f", i), fmt.Sprint("a/f", i), fmt.Sprint("a/b/f", i))
	}
	var items []stamped
	for _, name := range names {
		path := strings.TrimSuffix(w.root+"/"+name, "/.")
		items = append(items, stamped{path, Of(path, time.Now())})
	}
	w.list = NewList(w.root, items, stamped.parts)
	if touched := w.list.Touched(w.monitor); len(touched) > 0 {
		w.Fatalf("touched before any change: %v", touched)
	}
}

// wantChangeSeen compares the monitor's answer with a look at every file.
func (w *watchedTree) wantChangeSeen() {
	w.Helper()
	for range 2 {
		got := w.list.Touched(w.monitor)
		want := Touched(w.list.Items(), stamped.parts)
		if len(want) == 0 || !slices.Equal(got, want) {
			w.Fatalf("touched: %v, want %v", got, want)
		}
	}
}

func TestAMonitorLeavesOnlyWhatItCannotWatch(t *testing.T) {
	w := newWatchedTree(t)
	var got []string
	for _, item := range w.list.unvouched(w.monitor) {
		got = append(got, strings.TrimPrefix(item.path, w.root))
	}
	want := []string{"/absent/file", "/a//f1"}
	if !changesOnlyHere(w.root) {
		want = nil
		for _, item := range w.list.Items() {
			want = append(want, strings.TrimPrefix(item.path, w.root))
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("still looked at: %q, want %q", got, want)
	}
}

func TestAMonitorSeesEachChangeAtOnce(t *testing.T) {
	for _, script := range []string{
		"echo y > a/f1",
		"echo y > a/new && mv a/new a/f1",
		"touch -d 2001-01-01 a/b/f2",
		"chmod 600 f3",
		"chmod 700 a/b",
		"rm a/b/f1",
		"echo y > c/absent",
		"echo y > c/unlisted",
		"echo y > unlisted",
		"mkdir absent && echo y > absent/file",
		"rm -r a",
		"mv a/b c/b",
		"mv a old && cp -r old a",
		"mv a ../a && ln -s ../a a",
		"cd ../.. && mv above old && cp -r old above",
	} {
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			w := newWatchedTree(t)
			w.shell(script)
			w.wantChangeSeen()

			// What has taken the old files' place is followed too.
			w.shell("mkdir -p a/b")
			w.restamp()
			w.shell("echo z >> a/b/f5; echo z >> f5")
			w.wantChangeSeen()
		})
	}
}

func TestAMonitorSeesAChangeBeyondAFullQueue(t *testing.T) {
	w := newWatchedTree(t)
	text, err := os.ReadFile("/proc/sys/fs/inotify/max_queued_events")
	w.check(err)
	room, err := strconv.Atoi(strings.TrimSpace(string(text)))
	w.check(err)
	for i := range room + 1 { // the kernel merges an event with the one before it, if they are the same
		w.check(os.Chmod(filepath.Join(w.root, fmt.Sprint("f", 1+i%2)), 0o644))
	}
	w.shell("echo y > a/f1")
	w.wantChangeSeen()
}

func TestAMonitorSeesAWriteThroughAnotherName(t *testing.T) {
	w := newWatchedTree(t)
	w.shell("ln a/f1 ../link && echo y >> ../link")
	w.monitor.auditNow()
	w.wantChangeSeen()

	// From then on the link is known, and no audit is needed.
	w.restamp()
	w.shell("echo y >> ../link")
	w.wantChangeSeen()
}

func TestAMonitorSeesAWriteThroughAMemoryMap(t *testing.T) {
	w := newWatchedTree(t)
	file, err := os.OpenFile(filepath.Join(w.root, "a/f2"), os.O_RDWR, 0)
	w.check(err)
	mapped, err := unix.Mmap(int(file.Fd()), 0, 1, unix.PROT_WRITE, unix.MAP_SHARED)
	w.check(err)
	mapped[0] = 'y'
	w.check(unix.Munmap(mapped))
	w.check(file.Close())
	if got, want := w.list.Touched(w.monitor), Touched(w.list.Items(), stamped.parts); !slices.Equal(got, want) {
		t.Errorf("touched: %v, want %v", got, want)
	}
}

func TestAMonitorWithoutWatchesToSpareMissesNothing(t *testing.T) {
	w := newWatchedTree(t)
	w.monitor.notifier.most = 2
	w.monitor.forget()
	w.restamp()
	w.shell("echo y >> f1; echo y >> a/f2; echo y >> a/b/f3; echo y > c/absent")
	w.wantChangeSeen()

	w.restamp()
	w.monitor.Close()
	w.shell("echo y >> f1")
	w.wantChangeSeen()
}
