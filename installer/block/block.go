// Package block keeps one marked block in a file that belongs to someone else.
// No edit changes a byte outside the block.
package block

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Block is the text between a "mesh:begin" and a "mesh:end" comment.
type Block struct {
	Syntax  Syntax
	Version int    // the block's own; raise it whenever Body changes
	Remark  string // follows the version in the first marker
	Body    string // whole lines
	// Earlier, if set, has the Fingerprint of each older version. One that matches none of them is then Edited.
	Earlier []string
}

// State is how a file's block compares with the wanted one.
type State int

// The states. Only Absent, Edited and Outdated are ever mended.
const (
	Absent State = iota
	Intact
	Edited
	Outdated
	Newer
	Malformed
)

// Found is what a file holds.
type Found struct {
	State   State
	Marked  bool  // there is at least one marker
	Problem error // why it is Newer or Malformed

	start, end int // from the start of the first marker to the end of the last
}

func (b Block) String() string {
	begin := b.Syntax.comment(strings.TrimSpace(fmt.Sprintf("%s v=%d %s", beginWord, b.Version, b.Remark)))
	return begin + "\n" + b.Syntax.pad + b.Body + b.Syntax.pad + b.Syntax.comment(endWord)
}

// Find examines a file. Spacing does not count as an edit, so formatters may rewrap the block.
func (b Block) Find(data []byte) Found {
	markers, problem := b.Syntax.scan(data)
	if problem != nil {
		return Found{State: Malformed, Marked: len(markers) > 0, Problem: problem}
	}
	if len(markers) == 0 {
		return Found{State: Absent}
	}
	if problem := checkPair(markers); problem != nil {
		return Found{State: Malformed, Marked: true, Problem: problem}
	}
	start, end := markers[0].start, markers[1].end
	state, problem := b.compare(string(data[start:end]))
	return Found{State: state, Marked: true, Problem: problem, start: start, end: end}
}

// checkPair requires one beginning, and then one end.
func checkPair(markers []marker) error {
	switch {
	case len(markers) > 2:
		return fmt.Errorf("line %d has one Mesh marker too many", markers[2].line)
	case len(markers) == 1 || markers[0].begins == markers[1].begins:
		return fmt.Errorf("the Mesh marker on line %d has no partner", markers[0].line)
	case !markers[0].begins:
		return fmt.Errorf("the Mesh markers on lines %d and %d are out of order", markers[0].line, markers[1].line)
	}
	return nil
}

// compare tells the state of a file's block from its text, markers included.
func (b Block) compare(text string) (State, error) {
	if slices.Equal(strings.Fields(text), strings.Fields(b.String())) {
		return Intact, nil
	}
	version, hasVersion := versionOf(text)
	switch {
	case hasVersion && version > b.Version:
		return Newer, fmt.Errorf("its Mesh block is version %d, and this mesh knows %d", version, b.Version)
	case b.Earlier != nil && !slices.Contains(b.Earlier, Fingerprint(text)):
		return Edited, nil
	case hasVersion && version < b.Version:
		return Outdated, nil
	}
	return Edited, nil
}

// Fingerprint stands for the words of a block, markers included.
func Fingerprint(text string) string {
	sum := sha256.Sum256([]byte(strings.Join(strings.Fields(text), " ")))
	return hex.EncodeToString(sum[:8])
}

func versionOf(text string) (version int, ok bool) {
	_, rest, _ := strings.Cut(text, beginWord+" v=")
	digits := strings.TrimSuffix(rest, strings.TrimLeft(rest, "0123456789"))
	version, err := strconv.Atoi(digits)
	return version, err == nil
}

// Put returns data with the block intact. It refuses a file that is Newer or Malformed.
func (b Block) Put(data []byte) ([]byte, error) {
	found := b.Find(data)
	if found.State == Intact || found.Problem != nil {
		return data, found.Problem
	}
	eol := lineEnding(data)
	inFile := func(text string) []byte { return []byte(strings.ReplaceAll(text, "\n", eol)) }
	if found.State != Absent {
		return b.checked(slices.Concat(data[:found.start], inFile(b.String()), data[found.end:]))
	}
	// Some tools strip comments. The text that they leave gets its markers back, rather than a second copy.
	if before, after, ok := bytes.Cut(data, inFile(b.Body)); ok {
		if out, err := b.checked(slices.Concat(before, inFile(b.String()+"\n"), after)); err == nil {
			return out, nil
		}
	}
	at, gap := b.Syntax.place(data)
	return b.checked(slices.Concat(data[:at], inFile(gap+b.String()+"\n"), data[at:]))
}

// Remove returns data without the block, whatever it says now, and without the gap that Put left before it.
func (b Block) Remove(data []byte) ([]byte, error) {
	found := b.Find(data)
	if !found.Marked {
		return data, nil
	}
	if found.State == Malformed {
		return data, found.Problem
	}

	eol := []byte(lineEnding(data))
	before := data[:found.start]
	after := bytes.TrimPrefix(data[found.end:], eol)
	hasGapBefore := b.Syntax.pad != "" && bytes.HasSuffix(before, slices.Concat(eol, eol))
	textFollows := len(after) > 0 && !bytes.HasPrefix(after, eol) // and then needs that gap
	if hasGapBefore && !textFollows {
		before = bytes.TrimSuffix(before, eol)
	}
	return slices.Concat(before, after), nil
}

// checked returns data only if a reader would find the block in it.
func (b Block) checked(data []byte) ([]byte, error) {
	if b.Find(data).State != Intact {
		return nil, errors.New("a code fence is left open, and would swallow the Mesh block")
	}
	return data, nil
}

// lineEnding is that of the first line.
func lineEnding(data []byte) string {
	if line, _, ok := bytes.Cut(data, []byte("\n")); ok && bytes.HasSuffix(line, []byte("\r")) {
		return "\r\n"
	}
	return "\n"
}
