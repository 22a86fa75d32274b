package cli

import (
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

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
		Run: func(cmd *cobra.Command, args []string) {
			signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // a host that has stopped reading is no reason to die
			debug.SetGCPercent(400)                                 // most hooks then end before their first collection
			if len(args) < 2 {
				cmd.SetOut(a.stderr)
				_ = cmd.Help()
				return
			}
			if err := a.open(); err != nil {
				a.say("mesh: %v", err) // with no settings, there is no place to record it
				return
			}
			e := a.engine
			call := hooks.Call{Source: args[0], Event: args[1], Args: args[2:], Dir: a.caller.Dir, Getenv: a.getenv, Stdin: a.stdin, Stdout: a.stdout,
				StartSidecar: func(place project.Place) error { return watcher.AutoStart(e, place) }}
			call.MovedBinary = func(place project.Place, h host.Host) (string, error) {
				site, err := watcher.Site(e, place, "", a.getenv)
				if err != nil {
					return "", err
				}
				return site.MovedBinary(h)
			}
			if !hooks.Run(e, call) {
				a.engine = nil // closing would wait for the work
			}
		},
	}
}
