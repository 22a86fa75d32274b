// Package transcript finds the conversations that agent CLIs keep, and streams what the person and the
// assistant said in them. Tool calls, their output, thoughts and whatever hooks injected are passed over.
package transcript

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

// The hosts whose transcripts are known, by their ids.
const (
	Claude   = "claude-code"
	Codex    = "codex"
	Gemini   = "gemini-cli"
	OpenCode = "opencode"
	Copilot  = "copilot"
)

// Speaker is who said something.
type Speaker int

const (
	Person Speaker = iota
	Assistant
)

func speakerOf(isPerson bool) Speaker {
	if isPerson {
		return Person
	}
	return Assistant
}

// Source is where something was said.
type Source struct {
	Host    string // empty for plain text
	Session string
	File    string
	Line    int // for OpenCode, the number of the message
}

func (s Source) String() string {
	place := fmt.Sprintf("%s:%d", s.File, s.Line)
	if s.Host == OpenCode {
		place = fmt.Sprintf("message %d", s.Line)
	}
	if s.Session != "" {
		return fmt.Sprintf("%s session %.64s, %s", s.Host, s.Session, place)
	}
	return strings.TrimSpace(s.Host + " " + place)
}

// Message is one turn of a conversation. Plain text comes a line at a time, as the person's.
type Message struct {
	Speaker Speaker
	Text    string
	Source  Source
}

// Transcript is a file, or one session in OpenCode's database.
type Transcript struct {
	Path    string
	Session string // only in the database
}

// Read visits the messages after a bookmark, which may be empty, and returns the next one. Only a transcript
// that grows at its end has bookmarks. When ctx ends, Read stops with the bookmark of what it has visited.
func (t Transcript) Read(ctx context.Context, bookmark string, visit func(Message)) (next string, err error) {
	if t.Session != "" {
		return t.readSession(ctx, bookmark, visit)
	}
	file, err := os.Open(t.Path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	if from := parsePosition(bookmark); from.isIn(file) {
		return resumeRows(ctx, file, from, visit)
	}
	return Stream(ctx, file, t.Path, visit)
}

// headSize is how much of its start is read to tell what a text is.
const headSize = 64 << 10

// Stream visits the messages of a transcript or a plain text, which it tells apart by their content.
func Stream(ctx context.Context, r io.Reader, name string, visit func(Message)) (bookmark string, err error) {
	text := bufio.NewReaderSize(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), headSize)
	head, err := text.Peek(headSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return "", err
	}

	hasOnlyReturns := bytes.Contains(head, []byte("\r")) && !bytes.Contains(head, []byte("\n"))
	switch {
	case hasOnlyReturns:
		return Stream(ctx, transform.NewReader(text, runes.Map(asNewline)), name, visit)
	case isExport(head):
		return "", readExport(ctx, text, name, visit)
	case isJSONLines(head):
		return readRows(ctx, text, header{Source: Source{File: name}}, position{}, visit)
	case !isPlainText(head):
		return "", errUnknown(name)
	}
	_, err = eachLine(ctx, text, position{}, func(line []byte, number int) {
		visit(Message{Text: string(line), Source: Source{File: name, Line: number}})
	})
	return "", err
}

// isJSONLines also looks at the second row, since the first may be cut off.
func isJSONLines(head []byte) bool {
	first, rest, _ := bytes.Cut(bytes.TrimSpace(head), []byte("\n"))
	return bytes.HasPrefix(first, []byte(`{"`)) || bytes.HasPrefix(rest, []byte(`{"`))
}

// isPlainText rules out binary data, and JSON in any other layout.
func isPlainText(head []byte) bool {
	first, rest, _ := bytes.Cut(bytes.TrimSpace(head), []byte("\n"))
	isBinary := bytes.Contains(head, []byte{0})
	isJSONList := bytes.HasPrefix(first, []byte(`[{"`))
	isIndentedJSON := len(rest) > 0 && len(bytes.Trim(first, "{[\r")) == 0
	return !isBinary && !isJSONList && !isIndentedJSON
}

func asNewline(r rune) rune {
	if r == '\r' {
		return '\n'
	}
	return r
}

// ErrUnknown is for a file in a format that is not read.
var ErrUnknown = errors.New("neither text nor a transcript of Claude Code, Codex, Gemini CLI, OpenCode or Copilot CLI: give one of those")

func errUnknown(name string) error { return fmt.Errorf("%s is %w", name, ErrUnknown) }

// tailSize is how far from its end a transcript is searched for the last answer.
const tailSize = 512 << 10

// LastAnswer returns the assistant's last words, or "" if the transcript cannot be read or does not end with any.
func LastAnswer(path string) (answer string) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()

	tail := io.NewSectionReader(file, max(0, info.Size()-tailSize), tailSize)
	_, _ = readRows(context.Background(), tail, header{}, position{}, func(m Message) {
		if m.Speaker == Person {
			answer = ""
		} else {
			answer = cmp.Or(strings.TrimSpace(m.Text), answer)
		}
	})
	return answer
}
