package team

import (
	"errors"
	"fmt"
	"strings"

	"mesh/engine/caller"
	"mesh/engine/guard"
	"mesh/engine/internal/store"
)

// In the log every author names its member, as in user@ada or codex@ada. A store leaves its own
// member's name off, so that what one person wrote reads the same on each of their machines.

// unknown is the member of an author that arrives without a fit one. Nobody can join under it.
const unknown = "unknown"

// MemberName is the name under which a person shares.
func MemberName(name string) (string, error) {
	member := caller.Member(name)
	switch {
	case strings.TrimSpace(name) == "":
		return "", errors.New("teammates need a name to know you by: give --name, or set git's user.name")
	case !isHarmless(name) || !isHarmless(member):
		return "", errors.New("that name reads as a secret or as orders to an agent: give another with --name")
	case member == "" || member == unknown:
		return "", fmt.Errorf("%.40q cannot be a member's name: give another with --name", name)
	}
	return member, nil
}

func isHarmless(name string) bool {
	asWords := strings.ReplaceAll(name, "-", " ")
	return len(guard.Bounded(name, guard.MaxTag).Secrets()) == 0 && !guard.Bounded(asWords, guard.MaxTag).GivesOrders()
}

// authors remembers what the guard made of each name in a batch, which has few.
type authors map[string]string

func (known authors) admit(name string) string {
	if known[name] == "" {
		author, member, _ := strings.Cut(store.ImportedAuthor(name).Author(), caller.At)
		if _, err := MemberName(member); err != nil {
			member = unknown
		}
		known[name] = author + caller.At + member
	}
	return known[name]
}

// rename changes every author that an event names.
func (e *event) rename(to func(author string) string) {
	e.Author = to(e.Author)
	for _, field := range []string{"completed_by", fieldEditedBy, fieldPinnedBy} {
		if by := e.Fields.text(field); by != "" {
			e.Fields.set(field, to(by))
		}
	}
}

// inLog is an author's name as the log has it.
func (s *syncer) inLog(author string) string {
	if strings.Contains(author, caller.At) {
		return author
	}
	if author == caller.Person && s.status.Unattended { // it is a script, or an agent that Mesh does not know
		author = caller.Name("")
	}
	return author + caller.At + s.status.Member
}

// inStore is an author's name as this store has it.
func (s *syncer) inStore(author string) string {
	return strings.TrimSuffix(author, caller.At+s.status.Member)
}
