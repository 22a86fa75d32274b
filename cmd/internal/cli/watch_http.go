package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"mesh/cmd/internal/health"
	"mesh/cmd/internal/web"
	"mesh/engine/project"
	"mesh/watcher"
)

const portUsage = "also serve the HTTP API on this port, such as 7701; 0 takes any that is free"

var errSidecarRuns = errors.New("a sidecar runs already, so no port was opened: end it with `mesh watch stop`, or serve beside it with `mesh http`")

// watchOnPort serves the API for as long as it watches.
func (a *app) watchOnPort(ctx context.Context, place project.Place, options watcher.Options, port int, withMCP bool) error {
	control := watcher.ControlOf(a.engine, place)
	if state := control.State(); state.Running && !state.Background && !withMCP {
		return errSidecarRuns
	}
	listener, err := a.listen(loopback, port, "")
	if err != nil {
		return err
	}
	watch := a.watch
	announce := a.stdout
	if withMCP {
		watch = a.watchAndServe
		announce = a.stderr // stdout is the protocol's
	}
	fmt.Fprintln(announce, web.Address(listener))
	a.engine.Projects.Indexes.LongLived = true
	ctx, cancel := context.WithCancel(ctx)
	api := web.NewAPI(ctx, a.engine, a.caller, a.mcpProcess(func(string) {}))
	defer api.Close()
	serving := make(chan error, 1)
	go func() {
		defer cancel()
		serving <- web.Serve(ctx, listener, withKeepAlive(api, control, options.IdleTimeout))
	}()
	err = watch(ctx, place, options)
	cancel()
	return errors.Join(err, <-serving)
}

// withKeepAlive counts requests as the sidecar's work, so that it does not time out while they come.
func withKeepAlive(api http.Handler, control watcher.Control, idle time.Duration) http.Handler {
	if idle <= 0 {
		return api
	}
	var renewedAt atomic.Int64
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		now := time.Now().UnixNano()
		last := renewedAt.Load()
		isDue := time.Duration(now-last) > idle/4
		// Of several requests at once, only the one that wins the swap renews.
		if isDue && renewedAt.CompareAndSwap(last, now) {
			_ = control.Ask(watcher.KeepAlive) // at worst it ends when it would have
		}
		api.ServeHTTP(w, r)
	})
}

// startReply is the reply of `mesh watch start --port`.
type startReply struct {
	watcher.State
	Address string `json:"address"`
}

// startOnPort tries the port first, since a sidecar in the background has nowhere to say that it is busy.
func (a *app) startOnPort(ctx context.Context, control watcher.Control, root string, idle time.Duration, port int) error {
	if control.State().Running {
		return errSidecarRuns
	}
	listener, err := a.listen(loopback, port, "")
	if err != nil {
		return err
	}
	if err := listener.Close(); err != nil {
		return err
	}
	portFlag := fmt.Sprintf("--port=%d", listener.Addr().(*net.TCPAddr).Port)
	if err := control.Start(ctx, root, idle, portFlag, "--namespace="+a.namespace); err != nil {
		return err
	}
	started := startReply{State: control.State(), Address: web.Address(listener)}
	return a.print(started, func() {
		a.printf("%s\nThe sidecar is %s.\n", started.Address, health.Sidecar(started.State).Detail)
	})
}
