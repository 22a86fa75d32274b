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
	watch, announce := a.watch, a.stdout
	if withMCP {
		watch, announce = a.watchAndServe, a.stderr // stdout is the protocol's
	}
	fmt.Fprintln(announce, web.Address(listener))
	a.engine.Projects.Indexes.LongLived = true
	ctx, cancel := context.WithCancel(ctx)
	api := web.NewAPI(ctx, a.engine, a.caller, a.process(func(string) {}))
	defer api.Close()
	serving := make(chan error, 1)
	go func() {
		defer cancel()
		serving <- web.Serve(ctx, listener, renewing(api, control, options.IdleTimeout))
	}()
	err = watch(ctx, place, options)
	cancel()
	return errors.Join(err, <-serving)
}

// renewing counts requests as the sidecar's work, so that it is not idle while they come.
func renewing(api http.Handler, control watcher.Control, idle time.Duration) http.HandlerFunc {
	var renewed atomic.Int64
	return func(w http.ResponseWriter, r *http.Request) {
		now, last := time.Now().UnixNano(), renewed.Load()
		if idle > 0 && time.Duration(now-last) > idle/4 && renewed.CompareAndSwap(last, now) {
			_ = control.Ask(watcher.KeepAlive) // at worst it ends when it would have
		}
		api.ServeHTTP(w, r)
	}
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
	if err := control.Start(ctx, root, idle, fmt.Sprint("--port=", listener.Addr().(*net.TCPAddr).Port), "--namespace="+a.namespace); err != nil {
		return err
	}
	started := struct {
		watcher.State
		Address string `json:"address"`
	}{control.State(), web.Address(listener)}
	return a.print(started, func() { a.printf("%s\nThe sidecar is %s.\n", started.Address, health.Sidecar(started.State).Detail) })
}
