package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing/transport"
)

var errNoRemote = errors.New("that is not a git remote: give a URL, a path or the name of a remote")

// RemoteURL turns what a person typed into an address: a remote of repo, which may be nil, a path from dir, or a URL.
func RemoteURL(ctx context.Context, repo *Repo, dir, remote string) (string, error) {
	if remote == "" || strings.HasPrefix(remote, "-") || strings.Contains(remote, "::") && !strings.Contains(remote, "[") {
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
	case endpoint.Password != "" || endpoint.User != "" && strings.HasPrefix(endpoint.Protocol, "http") && len(endpoint.User) > 32:
		return "", errors.New("the remote's address holds a credential, which Mesh will not store: give it without, and use a git credential helper")
	case endpoint.Protocol == "file" && !strings.HasPrefix(remote, "file:") && !filepath.IsAbs(remote):
		return filepath.Join(dir, remote), nil
	}
	return remote, nil
}

// UserName is git's user.name in repo, which may be nil, or "" when it has none.
func UserName(ctx context.Context, repo *Repo) string {
	name, _ := cmp.Or(repo, new(Repo)).Config(ctx, "user.name")
	return name
}

// Fetch mirrors the remote's refs under one prefix to another here.
func (a *Archive) Fetch(ctx context.Context, remote, from, to string) error {
	settings, err := a.protocolFor(ctx, remote)
	if err == nil {
		_, err = a.run(ctx, settings, "fetch", "--quiet", "--prune", "--no-tags", "--no-write-fetch-head", "--", remote, "+"+from+"*:"+to+"*")
	}
	return err
}

// protocolFor picks the cheaper way to learn that nothing is new. Over HTTP, protocol 0 takes one request where 2 takes two,
// but lists every ref that the remote has. So it is for remotes with a short list, which is measured once in a while.
func (a *Archive) protocolFor(ctx context.Context, remote string) (settings []string, err error) {
	const shortList, trustedFor = 32 << 10, 30 * 24 * time.Hour // about 500 refs
	if !strings.HasPrefix(remote, "http://") && !strings.HasPrefix(remote, "https://") {
		return nil, nil
	}
	oneRequest := []string{"-c", "protocol.version=0"}
	note := filepath.Join(a.dir, "ref-list-bytes")
	if info, err := os.Stat(note); err != nil || time.Since(info.ModTime()) > trustedFor {
		list, err := a.run(ctx, oneRequest, "ls-remote", "--", remote)
		if err == nil {
			err = os.WriteFile(note, []byte(strconv.Itoa(len(list))), 0o600)
		}
		if err != nil {
			return nil, err
		}
	}
	measured, err := os.ReadFile(note)
	if size, unreadable := strconv.Atoi(string(measured)); unreadable != nil || size > shortList {
		return nil, err
	}
	return oneRequest, nil
}

// RefUpdate is a change to a remote's ref.
type RefUpdate struct {
	Ref, Commit string
	Over        string // the commit that the ref must be at, which Commit need not descend from; empty for a new ref
}

// Push makes all the updates or none.
func (a *Archive) Push(ctx context.Context, remote string, updates []RefUpdate) error {
	options, specs := []string{"push", "--quiet", "--no-verify", "--no-signed"}, []string{"--", remote}
	if len(updates) > 1 {
		options = append(options, "--atomic")
	}
	for _, u := range updates {
		if specs = append(specs, u.Commit+":"+u.Ref); u.Over != "" {
			options = append(options, "--force-with-lease="+u.Ref+":"+u.Over)
		}
	}
	return a.git(ctx, append(options, specs...)...)
}

// Prune deletes whatever the refs under a prefix do not reach.
func (a *Archive) Prune(ctx context.Context, prefix string) error {
	refs, err := a.Refs()
	if err != nil {
		return err
	}
	for name := range refs {
		if strings.HasPrefix(name, prefix) {
			continue
		}
		if err := a.SetRef(name, ""); err != nil {
			return err
		}
	}
	return a.git(ctx, "gc", "--quiet", "--prune=now")
}

func (a *Archive) git(ctx context.Context, args ...string) error {
	_, err := a.run(ctx, nil, args...)
	return err
}

// run tries again while a ref is being changed under it, since the git of a sync that was killed goes on for a moment.
func (a *Archive) run(ctx context.Context, settings []string, args ...string) ([]byte, error) {
	for pause := 50 * time.Millisecond; ; pause *= 2 {
		out, err := a.runOnce(ctx, settings, args...)
		if err == nil || pause > time.Second || !strings.Contains(err.Error(), "cannot lock ref") {
			return out, err
		}
		time.Sleep(pause)
	}
}

// runOnce runs git with the user's own credentials, and none of their hooks.
func (a *Archive) runOnce(ctx context.Context, settings []string, args ...string) ([]byte, error) {
	defer a.reopen()
	ctx, cancel := context.WithTimeout(ctx, 5*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, "git", slices.Concat([]string{"--git-dir", a.dir, "-c", "core.hooksPath=" + os.DevNull,
		"-c", "gc.autoDetach=false", "-c", "maintenance.autoDetach=false", "-c", "pack.indexVersion=2"}, settings, args)...)
	cmd.Env, cmd.WaitDelay = append(slices.DeleteFunc(os.Environ(), redirectsGit), "LC_ALL=C"), time.Second
	out, err := cmd.CombinedOutput()
	if err != nil {
		return nil, fmt.Errorf("git %s failed: %.300s (%w)", args[0], strings.Join(strings.Fields(string(out)), " "), err)
	}
	return out, nil
}
