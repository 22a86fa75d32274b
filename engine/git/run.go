package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

const timeout = 2 * time.Minute

// run starts git in a user's repository. Its commands only ever read, and never reach the network.
func (r *Repo) run(ctx context.Context, stdin io.Reader, stdout io.Writer, args ...string) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var stderr bytes.Buffer
	options := []string{"--no-optional-locks", "--literal-pathspecs", "-c", "log.follow=false", "-C", r.Root}
	cmd := exec.CommandContext(ctx, "git", slices.Concat(options, r.location, args)...)
	cmd.Env = environment("GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=", "GIT_TERMINAL_PROMPT=0")
	cmd.Stdin = stdin
	cmd.Stdout = stdout
	cmd.Stderr = &stderr
	cmd.WaitDelay = time.Second

	err := cmd.Run()
	switch {
	case err == nil:
		return nil
	case errors.Is(err, exec.ErrNotFound):
		return errors.New("git is not on PATH, and Mesh reads repositories with it: install git, or add it to PATH")
	case ctx.Err() != nil:
		return fmt.Errorf("git %s: %w", args[0], ctx.Err())
	case strings.Contains(stderr.String(), "promisor remote"):
		return fmt.Errorf("this partial clone lacks what git %s needs, and Mesh never fetches: "+
			"run `git fetch --refetch --no-filter` (%w)", args[0], err)
	}
	reason, _, _ := strings.Cut(strings.TrimSpace(stderr.String()), "\n")
	return fmt.Errorf("git %s in %s: %s (%w)", args[0], r.Root, cmp.Or(reason, "failed"), err)
}

// environment is this process's, for a git that speaks English and goes by its arguments alone.
func environment(extra ...string) []string {
	return slices.Concat(slices.DeleteFunc(os.Environ(), redirectsGit), extra, []string{"LC_ALL=C"})
}

// redirectsGit picks the variables that git sets for a hook, and that would send Mesh's own git calls to the wrong place.
func redirectsGit(variable string) bool {
	name, _, _ := strings.Cut(variable, "=")
	switch name {
	case "GIT_DIR", "GIT_WORK_TREE", "GIT_IMPLICIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_NAMESPACE",
		"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_GRAFT_FILE", "GIT_SHALLOW_FILE", "GIT_REPLACE_REF_BASE",
		"GIT_CONFIG", "GIT_CONFIG_PARAMETERS", "GIT_CONFIG_COUNT", "GIT_GLOB_PATHSPECS", "GIT_ICASE_PATHSPECS", "GIT_EXTERNAL_DIFF":
		return true
	}
	return false
}

func (r *Repo) output(ctx context.Context, args ...string) (string, error) {
	var out strings.Builder
	err := r.run(ctx, nil, &out, args...)
	return strings.TrimRight(out.String(), "\r\n"), err
}

// optional is output for the commands that say "there is none" by exiting with 1.
func (r *Repo) optional(ctx context.Context, args ...string) (string, error) {
	out, err := r.output(ctx, args...)
	if foundNone(err) {
		return "", nil
	}
	return out, err
}

func foundNone(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == 1
}

// pipe gives git's output as it comes, and then its error. Closing it stops git.
func (r *Repo) pipe(ctx context.Context, stdin io.Reader, args ...string) io.ReadCloser {
	reader, writer := io.Pipe()
	go func() { writer.CloseWithError(r.run(ctx, stdin, writer, args...)) }()
	return reader
}

func asLines(items []string) io.Reader { return strings.NewReader(strings.Join(items, "\n") + "\n") }

// Version is what the git on PATH says it is.
func Version(ctx context.Context) (string, error) {
	out, err := new(Repo).output(ctx, "version")
	return strings.TrimPrefix(out, "git version "), err
}

func isNUL(r rune) bool { return r == 0 }

// unlessPartial forgives the error with which git stops at the edge of what a partial clone has.
func (r *Repo) unlessPartial(ctx context.Context, err error) error {
	if err == nil || r.IsPartial(ctx) {
		return nil
	}
	return err
}
