package git

import (
	"bufio"
	"context"
	"errors"
	"io"
	"strings"
)

// Grep gives visit each line of text that has one of some words. It searches a commit,
// or for WorkTree the files on disk that are not ignored.
func (r *Repo) Grep(ctx context.Context, commit string, words []string, visit func(path, line string)) error {
	if len(words) == 0 {
		return nil
	}
	args := []string{
		"grep", "-z", "-I", "--fixed-strings", "--word-regexp", "-f", "-",
		"--no-color", "--no-line-number", "--no-column", "--no-recurse-submodules",
	}
	if commit == WorkTree {
		args = append(args, "--untracked")
	} else {
		args = append(args, commit)
	}
	reader := r.pipe(ctx, asLines(words), append(args, "--")...)
	defer reader.Close()

	in := bufio.NewReader(reader)
	for {
		path, err := in.ReadString(0)
		if errors.Is(err, io.EOF) || foundNone(err) {
			return nil
		}
		if err != nil {
			return r.unlessPartial(ctx, err)
		}
		line, err := in.ReadString('\n')
		if err != nil {
			return err
		}
		if commit != WorkTree {
			path = strings.TrimPrefix(path, commit+":")
		}
		visit(strings.TrimSuffix(path, "\x00"), line)
	}
}

// FilesAt lists the files of a commit.
func (r *Repo) FilesAt(ctx context.Context, commit string) ([]string, error) {
	out, err := r.output(ctx, "ls-tree", "-r", "-z", "--name-only", commit)
	return strings.FieldsFunc(out, isNUL), r.unlessPartial(ctx, err)
}
