package git

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// MaxContent is the size past which a file is not read.
const MaxContent = 2 << 20

// Contents reads files named as "commit:path", and gives each to visit by its place in names.
// One that is absent or not in this clone is passed over. For a folder or a huge file, content is nil.
func (r *Repo) Contents(ctx context.Context, names []string, visit func(i int, content []byte)) error {
	for from := 0; from < len(names); {
		read, err := r.readObjects(ctx, names[from:], func(i int, content []byte) { visit(from+i, content) })
		if err := r.unlessPartial(ctx, err); err != nil {
			return err
		}
		from += read + 1 // an older git stops at an object that it may not fetch
	}
	return nil
}

// readObjects is one run of git for Contents. It returns how many of the names it got through.
func (r *Repo) readObjects(ctx context.Context, names []string, visit func(i int, content []byte)) (read int, err error) {
	reader := r.pipe(ctx, asLines(names), "cat-file", "--batch=%(objecttype) %(objectsize)")
	defer reader.Close()
	in := bufio.NewReader(reader)
	for i, name := range names {
		header, err := in.ReadString('\n')
		if err != nil {
			return i, fmt.Errorf("cannot read %s: %w", name, err)
		}
		kind, length, _ := strings.Cut(strings.TrimSpace(header), " ")
		size, err := strconv.Atoi(length)
		if err != nil {
			continue // the header is "NAME missing"
		}

		// A newline follows each object.
		if kind != "blob" || size > MaxContent {
			visit(i, nil)
			if _, err := in.Discard(size + 1); err != nil {
				return i, err
			}
			continue
		}
		content := make([]byte, size+1)
		if _, err := io.ReadFull(in, content); err != nil {
			return i, err
		}
		visit(i, content[:size])
	}
	return len(names), nil
}
