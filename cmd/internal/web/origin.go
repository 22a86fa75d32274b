package web

import (
	"errors"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// CheckOrigin refuses a request that names a host that is not allowed, or that comes from another site's page.
func CheckOrigin(r *http.Request, allowedHosts []string) error {
	name := hostname(r.Host)
	isAllowed := slices.ContainsFunc(allowedHosts, func(host string) bool {
		return strings.EqualFold(hostname(host), name)
	})
	if !isAllowed && !isLoopback(name) {
		return errors.New("that Host is not allowed: call localhost, or add it to MESH_ALLOWED_HOSTS")
	}

	// Either scheme will do, since a proxy in front may end TLS.
	origin := r.Header.Get("Origin")
	isOwn := strings.EqualFold(origin, "http://"+r.Host) || strings.EqualFold(origin, "https://"+r.Host)
	if origin != "" && !isOwn {
		return errors.New("that Origin is not allowed: no other site's page may call Mesh")
	}
	return nil
}

// hostname drops the port, and the brackets of an IPv6 address.
func hostname(host string) string { return (&url.URL{Host: host}).Hostname() }

func isLoopback(host string) bool {
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}
