package history

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"mesh/engine/guard"
	"mesh/engine/internal/store"
)

// Commit is a commit as a reply shows it. Its text has passed the guard.
type Commit struct {
	SHA        string   `json:"sha"` // short
	Date       string   `json:"date"`
	Subject    string   `json:"subject"`
	Body       string   `json:"body,omitempty"`
	Reverts    string   `json:"reverts,omitempty"`     // the commit that it undid
	RevertedBy string   `json:"reverted_by,omitempty"` // a revert that still stands
	Files      []string `json:"files,omitempty"`
	MoreFiles  int      `json:"more_files,omitempty"`
}

const (
	shownHash    = 10
	shownBody    = 240
	shownReason  = 400 // the body of a revert
	shownReverts = 3
	shownOthers  = 3
)

// Part is a folder, a file, or some lines of a file.
type Part struct {
	Path     string
	From, To int // lines of the file as it is on disk, from 1; zero for all
}

// Explain gives the few commits that say most about why a part of the code is as it is: first the reverts, newest first.
func (h *History) Explain(ctx context.Context, part Part) ([]Commit, error) {
	newestFirst := h.commitsUnder(part.Path)
	if part.To > 0 && len(newestFirst) > 0 {
		newestFirst = h.touching(ctx, part, newestFirst)
	}

	var reverts, others []*commit
	worth := map[*commit]float64{}
	for place, c := range newestFirst {
		switch {
		case c.subject == withheld || c.isUndone():
		case c.isRevert:
			reverts = append(reverts, c)
		default:
			others = append(others, c)
			worth[c] = c.worthAt(place)
		}
	}
	slices.SortStableFunc(others, func(a, b *commit) int { return cmp.Compare(worth[b], worth[a]) })

	var shown []Commit
	for _, c := range slices.Concat(reverts[:min(len(reverts), shownReverts)], others[:min(len(others), shownOthers)]) {
		body, err := h.bodyOf(c)
		if err != nil {
			return nil, err
		}
		shown = append(shown, c.show(body))
	}
	return shown, nil
}

// worthAt is how much a commit explains, given how many newer ones there are to choose from.
func (c *commit) worthAt(place int) float64 {
	const halfLife, reasonBonus = 10, 4
	worth := c.weight * math.Exp2(-float64(place)/halfLife)
	if c.hasReason {
		worth *= reasonBonus
	}
	return worth
}

// isUndone reports whether a revert of the commit still stands.
func (c *commit) isUndone() bool { return c.revertedBy != nil && !c.revertedBy.isUndone() }

// commitsUnder lists the commits of a file, or of the files in a folder, newest first.
func (h *History) commitsUnder(path string) []*commit {
	places := slices.Clone(h.commitsOf(path))
	if !h.Tracks(path) {
		for name, f := range h.files {
			if path == "." || strings.HasPrefix(name, path+"/") {
				places = append(places, f.commits...)
			}
		}
		slices.Sort(places)
		places = slices.Compact(places)
	}

	var commits []*commit
	for _, i := range slices.Backward(places) {
		c := &h.commits[i]
		if c.revertedBy != nil && len(c.revertedBy.files) == 0 { // it only deleted files, so no file lists it
			commits = append(commits, c.revertedBy)
		}
		commits = append(commits, c)
	}
	return commits
}

func (h *History) bodyOf(c *commit) (string, error) {
	if !c.hasBody {
		return "", nil
	}
	return store.Value[string](h.db, "SELECT body FROM bodies WHERE seq = ?", c.seq)
}

func (c *commit) show(body string) Commit {
	shown := Commit{
		SHA:     c.sha[:shownHash],
		Date:    c.time().UTC().Format(time.DateOnly),
		Subject: c.subject,
		Body:    guard.Abridged(body, shownBody),
	}
	if c.isRevert {
		shown.Body = guard.Abridged(body, shownReason)
	}
	if c.reverts != nil {
		shown.Reverts = c.reverts.sha[:shownHash]
	}
	if c.isUndone() {
		shown.RevertedBy = c.revertedBy.sha[:shownHash]
	}
	return shown
}
