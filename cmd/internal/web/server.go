// Package web serves the engine over HTTP: the API here, and the dashboard below.
package web

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net"
	"net/http"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// Listen opens a TCP port. Unless host is a loopback address, allowed must list the names that clients call it by.
func Listen(host string, port int, allowed []string) (net.Listener, error) {
	if port < 0 || port > math.MaxUint16 {
		return nil, fmt.Errorf("there is no port %d: give 1 to %d, or 0 for any that is free", port, math.MaxUint16)
	}
	host = strings.Trim(host, "[]")
	if !isLoopback(host) && len(allowed) == 0 {
		return nil, fmt.Errorf("%q is not a loopback address: to listen there, list in MESH_ALLOWED_HOSTS the names by which clients call this machine", host)
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(host, strconv.Itoa(port)))
	if errors.Is(err, syscall.EADDRINUSE) {
		return nil, fmt.Errorf("port %d is in use, perhaps by another mesh: stop that, or give another --port (0 takes any)", port)
	}
	return listener, err
}

// Serve answers until ctx ends, and then lets the calls under way finish.
// Their contexts end with ctx, so a call that only waits stops at once.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	const grace = 20 * time.Second
	server := &http.Server{
		Handler:           handler,
		BaseContext:       func(net.Listener) context.Context { return ctx },
		MaxHeaderBytes:    256 << 10,
		ReadHeaderTimeout: 5 * time.Second,
		ReadTimeout:       time.Minute,
		WriteTimeout:      5 * time.Minute,
		IdleTimeout:       2 * time.Minute,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	closing, cancel := context.WithTimeout(context.WithoutCancel(ctx), grace)
	defer cancel()
	return errors.Join(server.Shutdown(closing), server.Close())
}
