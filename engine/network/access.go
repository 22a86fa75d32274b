package network

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"mesh/engine/internal/store"
)

// Rule lets the agents of one group reach those of another, but not the other way round.
type Rule struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// Rules lists them.
func (n *Network) Rules() ([]Rule, error) {
	return store.All(n.db, func(row store.Row) (r Rule, err error) {
		err = row.Scan(&r.From, &r.To)
		return r, err
	}, "SELECT source, target FROM allowed ORDER BY source, target")
}

// SetRule allows or denies mail from one group to another. An agent's name stands for its group.
func (n *Network) SetRule(from, to string, allow bool) (rule Rule, err error) {
	all, err := n.Agents()
	if err != nil {
		return rule, err
	}
	var errs [2]error
	rule.From, errs[0] = groupOf(all, from)
	rule.To, errs[1] = groupOf(all, to)
	if err := cmp.Or(errs[:]...); err != nil {
		return rule, err
	}
	if rule.From == rule.To {
		return rule, fmt.Errorf("both are in the group %s, within which mail always flows: to part them, give one another group", rule.From)
	}
	statement := "DELETE FROM allowed WHERE source = ? AND target = ?"
	if allow {
		statement = "REPLACE INTO allowed VALUES (?, ?)"
	}
	return rule, n.db.Write(func(tx *store.Tx) error { return tx.Exec(statement, rule.From, rule.To) })
}

func groupOf(all []Agent, name string) (string, error) {
	name, err := CleanName("the group", name)
	if err != nil || slices.ContainsFunc(all, func(a Agent) bool { return a.Group == name }) {
		return name, err
	}
	a, err := pick(all, "group or agent", name)
	return a.Group, err
}

// dropIdleRules keeps a rule from passing to whichever group next gets the name.
func dropIdleRules(tx *store.Tx) error {
	return tx.Exec("DELETE FROM allowed WHERE source NOT IN (SELECT grp FROM agents) OR target NOT IN (SELECT grp FROM agents)")
}

// reachable is the one way by which an agent learns of others. It takes the agent's group and namespace.
const reachable = "(grp = ?1 OR namespace = ?2 OR grp IN (SELECT target FROM allowed WHERE source = ?1))"

// Reachable lists the agents that one may reach, itself among them.
func (n *Network) Reachable(from Agent) ([]Agent, error) {
	return store.All(n.db, scanAgent, selectAgent+"WHERE "+reachable+" ORDER BY grp, name", from.Group, from.Namespace)
}

// reach finds an agent that one may reach. For any other name the answer is the same, whether or not it exists.
func reach(r store.Reader, from Agent, name string) (Agent, error) {
	a, found, err := store.First(r, scanAgent, selectAgent+"WHERE name = ?3 AND "+reachable, from.Group, from.Namespace, name)
	if err != nil || found {
		return a, err
	}
	all, err := store.All(r, scanAgent, selectAgent+"WHERE "+reachable, from.Group, from.Namespace)
	if err != nil {
		return a, err
	}
	return pick(all, "recipient", name)
}

// pick finds an agent by name or id, or else suggests the closest names.
func pick(agents []Agent, what, name string) (Agent, error) {
	name, err := CleanName("the "+what, name)
	if err != nil {
		return Agent{}, err
	}
	var names []string
	for _, a := range agents {
		if names = append(names, a.Name); a.Name == name || strings.EqualFold(a.ID, name) {
			return a, nil
		}
	}
	return Agent{}, fmt.Errorf("%w %s %q%s", ErrUnknown, what, name, suggest(names, name))
}

func suggest(names []string, typed string) string {
	const shown = 5
	distance := func(name string) int {
		if strings.Contains(name, typed) {
			return 0
		}
		return levenshtein.ComputeDistance(typed, name)
	}
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(distance(a)-distance(b), cmp.Compare(a, b)) })
	switch {
	case len(names) == 0:
		return "; there is none"
	case distance(names[0]) <= 2:
		return "; did you mean " + strings.Join(slices.DeleteFunc(names[:min(len(names), shown)], func(name string) bool { return distance(name) > 2 }), " or ") + "?"
	}
	return "; the closest are " + strings.Join(names[:min(len(names), shown)], ", ")
}
