// Package web serves the engine over HTTP: the API here, and the dashboard below.
package web

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"math"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// Listen opens a TCP port. An address that other machines can reach needs the names by which they may.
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

func isLoopback(host string) bool {
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}

// Foreign says why a request that comes by another site's name, or from its page, is refused. It is nil for any other.
func Foreign(r *http.Request, allowed []string) error {
	nameOf := func(host string) string { return (&url.URL{Host: host}).Hostname() }
	name := nameOf(r.Host)
	if !isLoopback(name) && !slices.ContainsFunc(allowed, func(host string) bool { return strings.EqualFold(nameOf(host), name) }) {
		return errors.New("that Host is not allowed: call localhost, or add it to MESH_ALLOWED_HOSTS")
	}
	// Behind a proxy that ends TLS, the scheme is not ours to know.
	if origin := r.Header.Get("Origin"); origin != "" && !strings.EqualFold(origin, "http://"+r.Host) && !strings.EqualFold(origin, "https://"+r.Host) {
		return errors.New("that Origin is not allowed: no other site's page may call Mesh")
	}
	return nil
}

// SameSecret compares in constant time, which hashing first extends to the length.
func SameSecret(given, secret string) bool {
	a, b := sha256.Sum256([]byte(given)), sha256.Sum256([]byte(secret))
	return subtle.ConstantTimeCompare(a[:], b[:]) == 1 && secret != ""
}

// Serve answers until ctx ends, and then lets the calls under way finish. Their contexts end with ctx, so that those that only wait stop.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	const grace = 20 * time.Second
	server := &http.Server{
		Handler: handler, BaseContext: func(net.Listener) context.Context { return ctx }, MaxHeaderBytes: 256 << 10,
		ReadHeaderTimeout: 5 * time.Second, ReadTimeout: time.Minute, WriteTimeout: 5 * time.Minute, IdleTimeout: 2 * time.Minute,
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
