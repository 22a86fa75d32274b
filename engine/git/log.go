package git

import (
	"bufio"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Commit is what Mesh reads of a commit.
type Commit struct {
	SHA            string
	Parents        []string
	AuthorEmail    string
	CommitterEmail string
	AuthorTime     string
	Time           time.Time // when it was committed
	Message        string    // a bounded part, in UTF-8 as far as git can convert it
	Files          []FileChange
	FileCount      int // Files stops short of this in a huge commit
}

// FileChange is one file in a commit.
type FileChange struct {
	Path   string
	From   string // the old path, in a rename
	Status byte   // as git's --name-status has it
}

// Subject is the first line of the message.
func (c Commit) Subject() string {
	subject, _, _ := strings.Cut(strings.TrimSpace(c.Message), "\n")
	return strings.TrimSpace(subject)
}

// Authorship is the same for a commit and its copies: rebases and cherry-picks keep its author, date and subject.
func (c Commit) Authorship() string {
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(c.AuthorEmail+" "+c.AuthorTime+" "+c.Subject())))
}

// Paths lists the files that the commit changes.
func (c Commit) Paths() []string {
	paths := make([]string, len(c.Files))
	for i, file := range c.Files {
		paths[i] = file.Path
	}
	return paths
}

// Reverts is the whole or short hash of the commit that this one undoes, by git's own wording, or "".
func (c Commit) Reverts() string {
	_, rest, _ := strings.Cut(c.Message, "This reverts commit ")
	if sha := rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789abcdef"))]; len(sha) >= 7 {
		return sha
	}
	return ""
}

// IsHash reports whether text is a whole commit id.
func IsHash(text string) bool {
	return (len(text) == 40 || len(text) == 64) && strings.Trim(text, "0123456789abcdef") == ""
}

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
	maxField = 64 << 10
	maxFiles = 2000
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
	args = append([]string{"log", "-z", "--no-show-signature", "--encoding=UTF-8", "--format=%H%x00%P%x00%ae%x00%ce%x00%at%x00%ct%x00%B"}, args...)
	reader := r.pipe(ctx, stdin, args...)
	defer reader.Close()
	return parseLog(&fields{reader: bufio.NewReaderSize(reader, maxField)})
}

func parseLog(in *fields) ([]Commit, error) {
	var commits []Commit
	for field := in.next(); in.err == nil; field = in.next() {
		if field = strings.TrimLeft(field, "\n"); IsHash(field) {
			c := Commit{SHA: field, Parents: strings.Fields(in.next()), AuthorEmail: in.next(), CommitterEmail: in.next(), AuthorTime: in.next()}
			seconds, _ := strconv.ParseInt(in.next(), 10, 64) // a commit with a mangled date is from 1970
			c.Time, c.Message = time.Unix(seconds, 0), in.next()
			commits = append(commits, c)
		} else if field != "" && len(commits) > 0 {
			c, change := &commits[len(commits)-1], FileChange{Status: field[0], Path: in.next()}
			if change.Status == 'R' || change.Status == 'C' {
				change.From, change.Path = change.Path, in.next()
			}
			if c.FileCount++; c.FileCount <= maxFiles {
				c.Files = append(c.Files, change)
			}
		}
	}
	if errors.Is(in.err, io.EOF) {
		return commits, nil
	}
	return commits, in.err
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
