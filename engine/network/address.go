package network

import (
	"errors"
	"fmt"
	"path"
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

// Choices lists the kinds.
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
	name, part, hasPart := strings.Cut(strings.TrimSpace(recipient), "/")
	looksLikePath := name == "" || part == "" || strings.Contains(part, "/") || strings.HasSuffix(name, ":")
	if hasPart && looksLikePath {
		name = recipient // CleanName refuses it, and says why
	}
	name, err = CleanName("the recipient", name)
	if err != nil || !hasPart {
		return name, part, err
	}
	part, err = CleanName("the recipient's second part", part)
	return name, part, err
}

// resolve finds where a message to a recipient goes.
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

	agent, err := reach(r, from, name)
	if err != nil {
		return address{}, err
	}
	if part == "" {
		return principal(agent, "")
	}
	host, err := resolveHost(r, agent, part)
	if err != nil {
		return address{}, err
	}
	return principal(agent, host)
}

func principal(a Agent, host string) (address, error) {
	if a.Health() == Unreachable {
		return address{}, fmt.Errorf("%w: the folder of %s is gone", ErrUnavailable, a.Name)
	}
	return address{agent: a, host: host, name: path.Join(a.Name, host)}, nil
}

// renew resolves the address of an earlier message. It goes by the agent's id, since a name can pass to another.
func (old address) renew(r store.Reader, from Agent) (address, error) {
	a, found, err := store.First(r, scanAgent, selectAgent+"WHERE agents.id = ?3 AND "+reachable, from.Group, from.Namespace, old.agent.ID)
	if err != nil {
		return address{}, fmt.Errorf("finding the recipient: %w", err)
	}
	if !found {
		return address{}, fmt.Errorf("%w recipient %q: it was removed, or no rule lets your group reach it; "+
			"a person can add one with `mesh agents allow`", ErrUnknown, old.name)
	}
	if old.session != "" {
		return resolveSession(r, from, a.Name, old.session)
	}
	return principal(a, old.host)
}

// resolveHost refuses a host that would never fetch the mail, such as a misspelt one, or a runtime that no session calls itself.
func resolveHost(r store.Reader, a Agent, host string) (string, error) {
	if host == caller.Person {
		return host, nil
	}
	host = caller.Name(host)
	hosts, err := store.All(r, store.Column[string], "SELECT DISTINCT host FROM presence WHERE agent = ?", a.ID)
	if err != nil {
		return "", fmt.Errorf("listing the hosts of %s: %w", a.Name, err)
	}
	hosts = append(hosts, caller.Hosts()...)
	if slices.Contains(hosts, host) {
		return host, nil
	}

	// A script has no session, so it is known only by the mail that it sent. This reads all the mail, and so comes last.
	hasSent, err := store.Value[bool](r,
		"SELECT TRUE FROM messages WHERE from_agent = ? AND from_host = ? ORDER BY seq DESC LIMIT 1", a.ID, host)
	if err != nil {
		return "", fmt.Errorf("looking for mail from %s: %w", a.Name, err)
	}
	if hasSent {
		return host, nil
	}
	slices.Sort(hosts)
	return "", fmt.Errorf("%w host %q of %s%s", ErrUnknown, host, a.Name, suggest(slices.Compact(hosts), host))
}

// resolveSession gives the same answer for a session that is gone, one that never was, and one that is out of reach.
func resolveSession(r store.Reader, from Agent, agent, session string) (address, error) {
	handle := caller.Handle(session)
	agents, err := store.All(r, scanAgent, selectAgent+"WHERE "+reachable+` AND ?3 IN ('', name)
		AND agents.id IN (SELECT agent FROM presence WHERE session = ?4 OR presence.name = ?5)`,
		from.Group, from.Namespace, agent, handle, session)
	if err != nil {
		return address{}, fmt.Errorf("finding the session's agent: %w", err)
	}

	var found []address
	for _, a := range agents {
		s, live, err := store.First(r, scanSession, selectSession+"agent = ? AND (session = ? OR name = ?) LIMIT 1", a.ID, handle, session)
		if err != nil {
			return address{}, fmt.Errorf("finding the session: %w", err)
		}
		if live && !s.isGone() {
			found = append(found, address{agent: a, host: s.Host, session: s.ID, name: a.Name + "/" + s.ID})
		}
	}
	switch len(found) {
	case 0:
		return address{}, fmt.Errorf("%w: no live session is called %q; mail to a session is never rerouted, "+
			"so send to its agent, or list the sessions", ErrUnavailable, session)
	case 1:
		return found[0], nil
	default:
		return address{}, fmt.Errorf("several sessions are called %q: give one such as %s", session, found[0].name)
	}
}
