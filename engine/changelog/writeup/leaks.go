package writeup

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"mesh/engine/git"
	"mesh/engine/guard"
)

// Leak is where a change adds a secret. It never holds the value.
type Leak struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Kind   string `json:"kind"`
	Commit string `json:"commit,omitempty"` // set if it is only in the history
}

// Leaks finds the secrets that a diff adds, and then those that one of its commits added and another took out.
func Leaks(ctx context.Context, repo *git.Repo, d git.Diff, commits []string) (leaks []Leak, err error) {
	reported := map[Leak]bool{}
	knownValues := map[string]bool{}
	visit := func(added git.Addition) {
		scan(added, func(line int, secret guard.Secret) {
			leak := Leak{File: guard.Quoted(added.Path, maxProse), Line: line, Kind: secret.Kind, Commit: added.Commit}
			isInHistory := added.Commit != ""
			if reported[leak] || isInHistory && knownValues[secret.Value] {
				return
			}
			leaks = append(leaks, leak)
			reported[leak] = true
			knownValues[secret.Value] = true
		})
	}

	if err := repo.Added(ctx, d, visit); err != nil {
		return nil, err
	}
	if len(commits) > 1 {
		if err := repo.AddedBy(ctx, commits, visit); err != nil {
			return nil, err
		}
	}
	return leaks, nil
}

// scan finds the secrets in added text. The guard limits a text's size, so it gets windows,
// which overlap by more than a private key's length and end and start at lines where they can.
func scan(added git.Addition, found func(line int, secret guard.Secret)) {
	const (
		window  = guard.MaxText
		overlap = 3500
	)
	isBinary := bytes.IndexByte(added.Text, 0) >= 0
	if isBinary {
		return
	}
	rest := added.Text
	line := added.Line
	for len(rest) > window {
		text := rest[:window]
		if end := bytes.LastIndexByte(text, '\n'); end > window-overlap/4 {
			text = text[:end]
		}
		locate(text, line, found)

		step := window - overlap
		if start := bytes.LastIndexByte(rest[:step], '\n'); start > step-overlap {
			step = start + 1
		}
		line += bytes.Count(rest[:step], []byte("\n"))
		rest = rest[step:]
	}
	locate(rest, line, found)
}

// locate reports each secret in a window with its line.
func locate(window []byte, firstLine int, found func(line int, secret guard.Secret)) {
	text := strings.ToValidUTF8(string(window), "?")
	for _, secret := range secretsIn(text) {
		for _, offset := range linesWith(secret, text) {
			found(firstLine+offset, secret)
		}
	}
}

// linesWith lists the lines, from 0, that show a secret on their own, since a weak password may also be a plain word.
// Where none does, the secret spans several, and it gives the first.
func linesWith(secret guard.Secret, text string) (offsets []int) {
	start, _, _ := strings.Cut(secret.Value, "\n")
	lines := slices.Collect(strings.Lines(text))
	hasStart := func(line string) bool { return strings.Contains(line, start) }
	for i, line := range lines {
		if start == secret.Value && hasStart(line) && len(secretsIn(line)) > 0 {
			offsets = append(offsets, i)
		}
	}
	if len(offsets) == 0 {
		return []int{max(0, slices.IndexFunc(lines, hasStart))}
	}
	return offsets
}

func secretsIn(text string) []guard.Secret {
	_, secrets, _ := guard.Extract("diff", text) // it gives them even if their markers make the text too long
	return secrets
}
