package stamp

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// notifier is an inotify queue. The fsnotify library hands its events on from a goroutine, so it cannot say when all have come.
type notifier struct {
	fd      int
	folders map[int32]string // by watch
	most    int              // of them
	buffer  []byte
}

const (
	listingEvents = unix.IN_CREATE | unix.IN_DELETE | unix.IN_MOVED_FROM | unix.IN_MOVED_TO
	// A write through a memory map is reported only when its file is closed.
	contentEvents = unix.IN_MODIFY | unix.IN_ATTRIB | unix.IN_CLOSE_WRITE
	folderEvents  = unix.IN_DELETE_SELF | unix.IN_MOVE_SELF
)

// newNotifier returns nil if the kernel has no queue to spare.
func newNotifier() *notifier {
	// The user's editor and other servers draw on the same allowance of watches.
	const share = 32
	text, err := os.ReadFile("/proc/sys/fs/inotify/max_user_watches")
	if err != nil {
		return nil
	}
	allowance, err := strconv.Atoi(strings.TrimSpace(string(text)))
	if err != nil {
		return nil
	}
	fd, err := unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC)
	if err != nil {
		return nil
	}
	return &notifier{fd: fd, folders: map[int32]string{}, most: allowance / share, buffer: make([]byte, 16<<10)}
}

// watch reports whether every change in a folder will be in the queue from now on.
func (n *notifier) watch(dir string) bool {
	if len(n.folders) >= n.most || !changesOnlyHere(dir) {
		return false
	}
	watch, err := unix.InotifyAddWatch(n.fd, dir, listingEvents|contentEvents|folderEvents|unix.IN_ONLYDIR|unix.IN_DONT_FOLLOW)
	if err != nil {
		return false
	}
	if _, hasOtherPath := n.folders[int32(watch)]; hasOtherPath {
		return false
	}
	n.folders[int32(watch)] = dir
	return true
}

// changesOnlyHere is false for a file system that another machine, or the host of a virtual one, may write to.
func changesOnlyHere(dir string) bool {
	var info unix.Statfs_t
	if unix.Statfs(dir, &info) != nil {
		return false
	}
	const zfsMagic = 0x2fc12fc1
	switch uint32(info.Type) {
	case unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.F2FS_SUPER_MAGIC, zfsMagic,
		unix.TMPFS_MAGIC, unix.OVERLAYFS_SUPER_MAGIC:
		return true
	}
	return false
}

// drain empties the queue. The events are not complete if it overflowed, or if something befell a watched folder itself.
func (n *notifier) drain() (events []event, complete bool) {
	complete = true
	for {
		size, err := unix.Read(n.fd, n.buffer)
		if err != nil {
			return events, complete && errors.Is(err, unix.EAGAIN)
		}
		for records := n.buffer[:size]; len(records) > 0; {
			var header unix.InotifyEvent
			nameStart, err := binary.Decode(records, binary.NativeEndian, &header)
			if err != nil {
				return nil, false
			}
			nameEnd := nameStart + int(header.Len)
			name := string(bytes.TrimRight(records[nameStart:nameEnd], "\x00"))
			records = records[nameEnd:]

			dir, isWatched := n.folders[header.Wd]
			switch {
			case header.Mask&unix.IN_Q_OVERFLOW != 0, isWatched && name == "":
				complete = false
			case isWatched:
				events = append(events, event{path: filepath.Join(dir, name), listing: header.Mask&listingEvents != 0})
			}
		}
	}
}

func (n *notifier) unwatchAll() {
	for watch := range n.folders {
		_, _ = unix.InotifyRmWatch(n.fd, uint32(watch)) // it has gone with its folder
	}
	clear(n.folders)
	n.drain() // each removal is reported too, which could overflow the queue
}

func (n *notifier) close() { _ = unix.Close(n.fd) } // nothing was written
