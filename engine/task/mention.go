package task

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"mesh/engine/internal/store"
	"mesh/engine/lazy"
)

// mention is an item's name in a commit message or branch name.
type mention struct {
	name   string
	global bool // an id, which means the same on every machine
	closes bool
}

var (
	shortName        = lazy.Regexp(`(?:^|[^a-z0-9])((?:task|goal)-[0-9]{1,9})([a-z0-9]*)`)
	squashedMessages = lazy.Regexp(`(?i)squashed commit of the following:`)
	trailer          = lazy.Regexp(`(?m)^mesh-task:[ \t]*([0-9a-f]{20})[ \t\r]*$`)
)

const maxMentions = 50

// mentionsIn reads a commit message. Short names are local, so they count only in
// a message that the user wrote here, and not in one that quotes another commit's.
func mentionsIn(message string, writtenHere bool) []mention {
	lower := strings.ToLower(message)
	var mentions []mention
	if strings.Contains(lower, "mesh-task:") {
		for _, match := range trailer().FindAllStringSubmatch(lower, maxMentions) {
			mentions = append(mentions, mention{name: match[1], global: true})
		}
	}
	for _, quoting := range []string{`revert "`, `reapply "`, "fixup!", "squash!", "amend!"} {
		writtenHere = writtenHere && !strings.HasPrefix(lower, quoting)
	}
	if !writtenHere || len(shortNames(lower)) == 0 {
		return mentions
	}
	own := squashedMessages().Split(message, 2)[0]
	closed := closedNames(own)
	for _, named := range shortNames(own) {
		named.closes = slices.Contains(closed, named.name)
		mentions = append(mentions, named)
	}
	return mentions
}

func shortNames(text string) []mention {
	text = strings.ToLower(text)
	if !strings.Contains(text, "task-") && !strings.Contains(text, "goal-") {
		return nil
	}
	var mentions []mention
	for _, match := range shortName().FindAllStringSubmatch(text, maxMentions) {
		if match[2] == "" { // or it is only the start of some other name, such as task-3f2a
			mentions = append(mentions, mention{name: match[1]})
		}
	}
	return mentions
}

type namedItem struct {
	Item
	closes bool
}

// resolveMentions finds the items. A short name cannot mean one that did not exist at the time.
func resolveMentions(r store.Reader, mentions []mention, at store.Time) ([]namedItem, error) {
	var named []namedItem
	for _, m := range mentions {
		item, err := find(r, m.name)
		if errors.Is(err, ErrNotFound) {
			continue
		}
		if err != nil {
			return nil, err
		}
		if !m.global && item.CreatedAt >= at.Add(time.Second) {
			continue
		}

		if i := slices.IndexFunc(named, func(n namedItem) bool { return n.ID == item.ID }); i >= 0 {
			named[i].closes = named[i].closes || m.closes
		} else {
			named = append(named, namedItem{item, m.closes})
		}
	}
	return named, nil
}

// Cites reports whether some evidence names a file, or a folder that holds it.
func Cites(evidence []string, path string) bool {
	for _, entry := range evidence {
		for word := range strings.FieldsSeq(entry) {
			if namesPath(word, path) {
				return true
			}
		}
	}
	return slices.Contains(evidence, path) // a path with spaces
}

// namesPath reports whether a word, such as `./auth/token.go:42`, means a file or a folder that holds it.
func namesPath(word, path string) bool {
	cited := filepath.ToSlash(strings.Trim(word, "`'\"(),;"))
	cited, _, _ = strings.Cut(cited, ":")
	cited = strings.TrimPrefix(cited, "./")

	if strings.HasSuffix("/"+path, "/"+cited) || strings.HasSuffix(cited, "/"+path) {
		return true
	}
	return strings.Contains(cited, "/") && strings.HasPrefix(path, strings.TrimSuffix(cited, "/")+"/")
}
