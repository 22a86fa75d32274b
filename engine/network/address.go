package network

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"mesh/engine/caller"
	"mesh/engine/internal/store"
)

// TargetKind is what sort of thing a recipient is.
type TargetKind string

const (
	ToPrincipal TargetKind = "principal"
	ToSession   TargetKind = "session"
)

// Choices lists them.
func (TargetKind) Choices() []TargetKind { return []TargetKind{ToPrincipal, ToSession} }

// ErrUnavailable is wrapped by the error for a recipient that is gone.
var ErrUnavailable = errors.New("recipient_unavailable")

// address is where a message goes. An empty host or session is any.
type address struct {
	agent               Agent
	host, session, name string
}

// splitAddress reads `name` or `name/part`.
func splitAddress(recipient string) (name, part string, err error) {
	name, part, qualified := strings.Cut(strings.TrimSpace(recipient), "/")
	if qualified && (name == "" || part == "" || strings.Contains(part, "/") || strings.HasSuffix(name, ":")) {
		name, qualified = recipient, false
	}
	if name, err = CleanName("the recipient", name); err == nil && qualified {
		part, err = CleanName("the recipient's second part", part)
	}
	return name, part, err
}

func resolve(r store.Reader, from Agent, kind TargetKind, recipient string) (address, error) {
	name, part, err := splitAddress(recipient)
	switch {
	case err != nil:
		return address{}, err
	case kind == ToSession && part == "":
		return resolveSession(r, from, "", name)
	case kind == ToSession:
		return resolveSession(r, from, name, part)
	}
	a, err := reach(r, from, name)
	switch {
	case err != nil:
		return address{}, err
	case a.Health() == Unreachable:
		return address{}, fmt.Errorf("%w: the folder of %s is gone", ErrUnavailable, a.Name)
	case part == "":
		return address{agent: a, name: a.Name}, nil
	}
	host, err := resolveHost(r, a, part)
	return address{agent: a, host: host, name: a.Name + "/" + host}, err
}

// resolveHost refuses a host that would never fetch the mail, such as a misspelt one.
func resolveHost(r store.Reader, a Agent, host string) (string, error) {
	if host == caller.Person {
		return host, nil
	}
	hosts, err := store.All(r, store.Column[string], `SELECT host FROM presence WHERE agent = ?1 UNION SELECT from_host FROM messages WHERE from_agent = ?1 AND from_host = ?2`, a.ID, host)
	hosts = slices.Compact(slices.Sorted(slices.Values(slices.Concat(hosts, caller.Hosts(), []string{a.Runtime}))))
	if host = caller.Name(host); err != nil || slices.Contains(hosts, host) {
		return host, err
	}
	return "", fmt.Errorf("%w host %q of %s%s", ErrUnknown, host, a.Name, suggest(slices.DeleteFunc(hosts, func(h string) bool { return h == "" }), host))
}

// resolveSession gives the same answer for a session that is gone, one that never was, and one that is out of reach.
func resolveSession(r store.Reader, from Agent, agent, session string) (address, error) {
	agents, err := store.All(r, scanAgent, selectAgent+"WHERE "+reachable+" AND ?3 IN ('', name) AND agents.id IN (SELECT agent FROM presence WHERE session = ?4 OR presence.name = ?5)",
		from.Group, from.Namespace, agent, caller.Handle(session), session)
	var found []address
	for _, a := range agents {
		s, live, sessionErr := store.First(r, scanSession, selectSession+"agent = ? AND (session = ? OR name = ?) LIMIT 1", a.ID, caller.Handle(session), session)
		if err = errors.Join(err, sessionErr); live && !s.isGone() {
			found = append(found, address{a, s.Host, s.ID, a.Name + "/" + s.ID})
		}
	}
	switch {
	case err != nil:
		return address{}, err
	case len(found) == 0:
		return address{}, fmt.Errorf("%w: no live session is called %q; mail to a session is never rerouted, so send to its agent, or list the sessions", ErrUnavailable, session)
	case len(found) > 1:
		return address{}, fmt.Errorf("several sessions are called %q: give one such as %s", session, found[0].name)
	}
	return found[0], nil
}
