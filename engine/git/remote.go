package git

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/go-git/go-git/v5/plumbing/transport"

	"mesh/engine/lazy"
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
	beforeBrackets, _, _ := strings.Cut(remote, "[")
	if remote == "" || strings.HasPrefix(remote, "-") || strings.Contains(beforeBrackets, "::") {
		return "", errNoRemote
	}
	if url := repo.URLOf(ctx, remote); url != "" {
		return RemoteURL(ctx, nil, repo.Root, url)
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

// URLOf is the address of the remote with a name, or "" if there is none. The repository may be nil.
func (r *Repo) URLOf(ctx context.Context, name string) string {
	if r == nil || strings.ContainsAny(name, `/\:`) {
		return ""
	}
	url, _ := r.Config(ctx, "remote."+name+".url")
	return url
}

// WithoutLogin takes the user's name and password out of an HTTP address, where either may be a token. It leaves any other as it is.
func WithoutLogin(address string) string {
	scheme, rest, _ := strings.Cut(address, "://")
	if !strings.EqualFold(scheme, "http") && !strings.EqualFold(scheme, "https") {
		return address
	}
	authority, _, _ := strings.Cut(rest, "/")
	return scheme + "://" + rest[strings.LastIndex(authority, "@")+1:]
}

// SuggestedURL is RemoteURL for what a stranger wrote in the work tree at root. It takes only
// addresses that read as what they are, and through which git runs no program of the stranger's choosing.
func SuggestedURL(ctx context.Context, repo *Repo, root, remote string) (string, error) {
	const longest = 300
	isOdd := func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsPrint(r) }
	if len(remote) > longest || strings.ContainsFunc(remote, isOdd) {
		return "", errNoRemote
	}
	address, err := RemoteURL(ctx, repo, root, remote)
	if err != nil || repo.URLOf(ctx, remote) != "" { // the person's own settings say where a name leads
		return address, err
	}
	endpoint, err := transport.NewEndpoint(address)
	if err != nil {
		return "", errNoRemote
	}
	if endpoint.Protocol == "file" {
		return folderOutside(root, address)
	}
	isUsual := slices.Contains([]string{"https", "http", "ssh", "git"}, endpoint.Protocol)
	if !isUsual || !plainLogin().MatchString(endpoint.User+"@"+endpoint.Host) || strings.Contains(address, " ") {
		return "", errNoRemote
	}
	return address, nil
}

var plainLogin = lazy.Regexp(`^(\w[\w.-]*)?@[\w\[][\w.:\]-]*$`)

// folderOutside resolves a path, and refuses one in the work tree: a push would run the hooks of a repository that was committed there.
func folderOutside(root, path string) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil || !filepath.IsAbs(path) {
		return "", errors.New("there is no such remote or folder here")
	}
	if relative, err := filepath.Rel(root, resolved); err == nil && filepath.IsLocal(relative) {
		return "", errors.New("it is a folder in the work tree")
	}
	return resolved, nil
}

// hasCredential reports a password, or an HTTP user name so long that it must be a token.
func hasCredential(endpoint *transport.Endpoint) bool {
	const longestUserName = 32
	return endpoint.Password != "" || strings.HasPrefix(endpoint.Protocol, "http") && len(endpoint.User) > longestUserName
}
