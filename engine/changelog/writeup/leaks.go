package writeup

import (
	"bytes"
	"cmp"
	"context"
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
	placed, known := map[Leak]bool{}, map[string]bool{}
	visit := func(added git.Addition) {
		scan(added, func(line int, secret guard.Secret) {
			leak := Leak{guard.Quoted(added.Path, maxProse), line, secret.Kind, added.Commit}
			if !placed[leak] && (added.Commit == "" || !known[secret.Value]) {
				leaks, placed[leak], known[secret.Value] = append(leaks, leak), true, true
			}
		})
	}
	if err = repo.Added(ctx, d, visit); err == nil && len(commits) > 1 {
		err = repo.AddedBy(ctx, commits, visit)
	}
	return leaks, err
}

// scan hands the guard windows that it will take. They overlap by more than a private key's length.
func scan(added git.Addition, found func(line int, secret guard.Secret)) {
	const window, overlap = guard.MaxText, 3500
	if bytes.IndexByte(added.Text, 0) >= 0 {
		return
	}
	for rest, line := added.Text, added.Line; ; {
		text := rest[:min(len(rest), window)]
		if end := bytes.LastIndexByte(text, '\n'); len(rest) > window && end > window-overlap/4 {
			text = text[:end]
		}
		locate(strings.ToValidUTF8(string(text), "?"), line, found)
		if len(rest) <= window {
			return
		}
		step := window - overlap
		if start := bytes.LastIndexByte(rest[:step], '\n'); start > step-overlap {
			step = start + 1
		}
		rest, line = rest[step:], line+bytes.Count(rest[:step], []byte("\n"))
	}
}

func locate(text string, firstLine int, found func(line int, secret guard.Secret)) {
	secretsIn := func(text string) []guard.Secret {
		_, secrets, _ := guard.Extract("diff", text) // it gives them even if their markers make the text too long
		return secrets
	}
	for _, secret := range secretsIn(text) {
		start, _, _ := strings.Cut(secret.Value, "\n")
		// A weak password may also be a plain word. Where no line shows it alone, it spans several.
		line, fallback, shown := firstLine, 0, false
		for text := range strings.Lines(text) {
			if strings.Contains(text, start) {
				if fallback = cmp.Or(fallback, line); start == secret.Value && len(secretsIn(text)) > 0 {
					found(line, secret)
					shown = true
				}
			}
			line++
		}
		if !shown {
			found(cmp.Or(fallback, firstLine), secret)
		}
	}
}
