package scratch

import (
	"fmt"
	"strings"
	"time"
)

// Import adds commits to a branch that exists, all at once and without hooks. Each writes
// some files, which are the same ones every thousand commits. The work tree is left as it was.
func (w World) Import(branch string, commits, filesEach int) error {
	var stream strings.Builder
	now := time.Now()
	ref := "refs/heads/" + branch
	fmt.Fprintf(&stream, "reset %s\nfrom %s^0\n", ref, ref)
	for i := 1; i <= commits; i++ {
		fmt.Fprintf(&stream, "commit %s\n", ref)
		fmt.Fprintf(&stream, "committer other <other@example.com> %d +0000\n", now.Unix())
		fmt.Fprintf(&stream, "data <<END\nChange %d\nEND\n", i)
		for file := range filesEach {
			folder := (i + file) % 100
			number := i%1000*filesEach + file
			fmt.Fprintf(&stream, "M 644 inline imported/%d/file%d.txt\n", folder, number)
			fmt.Fprintf(&stream, "data <<END\n%d %d\nEND\n", now.UnixNano(), i)
		}
	}
	_, err := w.Feed(stream.String(), "git", "fast-import", "--quiet")
	return err
}
