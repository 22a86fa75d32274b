package git

import (
	"context"
	"errors"
	"path/filepath"
	"strconv"
	"strings"

	"slices"

	"github.com/go-git/go-git/v5/plumbing/transport"
)

// Origin names the repository that this one was cloned from, the same for every
// spelling of its address and without credentials. It is "" if there is none.
func (r *Repo) Origin(ctx context.Context) (string, error) {
	url, err := r.Config(ctx, "remote.origin.url")
	if err != nil || url == "" {
		return "", err
	}
	if strings.HasPrefix(url, ".") {
		url = filepath.Join(r.mainFolder(), url)
	}
	return canonicalRemote(url), nil
}

func canonicalRemote(url string) string {
	endpoint, err := transport.NewEndpoint(url)
	if err != nil {
		return ""
	}
	path := strings.TrimRight(endpoint.Path, "/")
	path = strings.TrimRight(strings.TrimSuffix(path, ".git"), "/")
	if endpoint.Protocol == "file" {
		return filepath.Clean(path)
	}
	host := strings.ToLower(endpoint.Host)
	switch host {
	case "github.com", "www.github.com", "ssh.github.com":
		host = "github.com"
		path = strings.ToLower(path)
	}
	// Two servers may share a machine, so an unusual port is part of the name.
	usualPorts := []int{0, 22, 80, 443, 9418} // none, SSH, HTTP, HTTPS and git
	if !slices.Contains(usualPorts, endpoint.Port) {
		host += ":" + strconv.Itoa(endpoint.Port)
	}
	return host + "/" + strings.TrimLeft(path, "/")
}

// mainFolder is what a relative remote starts from, the same in every work tree.
func (r *Repo) mainFolder() string {
	if filepath.Base(r.CommonDir) == ".git" {
		return filepath.Dir(r.CommonDir)
	}
	return r.CommonDir
}

var errNoRemote = errors.New("that is not a git remote: give a URL, a path or the name of a remote")

// RemoteURL turns what a person typed into an address: a remote of repo, which may be nil, a path from dir, or a URL.
func RemoteURL(ctx context.Context, repo *Repo, dir, remote string) (string, error) {
	// "helper::address" makes git run a program. An IPv6 address has "::" too, in brackets.
	namesHelper := strings.Contains(remote, "::") && !strings.Contains(remote, "[")
	if remote == "" || strings.HasPrefix(remote, "-") || namesHelper {
		return "", errNoRemote
	}
	if repo != nil && !strings.ContainsAny(remote, `/\:`) {
		if url, _ := repo.Config(ctx, "remote."+remote+".url"); url != "" {
			return RemoteURL(ctx, nil, repo.Root, url)
		}
	}
	endpoint, err := transport.NewEndpoint(remote)
	switch {
	case err != nil:
		return "", errNoRemote
	case hasCredential(endpoint):
		return "", errors.New("the remote's address holds a credential, which Mesh will not store: " +
			"give it without, and use a git credential helper")
	case endpoint.Protocol == "file" && !strings.HasPrefix(remote, "file:") && !filepath.IsAbs(remote):
		return filepath.Join(dir, remote), nil
	}
	return remote, nil
}

// hasCredential reports a password, or an HTTP user name so long that it must be a token.
func hasCredential(endpoint *transport.Endpoint) bool {
	const longestUserName = 32
	return endpoint.Password != "" || strings.HasPrefix(endpoint.Protocol, "http") && len(endpoint.User) > longestUserName
}
