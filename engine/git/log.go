package git

import (
	"bufio"
	"context"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Range is the commits that Include reaches and Exclude does not. Unknown hashes are ignored.
type Range struct {
	Include, Exclude []string
	Since            time.Time // zero for all
	Newest           int       // zero for all
	Exactly          bool      // only the commits in Include, not their ancestors
}

func (r Range) arguments() (stdin io.Reader, args []string) {
	args = []string{"--ignore-missing"}
	if !r.Since.IsZero() {
		args = append(args, "--max-age="+strconv.FormatInt(r.Since.Unix(), 10))
	}
	if r.Newest > 0 {
		args = append(args, "--max-count="+strconv.Itoa(r.Newest))
	}
	if r.Exactly {
		args = append(args, "--no-walk")
	}
	list := strings.Join(r.Include, "\n") + "\n"
	if len(r.Exclude) > 0 {
		list += "^" + strings.Join(r.Exclude, "\n^") + "\n"
	}
	return strings.NewReader(list), append(args, "--stdin")
}

// Hashes lists the commits in a range.
func (r *Repo) Hashes(ctx context.Context, commits Range) ([]string, error) {
	out, err := r.revList(ctx, commits)
	return strings.Fields(out), err
}

func (r *Repo) revList(ctx context.Context, commits Range, options ...string) (string, error) {
	if len(commits.Include) == 0 {
		return "", nil
	}
	var out strings.Builder
	stdin, args := commits.arguments()
	err := r.run(ctx, stdin, &out, slices.Concat([]string{"rev-list"}, options, args)...)
	return out.String(), err
}

const (
	maxField = 64 << 10 // bytes kept of a message or a path
	maxFiles = 2000     // listed for one commit

	// logFormat has the fields that parseCommit reads.
	logFormat = "%H%x00%P%x00%aN%x00%ae%x00%ce%x00%at%x00%ct%x00%B"
)

// Log reads the commits in a range, parents first.
func (r *Repo) Log(ctx context.Context, commits Range) ([]Commit, error) {
	log, err := r.log(ctx, commits, "--name-status", "--no-renames", "--root")
	if err != nil && ctx.Err() == nil {
		return r.log(ctx, commits) // a partial clone may lack the trees, and nothing is ever fetched
	}
	return log, err
}

// Messages is Log without the files.
func (r *Repo) Messages(ctx context.Context, commits Range) ([]Commit, error) {
	return r.log(ctx, commits)
}

func (r *Repo) log(ctx context.Context, commits Range, options ...string) ([]Commit, error) {
	if len(commits.Include) == 0 {
		return nil, nil
	}
	stdin, args := commits.arguments()
	return r.stream(ctx, stdin, slices.Concat([]string{"--reverse", "--date-order"}, options, args))
}

func (r *Repo) stream(ctx context.Context, stdin io.Reader, args []string) ([]Commit, error) {
	args = append([]string{"log", "-z", "--no-show-signature", "--encoding=UTF-8", "--format=" + logFormat}, args...)
	reader := r.pipe(ctx, stdin, args...)
	defer reader.Close()
	return parseLog(&fields{reader: bufio.NewReaderSize(reader, maxField)})
}

// parseLog returns the commits that came before an error too.
func parseLog(in *fields) ([]Commit, error) {
	var commits []Commit
	for field := in.next(); in.err == nil; field = in.next() {
		field = strings.TrimLeft(field, "\n")
		switch {
		case IsHash(field):
			commits = append(commits, parseCommit(field, in))
		case field != "" && len(commits) > 0:
			commits[len(commits)-1].addFile(parseFileChange(field[0], in))
		}
	}
	if errors.Is(in.err, io.EOF) {
		return commits, nil
	}
	return commits, in.err
}

func parseCommit(sha string, in *fields) Commit {
	c := Commit{SHA: sha}
	c.Parents = strings.Fields(in.next())
	c.Author = in.next()
	c.AuthorEmail = in.next()
	c.CommitterEmail = in.next()
	c.AuthorTime = in.next()
	seconds, _ := strconv.ParseInt(in.next(), 10, 64) // a commit with a mangled date is from 1970
	c.Time = time.Unix(seconds, 0)
	c.Message = in.next()
	return c
}

func parseFileChange(status byte, in *fields) FileChange {
	change := FileChange{Status: status}
	if status == 'R' || status == 'C' {
		change.From = in.next()
	}
	change.Path = in.next()
	return change
}

func (c *Commit) addFile(change FileChange) {
	c.FileCount++
	if c.FileCount <= maxFiles {
		c.Files = append(c.Files, change)
	}
}

// fields reads NUL-terminated fields, and keeps only the start of a huge one.
type fields struct {
	reader *bufio.Reader
	err    error
}

func (f *fields) next() string {
	data, err := f.reader.ReadSlice(0)
	field := strings.TrimSuffix(string(data), "\x00")
	for errors.Is(err, bufio.ErrBufferFull) {
		_, err = f.reader.ReadSlice(0)
	}
	f.err = err
	return field
}

// Parents lists the commits in a range, newest first, and maps each to its parents.
func (r *Repo) Parents(ctx context.Context, commits Range) (hashes []string, parents map[string][]string, err error) {
	out, err := r.revList(ctx, commits, "--parents")
	if err != nil {
		return nil, nil, err
	}
	parents = map[string][]string{}
	for line := range strings.Lines(out) {
		family := strings.Fields(line)
		hashes = append(hashes, family[0])
		parents[family[0]] = family[1:]
	}
	return hashes, parents, nil
}
