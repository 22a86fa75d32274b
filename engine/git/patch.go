package git

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// maxAddition is how much is read of one run of lines.
const maxAddition = 4 * MaxContent

// patch runs one of git's diff commands, gives visit the lines that it adds, and lists the files that it changes.
func (r *Repo) patch(ctx context.Context, stdin io.Reader, visit func(Addition), command string, args ...string) ([]FileChange, error) {
	args = append([]string{command, "--patch", "--unified=0", "--find-renames", "-l200", "--ignore-submodules=dirty"}, args...)
	reader := r.pipe(ctx, stdin, args...)
	defer reader.Close()

	in := bufio.NewReaderSize(reader, maxField)
	p := patchReader{visit: visit}
	startsLine := true
	for {
		piece, err := in.ReadSlice('\n')
		if startsLine {
			p.startLine(piece)
		} else {
			p.continueLine(piece)
		}
		switch {
		case err == nil:
			startsLine = true
		case errors.Is(err, bufio.ErrBufferFull):
			startsLine = false
		case errors.Is(err, io.EOF):
			return p.files, nil
		default:
			return nil, err
		}
	}
}

// patchReader parses a patch. A line longer than the buffer comes in pieces.
type patchReader struct {
	files  []FileChange
	run    Addition // the added lines that visit has yet to get
	inHunk bool
	adding bool // the current line is an added one
	visit  func(Addition)
}

func (p *patchReader) startLine(piece []byte) {
	p.adding = p.inHunk && bytes.HasPrefix(piece, []byte("+"))
	if p.adding {
		p.continueLine(piece[1:])
		return
	}
	p.endRun()
	p.header(strings.TrimSuffix(string(piece), "\n"))
}

func (p *patchReader) continueLine(piece []byte) {
	if p.adding && len(p.run.Text) < maxAddition {
		p.run.Text = append(p.run.Text, piece...)
	}
}

func (p *patchReader) endRun() {
	if len(p.run.Text) == 0 {
		return
	}
	p.run.Path = p.files[len(p.files)-1].Path
	p.visit(p.run)
	p.run.Text = p.run.Text[:0]
}

// header reads any line but an added one.
func (p *patchReader) header(line string) {
	names, startsFile := strings.CutPrefix(line, "diff --git ")
	switch {
	case startsFile:
		// The two names are the same, except in a rename, which gives them again.
		path := strings.TrimPrefix(unquoted(names[:len(names)/2]), "a/")
		p.files = append(p.files, FileChange{Path: path, Status: 'M'})
		p.inHunk = false
	case IsHash(line):
		p.run.Commit = line
	case len(p.files) > 0:
		p.describe(&p.files[len(p.files)-1], line)
	}
}

func (p *patchReader) describe(file *FileChange, line string) {
	switch {
	case strings.HasPrefix(line, "@@ "):
		_, added, _ := strings.Cut(line, "+")
		_, err := fmt.Sscanf(added, "%d", &p.run.Line)
		p.inHunk = err == nil
	case strings.HasPrefix(line, "new file mode "):
		file.Status = 'A'
	case strings.HasPrefix(line, "deleted file mode "):
		file.Status = 'D'
	case strings.HasPrefix(line, "rename from "):
		file.Status = 'R'
		file.From = unquoted(strings.TrimPrefix(line, "rename from "))
	case strings.HasPrefix(line, "rename to "):
		file.Path = unquoted(strings.TrimPrefix(line, "rename to "))
	}
}

// unquoted undoes git's quoting of unusual names, which is C's.
func unquoted(name string) string {
	if plain, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		return plain
	}
	return name
}
