package git

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"
)

// A CI runner gives its credentials to the clone that it makes, or to its job's environment.
// An Archive is a repository of its own, so its git sees neither unless it borrows them.

type setting struct{ key, value string }

// BorrowAccess lets the archive reach a remote as git does in a clone, which may be nil. Nothing of it is stored.
func (a *Archive) BorrowAccess(ctx context.Context, clone *Repo, remote string) error {
	settings, err := clone.accessSettings(ctx, remote)
	if err != nil {
		return fmt.Errorf("reading the clone's credentials: %w", err)
	}
	settings = append(settings, environmentSettings()...)

	a.env = []string{"GIT_TERMINAL_PROMPT=0", "GIT_CONFIG_COUNT=" + strconv.Itoa(len(settings))}
	for i, s := range settings {
		a.env = append(a.env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", i, s.key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", i, s.value))
	}
	return nil
}

// accessSettings lists the clone's own settings that bear on reaching a remote.
func (r *Repo) accessSettings(ctx context.Context, remote string) (settings []setting, err error) {
	if r == nil {
		return nil, nil
	}
	const keys = `^(http\.|credential\.|url\.|core\.sshcommand$|remote\..*\.url$)`
	listed, err := r.optional(ctx, "config", "--local", "--includes", "--null", "--get-regexp", keys)
	if err != nil {
		return nil, err
	}
	for entry := range strings.SplitSeq(listed, "\x00") {
		key, value, hasValue := strings.Cut(entry, "\n")
		switch {
		case key == "":
		case !hasValue: // which is how git writes a flag
			settings = append(settings, setting{key, "true"})
		case !strings.HasPrefix(key, "remote."):
			settings = append(settings, setting{key, value})
		case value != remote && WithoutLogin(value) == remote:
			settings = append(settings, setting{"url." + value + ".insteadOf", remote})
		}
	}
	return settings, nil
}

// environmentSettings lists those that this process was given in git's variables.
func environmentSettings() (settings []setting) {
	count, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT")) // it is mostly unset
	for i := range count {
		key := os.Getenv("GIT_CONFIG_KEY_" + strconv.Itoa(i))
		if key == "" {
			break
		}
		settings = append(settings, setting{key, os.Getenv("GIT_CONFIG_VALUE_" + strconv.Itoa(i))})
	}
	return settings
}
