package git

import (
	"bufio"
	"context"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
)

// Grep gives visit each line of text that has one of some words. It searches a commit,
// or for WorkTree the files on disk that are not ignored.
func (r *Repo) Grep(ctx context.Context, commit string, words []string, visit func(path, line string)) error {
	return r.GrepIn(ctx, commit, nil, words, visit)
}

// GrepIn is Grep in some files, or with none in all.
func (r *Repo) GrepIn(ctx context.Context, commit string, files, words []string, visit func(path, line string)) error {
	if len(words) == 0 {
		return nil
	}
	// Git tries fixed strings one by one, so for many words one Perl pattern is far quicker.
	const few = 3
	if len(words) > few {
		hasVisited := false
		err := r.grep(ctx, commit, files, patternsFor(words), []string{"--perl-regexp"}, func(path, line string) {
			hasVisited = true
			visit(path, line)
		})
		if err == nil || hasVisited { // otherwise this git may lack such patterns
			return r.unlessPartial(ctx, err)
		}
	}
	return r.unlessPartial(ctx, r.grep(ctx, commit, files, words, []string{"--fixed-strings", "--word-regexp"}, visit))
}

// patternsFor gives Perl patterns that together match any of some whole words.
func patternsFor(words []string) (patterns []string) {
	const mostInOne = 400 // a compiled pattern has a limited size
	for chunk := range slices.Chunk(words, mostInOne) {
		quoted := make([]string, len(chunk))
		for i, word := range chunk {
			quoted[i] = regexp.QuoteMeta(word)
		}
		patterns = append(patterns, `(?<!\w)(?:`+strings.Join(quoted, "|")+`)(?!\w)`)
	}
	return patterns
}

func (r *Repo) grep(ctx context.Context, commit string, files, patterns, options []string, visit func(path, line string)) error {
	args := []string{"grep", "-z", "-I", "-f", "-", "--no-color", "--no-line-number", "--no-column", "--no-recurse-submodules"}
	args = append(args, options...)
	if commit == WorkTree {
		args = append(args, "--untracked")
	} else {
		args = append(args, commit)
	}
	reader := r.pipe(ctx, asLines(patterns), slices.Concat(args, []string{"--"}, files)...)
	defer reader.Close()

	in := bufio.NewReader(reader)
	for {
		path, err := in.ReadString(0)
		if errors.Is(err, io.EOF) || foundNone(err) {
			return nil
		}
		if err != nil {
			return err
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
