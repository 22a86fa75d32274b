// Package socket connects one user's processes to a sidecar. The sockets lie in a private folder outside
// Mesh's home, which may be too long for a socket's address or on a file system without sockets.
package socket

import (
	"context"
	"errors"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"sync"
	"time"
)

const (
	acceptRetry   = 2 * time.Second
	checkInterval = time.Minute
)

// Path is where the socket of a name lies.
func Path(name string) string { return filepath.Join(folder(), name+".sock") }

// Dial connects to whoever serves a name.
func Dial(ctx context.Context, name string, timeout time.Duration) (net.Conn, error) {
	if err := checkPrivate(folder()); err != nil {
		return nil, err
	}
	dialer := net.Dialer{Timeout: timeout}
	return dialer.DialContext(ctx, "unix", Path(name))
}

// Serve has answer take each connection, until ctx ends and every answer has returned. It closes the connections.
// The caller must hold a lock that keeps others from serving the same name.
func Serve(ctx context.Context, name string, answer func(net.Conn)) error {
	ctx, cancel := context.WithCancel(ctx)
	var tasks sync.WaitGroup
	defer tasks.Wait()
	defer cancel()

	for ctx.Err() == nil {
		listener, err := listen(name)
		if err != nil {
			return err
		}
		tasks.Go(func() { accept(ctx, listener, answer) })
		waitWhileThere(ctx, Path(name))
		listener.Close()
	}
	return nil
}

func listen(name string) (net.Listener, error) {
	if err := os.Mkdir(folder(), 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	if err := checkPrivate(folder()); err != nil {
		return nil, err
	}
	_ = os.Remove(Path(name)) // left by a sidecar that was killed
	return net.Listen("unix", Path(name))
}

// waitWhileThere returns when ctx ends, or a cleaner of /tmp has taken the socket.
func waitWhileThere(ctx context.Context, path string) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(checkInterval):
		}
		if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
			return
		}
	}
}

// accept serves each connection until the listener is closed. After another error it waits and goes on.
func accept(ctx context.Context, listener net.Listener, answer func(net.Conn)) {
	var answers sync.WaitGroup
	defer answers.Wait()
	for {
		conn, err := listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil {
			time.Sleep(acceptRetry)
			continue
		}
		answers.Go(func() {
			defer conn.Close()
			// An answer that is under way may still be sent.
			stop := context.AfterFunc(ctx, func() { _ = conn.SetReadDeadline(time.Now()) })
			defer stop()
			answer(conn)
		})
	}
}
