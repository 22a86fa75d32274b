package git

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"time"
)

const (
	hexDigits    = "0123456789abcdef"
	shortestHash = 7
	sha1Length   = 40
	sha256Length = 64
)

// Commit is what Mesh reads of a commit.
type Commit struct {
	SHA            string
	Parents        []string
	Author         string // as .mailmap has them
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
	sha := rest[:len(rest)-len(strings.TrimLeft(rest, hexDigits))]
	if len(sha) < shortestHash {
		return ""
	}
	return sha
}

// IsHash reports whether text is a whole commit id.
func IsHash(text string) bool {
	return (len(text) == sha1Length || len(text) == sha256Length) && strings.Trim(text, hexDigits) == ""
}
