package watcher

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"mesh/engine"
	"mesh/engine/project"
	"mesh/installer/host"
)

// Control reaches a repository's sidecar from another process. An OS lock tells whether it
// runs, and requests are files in a folder that it watches, so no process id is ever trusted.
type Control struct {
	dir     string
	env     []string // for a new sidecar, in whose folder a relative path would mean another place
	LogPath string
}

// ControlOf returns the control of a place that was set up.
func ControlOf(e *engine.Engine, place project.Place) Control {
	home := e.Settings.Home
	return Control{
		dir:     filepath.Join(home, "run", place.Clone.ID),
		env:     foldersOf(e),
		LogPath: filepath.Join(home, "logs", "watch-"+place.Clone.ID+".log"),
	}
}

// Request is something to ask of a running sidecar.
type Request string

// The requests. Each is the name of the file that carries it.
const (
	stop      Request = "stop"
	KeepAlive Request = "renew"  // a session or a request has come, so the sidecar is not idle
	Unload    Request = "unload" // free the model's memory
)

// State describes a sidecar.
type State struct {
	Running    bool      `json:"running"`
	PID        int       `json:"pid,omitempty"`
	Background bool      `json:"background,omitempty"`
	Since      time.Time `json:"since,omitzero"`
}

func (c Control) path(name string) string { return filepath.Join(c.dir, name) }

// State tells whether the sidecar runs. It creates nothing.
func (c Control) State() State {
	var state State
	probe := flock.New(c.path(lockFile), flock.SetFlag(os.O_RDONLY))
	defer probe.Close()
	free, err := probe.TryRLock()
	if err != nil || free {
		return state
	}

	// A sidecar that has only just started has not written its state yet.
	if data, err := os.ReadFile(c.path(stateFile)); err == nil {
		_ = json.Unmarshal(data, &state)
	}
	state.Running = true
	return state
}

// ErrRunning means that the repository has a sidecar already.
var ErrRunning = errors.New("a sidecar is already watching this repository")

const (
	pollInterval = 10 * time.Millisecond
	lockWait     = 200 * time.Millisecond // State holds the lock for an instant, which must not pass for a running sidecar
	stateWait    = 10 * time.Second       // for a sidecar to start or stop
)

// acquire makes this process the repository's sidecar.
func (c Control) acquire(ctx context.Context, background bool) (*flock.Flock, error) {
	if err := os.MkdirAll(c.dir, 0o700); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, lockWait)
	defer cancel()
	lock := flock.New(c.path(lockFile))
	_, err := lock.TryLockContext(ctx, pollInterval)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, ErrRunning
	}
	if err != nil {
		return nil, err
	}

	c.take(stop) // it was meant for an earlier sidecar
	state := State{Running: true, PID: os.Getpid(), Background: background, Since: time.Now().Truncate(time.Second)}
	data, _ := json.Marshal(state) // these types always marshal
	if err := os.WriteFile(c.path(stateFile), data, 0o600); err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	return lock, nil
}

// release undoes acquire. The state goes first, so that nobody takes it for the next sidecar's.
func (c Control) release(lock *flock.Flock) {
	_ = os.Remove(c.path(stateFile))
	_ = lock.Close()
}

// deleted reports that the lock's file is gone, after which nobody can find or stop this sidecar.
func (c Control) deleted() bool {
	_, err := os.Stat(c.path(lockFile))
	return errors.Is(err, fs.ErrNotExist)
}

// Ask leaves a request for the sidecar.
func (c Control) Ask(request Request) error { return os.WriteFile(c.path(string(request)), nil, 0o600) }

// take reports whether a request was waiting, and removes it.
func (c Control) take(request Request) bool { return os.Remove(c.path(string(request))) == nil }

// Stop asks the sidecar to exit, and waits until it has.
func (c Control) Stop(ctx context.Context) error {
	return c.await(ctx, "stop", func(state State) (bool, error) {
		if !state.Running {
			return true, nil
		}
		return false, c.Ask(stop)
	})
}

// await polls the sidecar's state until check is content. The action is for the error's text.
func (c Control) await(ctx context.Context, action string, check func(State) (done bool, err error)) error {
	ctx, cancel := context.WithTimeout(ctx, stateWait)
	defer cancel()
	for {
		done, err := check(c.State())
		if done || err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("the sidecar did not %s: see %s", action, c.LogPath)
		case <-time.After(pollInterval):
		}
	}
}

// Spawn starts a detached sidecar for root, unless one runs. It does not wait for it.
func (c Control) Spawn(root string, idleTimeout time.Duration, flags ...string) error {
	if c.State().Running {
		return c.Ask(KeepAlive)
	}
	args := append([]string{"watch", "--background", "--dir", root, "--idle-timeout", idleTimeout.String()}, flags...)
	return spawn(c.env, args...)
}

// SpawnFiller starts a detached process that embeds the memories of every project, and then ends.
func SpawnFiller(e *engine.Engine) error {
	return spawn(foldersOf(e), "setup", "--background")
}

func foldersOf(e *engine.Engine) []string {
	return []string{"MESH_HOME=" + e.Settings.Home, "MESH_MODELS=" + e.Settings.Models}
}

// spawn runs this program again, detached. It gets none of this process's stdio, because a host waits for its hook's pipes to close.
func spawn(env []string, args ...string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.Command(self, args...)
	cmd.Args[0] = "mesh" // under the name mesh-server, it would only serve
	// Windows cannot delete or rename a process's working folder, and no system can unmount it.
	cmd.Dir = filepath.VolumeName(self) + string(filepath.Separator)
	cmd.Env = slices.Concat(os.Environ(), env, host.AbsoluteMoves(os.Getenv))
	cmd.SysProcAttr = detached()
	if err := cmd.Start(); err != nil {
		return err
	}
	go cmd.Wait() //nolint:errcheck // only so that it leaves no zombie
	return nil
}

// Start is Spawn, and waits until the sidecar runs.
func (c Control) Start(ctx context.Context, root string, idleTimeout time.Duration, flags ...string) error {
	if err := c.Spawn(root, idleTimeout, flags...); err != nil {
		return err
	}
	return c.await(ctx, "start", func(state State) (bool, error) { return state.PID != 0, nil })
}

// DefaultIdleTimeout is how long a sidecar that a session started outlives the last sign of work.
const DefaultIdleTimeout = 2 * time.Hour

// AutoStart starts a place's sidecar on a session's behalf, if the user agreed to that.
func AutoStart(e *engine.Engine, place project.Place) error {
	if !place.Clone.AutoWatch || e.Settings.NoAutoDaemon || e.Settings.ReadOnly || e.Settings.Disable {
		return nil
	}
	return ControlOf(e, place).Spawn(place.Root, DefaultIdleTimeout)
}

// The files in a sidecar's folder, beside the requests.
const (
	lockFile  = "lock"
	stateFile = "state.json"
)
