package git

import (
	"context"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/transport"
)

// Origin names the repository that this one was cloned from, the same for every
// spelling of its address and without credentials. It is "" if there is none.
func (r *Repo) Origin(ctx context.Context) (string, error) {
	url, err := r.Config(ctx, "remote.origin.url")
	if url == "" {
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
	path := strings.TrimRight(strings.TrimSuffix(strings.TrimRight(endpoint.Path, "/"), ".git"), "/")
	if endpoint.Protocol == "file" {
		return filepath.Clean(path)
	}
	host := strings.ToLower(endpoint.Host)
	switch host {
	case "github.com", "www.github.com", "ssh.github.com":
		host, path = "github.com", strings.ToLower(path)
	}
	// Two servers may share a machine, so an unusual port is part of the name.
	if port := endpoint.Port; port != 0 && port != 22 && port != 80 && port != 443 && port != 9418 {
		host += ":" + strconv.Itoa(port)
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
