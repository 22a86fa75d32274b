package hooks

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"time"

	"mesh/engine/config"
	"mesh/engine/guard"
	"mesh/installer/host"
)

// mayWake reports whether the person has asked for wake-ups, and this host can take one now.
func (h *handler) mayWake() bool {
	_, canWake := h.host.Hooks.On[host.Idle]
	if !canWake || !h.engine.Settings.WakeIdleSessions || h.Subagent != "" {
		return false
	}
	possible := h.host.Hooks.Waking.Possible
	return possible == nil || possible(h.Getenv, h.hostProcess())
}

// hostProcess is the host's process id, which is the idle hook's only argument.
func (h *handler) hostProcess() string { return strings.Join(h.Call.Args, " ") }

// wakeStillEnabled reads the settings again, since the wait for mail can last hours.
func (h *handler) wakeStillEnabled() bool {
	now, err := config.Load(h.Getenv)
	return err == nil && now.WakeIdleSessions && !now.Disable && !h.engine.Settings.Paused()
}

// idle waits for mail and wakes the session with a notice. It runs in the session's own environment, so a sender runs nothing.
func (h *handler) idle(ctx context.Context) error {
	// The stop hook runs at the same time and goes first, since a session that runs one prompt is about to end.
	const afterStop = time.Second
	if h.mailbox == nil {
		return nil
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go onProcessExit(ctx, h.hostProcess(), cancel)

	messages, err := h.mailbox.AwaitInterrupt(ctx, h.mailbox.Me, afterStop, h.wakeStillEnabled)
	if len(messages) == 0 {
		return err
	}
	notice := mailNotice(messages)
	if queue := h.host.Hooks.Waking.Queue; queue != nil {
		return runWakeCommand(ctx, queue(h.session(), notice))
	}
	h.tell(notice)
	return nil
}

func runWakeCommand(ctx context.Context, command []string) error {
	const maxQuoted = 200
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()

	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.WaitDelay = time.Second
	out, err := cmd.CombinedOutput()
	if err != nil {
		return fmt.Errorf("%s could not wake its session: %w: %s", command[0], err, guard.Quoted(guard.OneLine(string(out)), maxQuoted))
	}
	return nil
}

// onProcessExit calls exited once a process has ended. It polls, since a host that is killed runs no hook.
func onProcessExit(ctx context.Context, pid string, exited func()) {
	const interval = 5 * time.Second
	id, err := strconv.Atoi(pid)
	if err != nil {
		return
	}
	process, err := os.FindProcess(id)
	if err != nil {
		return
	}
	for !errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone) {
		select {
		case <-ctx.Done():
			return
		case <-time.After(interval):
		}
	}
	exited()
}
