package block

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
)

const (
	beginWord = "mesh:begin"
	endWord   = "mesh:end"
	bom       = "\ufeff"
)

// Syntax is how a kind of file writes comments, and where a new block goes.
type Syntax struct {
	open, close string
	pad         string // between the markers and the body
	fences      bool   // markers inside a code fence are only quoted
	place       func(data []byte) (offset int, gap string)
}

// Markdown puts a new block at the end, after a blank line.
func Markdown() Syntax {
	return Syntax{open: "<!--", close: "-->", pad: "\n", fences: true, place: atEnd}
}

func atEnd(data []byte) (offset int, gap string) {
	text := bytes.TrimPrefix(data, []byte(bom))
	if len(text) == 0 {
		return len(data), ""
	}
	ending := text[len(bytes.TrimRight(text, "\r\n")):]
	breaks := bytes.Count(ending, []byte("\n"))
	return len(data), strings.Repeat("\n", max(0, 2-breaks))
}

// Shell is Script for the shell.
func Shell() Syntax { return Script("#") }

// Script puts a new block right after the "#!" line, since a script may end in exec or exit.
func Script(comment string) Syntax { return Syntax{open: comment, place: afterShebang} }

func afterShebang(data []byte) (offset int, gap string) {
	if !bytes.HasPrefix(data, []byte("#!")) {
		return len(data) - len(bytes.TrimPrefix(data, []byte(bom))), ""
	}
	if i := bytes.IndexByte(data, '\n'); i >= 0 {
		return i + 1, ""
	}
	return len(data), "\n"
}

func (s Syntax) comment(text string) string {
	return strings.TrimSpace(s.open + " " + text + " " + s.close)
}

type marker struct {
	begins     bool
	line       int
	start, end int // without the spacing around it
}

// scan lists the markers, and says if the file is in no state to be edited.
func (s Syntax) scan(data []byte) (markers []marker, problem error) {
	if bytes.IndexByte(data, 0) >= 0 {
		return nil, errors.New("it is not UTF-8 text")
	}
	const maxIndent = 3 // in Markdown, a line that is indented further is code
	var number, conflictLine int
	var fence string
	text := strings.TrimPrefix(string(data), bom)
	offset := len(data) - len(text)

	for line := range strings.Lines(text) {
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		content := strings.TrimRight(line[indent:], " \t\r\n")
		start := offset + indent
		offset += len(line)
		number++
		if s.fences {
			fence = fenceAfter(fence, content)
			if fence != "" || indent > maxIndent {
				continue
			}
		}

		begins, isMarker, whole := s.parseMarker(content)
		switch {
		case isMarker:
			markers = append(markers, marker{begins: begins, line: number, start: start, end: start + len(content)})
			if !whole {
				problem = fmt.Errorf("the Mesh marker on line %d is cut short or shares its line", number)
			}
		case strings.HasPrefix(line, "<<<<<<< "):
			conflictLine = number
		case strings.HasPrefix(line, ">>>>>>> ") && conflictLine > 0:
			problem = fmt.Errorf("it has a merge conflict on line %d", conflictLine)
		}
	}
	return markers, problem
}

// parseMarker says whether a line starts with a marker, and whether it is that marker and no more.
func (s Syntax) parseMarker(line string) (begins, isMarker, whole bool) {
	rest, isComment := strings.CutPrefix(line, s.open)
	rest = strings.TrimSpace(rest)
	begins = strings.HasPrefix(rest, beginWord)
	if !isComment || !begins && !strings.HasPrefix(rest, endWord) {
		return false, false, false
	}
	inner, closed := strings.CutSuffix(rest, s.close)
	if begins {
		return true, true, closed && (s.close == "" || !strings.Contains(inner, s.close))
	}
	return false, true, closed && strings.TrimSpace(inner) == endWord
}

// fenceAfter is the code fence that is open after a line, given the one open before it.
func fenceAfter(open, line string) string {
	if open != "" {
		if strings.HasPrefix(line, open) && strings.Trim(line, open[:1]) == "" {
			return ""
		}
		return open
	}
	line = strings.TrimLeft(line, "-*+0123456789.) ") // a fence may start a list item
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return ""
	}
	info := strings.TrimLeft(line, line[:1])
	if line[0] == '`' && strings.Contains(info, "`") { // inline code
		return ""
	}
	return line[:len(line)-len(info)]
}
