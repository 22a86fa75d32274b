package git

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"mesh/engine/lazy"
)

// Mirror pairs a prefix of the remote's refs with the one that they have here.
type Mirror struct{ From, To string }

// Fetch makes the refs here what the remote's are.
func (a *Archive) Fetch(ctx context.Context, remote string, mirrors ...Mirror) error {
	settings, err := a.protocolFor(ctx, remote)
	if err != nil {
		return err
	}
	args := []string{"fetch", "--quiet", "--prune", "--no-tags", "--no-write-fetch-head", "--", remote}
	for _, m := range mirrors {
		args = append(args, "+"+m.From+"*:"+m.To+"*")
	}
	_, err = a.run(ctx, settings, args...)
	return err
}

// protocolFor picks the cheaper way to learn that nothing is new. Over HTTP, protocol 0 takes one request where 2 takes two,
// but lists every ref that the remote has. So it is for remotes with a short list, which is measured once in a while.
func (a *Archive) protocolFor(ctx context.Context, remote string) (settings []string, err error) {
	const (
		shortList  = 32 << 10 // bytes, which is about 500 refs
		trustedFor = 30 * 24 * time.Hour
	)
	if !strings.HasPrefix(remote, "http://") && !strings.HasPrefix(remote, "https://") {
		return nil, nil
	}
	oneRequest := []string{"-c", "protocol.version=0"}
	note := filepath.Join(a.dir, "ref-list-bytes")
	if info, err := os.Stat(note); err != nil || time.Since(info.ModTime()) > trustedFor {
		list, err := a.run(ctx, oneRequest, "ls-remote", "--", remote)
		if err != nil {
			return nil, err
		}
		if err := os.WriteFile(note, []byte(strconv.Itoa(len(list))), 0o600); err != nil {
			return nil, err
		}
	}

	measured, err := os.ReadFile(note)
	if err != nil {
		return nil, err
	}
	if size, err := strconv.Atoi(string(measured)); err == nil && size <= shortList {
		return oneRequest, nil
	}
	return nil, nil
}

// RefUpdate is a change to a remote's ref.
type RefUpdate struct {
	Ref, Commit string
	Over        string // the commit that the ref must be at, which Commit need not descend from; empty for a new ref
}

// Push makes all the updates or none.
func (a *Archive) Push(ctx context.Context, remote string, updates []RefUpdate) error {
	options := []string{"push", "--quiet", "--no-verify", "--no-signed"}
	specs := []string{"--", remote}
	if len(updates) > 1 {
		options = append(options, "--atomic")
	}
	for _, u := range updates {
		specs = append(specs, u.Commit+":"+u.Ref)
		if u.Over != "" {
			options = append(options, "--force-with-lease="+u.Ref+":"+u.Over)
		}
	}
	return a.git(ctx, append(options, specs...)...)
}

// Prune deletes whatever the refs under some prefixes do not reach.
func (a *Archive) Prune(ctx context.Context, prefixes ...string) error {
	refs, err := a.Refs()
	if err != nil {
		return err
	}
	for name := range refs {
		if slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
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
	options := []string{
		"--git-dir", a.dir,
		"-c", "core.hooksPath=" + os.DevNull,
		"-c", "gc.autoDetach=false",
		"-c", "maintenance.autoDetach=false",
		"-c", "pack.indexVersion=2",
	}
	cmd := exec.CommandContext(ctx, "git", slices.Concat(options, settings, args)...)
	cmd.Env = environment(a.env...)
	cmd.WaitDelay = time.Second

	out, err := cmd.CombinedOutput()
	if err != nil {
		said := strings.Join(strings.Fields(string(out)), " ")
		return nil, fmt.Errorf("git %s failed: %.300s (%w)", args[0], httpLogin().ReplaceAllString(said, "$1"), err)
	}
	return out, nil
}

// httpLogin matches the login in an address. Git's messages leave out a password, but not a user's name, which may be a token.
var httpLogin = lazy.Regexp(`(?i)(https?://)[^/\s]*@`)
