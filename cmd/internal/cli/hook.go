package cli

import (
	"encoding/json"
	"os/signal"
	"runtime/debug"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"mesh/engine"
	"mesh/engine/project"
	"mesh/hooks"
	"mesh/installer/host"
	"mesh/watcher"
)

func (a *app) hookCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "hook SOURCE EVENT",
		Short:   "What git and agent hosts call; it always exits with 0",
		Example: "  mesh hook git post-commit\n  mesh hook claude-code session-start",
		// A flag that this version does not know must not fail a commit or a prompt.
		DisableFlagParsing: true,
		Run:                a.runHook,
	}
}

func (a *app) runHook(cmd *cobra.Command, args []string) {
	// Survive a host that has stopped reading.
	signal.Ignore(syscall.SIGPIPE)

	if len(args) < 2 {
		cmd.SetOut(a.stderr)
		_ = cmd.Help()
		return
	}
	if err := a.open(); err != nil {
		a.say("mesh: %v", err) // with no settings, there is no log to record it in
		return
	}
	if a.pluginHookGivesWay(args) {
		_ = json.NewDecoder(a.stdin).Decode(new(json.RawMessage)) // or a host could fail to write a long payload
		return
	}
	call := a.hookCall(args)
	if hooks.Relay(a.engine, &call) {
		return
	}
	// With this, most hooks end before their first garbage collection.
	debug.SetGCPercent(400)
	finished := hooks.Run(a.engine, withSetUp(a.engine, call))
	switch {
	case !finished:
		a.engine = nil // keeps Main from closing it, which would wait for the unfinished work
	case call.IsMidTurn():
		_ = a.engine.Projects.Leave() // the hook at the turn's end closes the databases
		a.engine = nil
	}
}

func (a *app) hookCall(args []string) hooks.Call {
	return hooks.Call{
		Source: args[0],
		Event:  args[1],
		Args:   slices.DeleteFunc(args[2:], func(arg string) bool { return arg == host.PluginFlag }),
		Dir:    a.caller.Dir,
		Getenv: a.getenv,
		Stdin:  a.stdin,
		Stdout: a.stdout,
	}
}

// withSetUp lets a hook start the sidecar and look at the hosts' settings.
func withSetUp(e *engine.Engine, call hooks.Call) hooks.Call {
	call.StartSidecar = func(place project.Place) error {
		return watcher.AutoStart(e, place)
	}
	call.MovedBinary = func(place project.Place, h host.Host) (string, error) {
		site, err := watcher.Site(e, place, "", call.Getenv)
		if err != nil {
			return "", err
		}
		return site.MovedBinary(h)
	}
	return call
}
