package embed

import (
	"bufio"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"mesh/engine/socket"
)

const electionRetry = 2 * time.Second

// Serve keeps the model warm for other processes until ctx ends, and then
// returns nil. It first waits until the model is installed and no other process
// serves it for this Home. A model unused for idleUnload is freed; 0 means never.
func (e *Embedder) Serve(ctx context.Context, idleUnload time.Duration) error {
	ctx, cancel := context.WithCancel(ctx)
	var tasks sync.WaitGroup
	defer tasks.Wait()
	defer cancel()
	if idleUnload > 0 {
		tasks.Go(func() { e.unloadWhenIdle(ctx, idleUnload) })
	}

	for ctx.Err() == nil {
		if err := e.serveWhileChosen(ctx, e.options.model()); err != nil {
			return err
		}
	}
	return nil
}

// serveWhileChosen serves one model, until ctx ends or the user chooses another.
func (e *Embedder) serveWhileChosen(ctx context.Context, m model) error {
	ctx, cancel := context.WithCancel(ctx)
	var tasks sync.WaitGroup
	defer tasks.Wait()
	defer cancel()
	tasks.Go(func() {
		for sleep(ctx, electionRetry) {
			if e.ID() != m.id {
				cancel()
			}
		}
	})

	lock := flock.New(e.options.lockPath(m))
	defer lock.Close()
	for {
		elected, err := e.tryElection(m, lock)
		if err != nil {
			return fmt.Errorf("cannot elect a process to hold the model: %w", err)
		}
		if elected {
			break
		}
		if !sleep(ctx, electionRetry) {
			return nil
		}
	}

	// Load the model ahead of need. If that fails, whoever next asks for a vector is told why.
	_ = e.embedHere(ctx, m, "", foreground, func(Vector, bool) error { return nil })
	err := socket.Serve(ctx, e.options.sidecarName(m), func(conn net.Conn) { e.answer(ctx, m, conn) })
	if err != nil {
		return fmt.Errorf("cannot share the model: %w", err)
	}
	return nil
}

// tryElection takes the lock that makes this process the server, if the model is installed and the lock is free.
func (e *Embedder) tryElection(m model, lock *flock.Flock) (elected bool, err error) {
	if !e.options.locate(m).Complete() {
		return false, nil
	}
	if err := os.MkdirAll(filepath.Dir(lock.Path()), 0o700); err != nil {
		return false, err
	}
	return lock.TryLock()
}

// answer serves one connection's requests, and hangs up at the first that fails.
func (e *Embedder) answer(ctx context.Context, m model, conn net.Conn) {
	stop := context.AfterFunc(ctx, func() { conn.Close() }) // a client may have stopped reading
	defer stop()

	send := func(v Vector, last bool) error {
		frame := make([]byte, 1, frameSize)
		if last {
			frame[0] = lastFrame
		}
		_, err := conn.Write(append(frame, v.Stored()...))
		return err
	}
	requests := bufio.NewReader(conn)
	for {
		text, l, ok := readRequest(requests)
		if !ok {
			return
		}
		if err := e.embedHere(ctx, m, text, l, send); err != nil {
			return
		}
	}
}

func readRequest(r io.Reader) (text string, l lane, ok bool) {
	var header [headerSize]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return "", 0, false
	}
	l = lane(header[0])
	size := binary.LittleEndian.Uint32(header[1:])
	if l >= lanes || size > maxTextSize {
		return "", 0, false
	}
	body := make([]byte, size)
	_, err := io.ReadFull(r, body)
	return string(body), l, err == nil
}

func (e *Embedder) unloadWhenIdle(ctx context.Context, idle time.Duration) {
	for wait := idle; sleep(ctx, wait); {
		wait = idle
		if !e.Loaded() {
			continue
		}
		if unused := time.Since(*e.lastUse.Load()); unused < idle {
			wait -= unused
		} else {
			e.Unload()
		}
	}
}

// sleep reports false if ctx ends first.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
