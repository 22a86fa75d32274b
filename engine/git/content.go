package git

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// MaxContent is the size past which a file is not read.
const MaxContent = 2 << 20

// Contents reads files named as "commit:path", and gives each to visit by its place in names.
// One that is absent or not in this clone is passed over. For a folder or a huge file, content is nil.
func (r *Repo) Contents(ctx context.Context, names []string, visit func(i int, content []byte)) error {
	for from := 0; from < len(names); {
		read, err := r.batch(ctx, names[from:], func(i int, content []byte) { visit(from+i, content) })
		if err = r.unlessPartial(ctx, err); err != nil {
			return err
		}
		from += read + 1 // an older git stops at an object that it may not fetch
	}
	return nil
}

func (r *Repo) batch(ctx context.Context, names []string, visit func(i int, content []byte)) (read int, err error) {
	reader := r.pipe(ctx, asLines(names), "cat-file", "--batch=%(objecttype) %(objectsize)")
	defer reader.Close()
	in := bufio.NewReader(reader)
	for i := range names {
		header, err := in.ReadString('\n')
		if err != nil {
			return i, fmt.Errorf("cannot read %s: %w", names[i], err)
		}
		kind, length, _ := strings.Cut(strings.TrimSpace(header), " ")
		size, notANumber := strconv.Atoi(length)
		switch {
		case notANumber != nil: // "... missing"
		case kind != "blob" || size > MaxContent:
			_, err = in.Discard(size + 1)
			visit(i, nil)
		default:
			content := make([]byte, size+1)
			if _, err = io.ReadFull(in, content); err == nil {
				visit(i, content[:size])
			}
		}
		if err != nil {
			return i, err
		}
	}
	return len(names), nil
}

// Files lists the tracked files.
func (r *Repo) Files(ctx context.Context) ([]string, error) {
	out, err := r.output(ctx, "ls-files", "-z")
	return strings.FieldsFunc(out, isNUL), err
}

func isNUL(r rune) bool { return r == 0 }

// ChangedBetween lists the paths that any commit changes on the way from one commit to another.
func (r *Repo) ChangedBetween(ctx context.Context, from, to string) ([]string, error) {
	out, err := r.output(ctx, "log", "-z", "--format=", "--name-only", "--no-renames", "--root", "--diff-merges=first-parent",
		"--no-show-signature", from+"..."+to, "--")
	return strings.FieldsFunc(out, isNUL), err
}

// History reads the commits of a range that change a file or folder, newest first. With follow, it goes on back through renames.
func (r *Repo) History(ctx context.Context, commits Range, path string, follow bool) ([]Commit, error) {
	stdin, args := commits.arguments()
	renames := "--no-renames"
	if follow {
		renames = "--follow"
	}
	log, err := r.stream(ctx, stdin, slices.Concat([]string{"--name-status", "--root", renames}, args, []string{"--", path}))
	if err != nil && follow && ctx.Err() == nil {
		return r.History(ctx, commits, path, false) // to find renames takes content that a partial clone may lack
	}
	return log, r.unlessPartial(ctx, err)
}

// unlessPartial forgives the error with which git stops at the edge of what a partial clone has.
func (r *Repo) unlessPartial(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	if promisors, _ := r.optional(ctx, "config", "--get-regexp", `^remote\..*\.promisor$`); promisors != "" {
		return nil
	}
	return err
}

// RenamedTo is the new name that a commit gives a file or folder, or "" if it does not rename it.
func (r *Repo) RenamedTo(ctx context.Context, sha, path string) (string, error) {
	log, err := r.log(ctx, Range{Include: []string{sha}, Exactly: true}, "--name-status", "--find-renames", "--diff-filter=R", "--diff-merges=first-parent")
	for _, commit := range log {
		for _, file := range commit.Files {
			if within, moved := strings.CutPrefix(file.From+"/", path+"/"); moved && strings.HasSuffix(file.Path+"/", "/"+within) {
				return strings.TrimSuffix(file.Path+"/", "/"+within), err
			}
		}
	}
	return "", err
}
