package tally

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
)

const weekDays = 7

// Week is the sum of today and the six days before it.
type Week struct {
	Since     string  `json:"since"` // the first day
	Told      []Entry `json:"told"`  // one for each kind, even if there was none of it
	Tokens    int     `json:"estimated_tokens"`
	Recorded  int     `json:"facts_recorded"`
	Confirmed int     `json:"facts_confirmed"`
	Corrected int     `json:"facts_corrected"`
}

// IsEmpty reports whether nothing was counted.
func (w Week) IsEmpty() bool { return w.Tokens+w.Recorded+w.Confirmed+w.Corrected == 0 }

// Week adds up the days that end with that of now.
func (l Log) Week(now time.Time) (Week, error) {
	year, month, today := now.Date()
	first := time.Date(year, month, today+1-weekDays, 12, 0, 0, 0, time.UTC) // no clock change skips this noon
	week := Week{Since: first.Format(time.DateOnly)}
	for _, kind := range []Kind{Brief, PromptMemory, FileMemory, FailureMemory, Doubt, Request, Notice, ToolReply} {
		week.Told = append(week.Told, Entry{Kind: kind})
	}
	if l.dir == "" {
		return week, nil
	}

	for day := range weekDays {
		lines, err := os.ReadFile(l.path(first.AddDate(0, 0, day)))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return week, err
		}
		for line := range strings.SplitSeq(string(lines), "\n") {
			if entry, isWhole := parseEntry(line); isWhole {
				week.add(entry)
			}
		}
	}
	return week, nil
}

// parseEntry reads a line such as "brief 1 420.". Without its full stop, it was cut short.
func parseEntry(line string) (entry Entry, isWhole bool) {
	line, _, isWhole = strings.Cut(line, ".")
	kind, numbers, _ := strings.Cut(line, " ")
	count, tokens, _ := strings.Cut(numbers, " ")

	entry.Kind = Kind(kind)
	var err error
	entry.Count, err = strconv.Atoi(count)
	if err != nil {
		return entry, false
	}
	entry.Tokens, err = strconv.Atoi(tokens)
	return entry, isWhole && err == nil
}

func (w *Week) add(e Entry) {
	switch e.Kind {
	case Recorded:
		w.Recorded += e.Count
	case Confirmed:
		w.Confirmed += e.Count
	case Corrected:
		w.Corrected += e.Count
	}
	i := slices.IndexFunc(w.Told, func(told Entry) bool { return told.Kind == e.Kind })
	if i < 0 {
		return
	}
	w.Told[i].Count += e.Count
	w.Told[i].Tokens += e.Tokens
	w.Tokens += e.Tokens
}
