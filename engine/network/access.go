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

// Rules lists all the rules.
func (n *Network) Rules() ([]Rule, error) {
	return store.All(n.db, scanRule, "SELECT source, target FROM allowed ORDER BY source, target")
}

func scanRule(row store.Row) (r Rule, err error) {
	err = row.Scan(&r.From, &r.To)
	return r, err
}

// SetRule allows or denies mail from one group to another. An agent's name stands for its group.
func (n *Network) SetRule(from, to string, allow bool) (rule Rule, err error) {
	all, err := n.Agents()
	if err != nil {
		return rule, err
	}
	rule.From, err = groupOf(all, from)
	if err != nil {
		return rule, err
	}

	rule.To, err = groupOf(all, to)
	if err != nil {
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

// moveRules renames a group in the rules when its only agent is about to move to a new one, so that who reaches whom stays the same.
// A group that has members gets none of them, since they would open those members to others.
func moveRules(tx *store.Tx, a Agent) error {
	old, err := store.Value[string](tx, `SELECT grp FROM agents AS mover WHERE id = ?1
		AND NOT EXISTS (SELECT 1 FROM agents WHERE grp = ?2 OR grp = mover.grp AND id != ?1)`, a.ID, a.Group)
	if err != nil || old == "" {
		return err
	}
	return tx.Exec(`UPDATE allowed SET source = iif(source = ?1, ?2, source), target = iif(target = ?1, ?2, target)
		WHERE ?1 IN (source, target)`, old, a.Group)
}

// RulesAfterMove tells a person what became of each rule that an agent's old group had before the agent moved.
func (n *Network) RulesAfterMove(before []Rule, oldGroup string, a Agent) ([]string, error) {
	now, err := n.Rules()
	if err != nil {
		return nil, fmt.Errorf("reading the rules: %w", err)
	}
	var notes []string
	for _, rule := range before {
		moved := rule
		if moved.From == oldGroup {
			moved.From = a.Group
		}
		if moved.To == oldGroup {
			moved.To = a.Group
		}
		switch {
		case moved == rule || moved.From == moved.To: // mail always flows within a group
		case slices.Contains(now, moved) && slices.Contains(now, rule): // the new group has the same rule
		case slices.Contains(now, moved):
			notes = append(notes, fmt.Sprintf("the rule from %s to %s is now from %s to %s", rule.From, rule.To, moved.From, moved.To))
		case slices.Contains(now, rule):
			notes = append(notes, fmt.Sprintf(
				"the rule from %s to %s no longer covers %s; `mesh agents allow %s %s` gives its new group the same",
				rule.From, rule.To, a.Name, moved.From, moved.To))
		default:
			notes = append(notes, fmt.Sprintf(
				"the rule from %s to %s was removed, since %s is empty; `mesh agents allow %s %s` gives all of %s the same",
				rule.From, rule.To, oldGroup, moved.From, moved.To, a.Group))
		}
	}
	return notes, nil
}

// RulesOnlyFor lists the rules that would go with an agent, because it is the last of its group.
func (n *Network) RulesOnlyFor(a Agent) ([]Rule, error) {
	return store.All(n.db, scanRule, `SELECT source, target FROM allowed WHERE ?1 IN (source, target)
		AND NOT EXISTS (SELECT 1 FROM agents WHERE grp = ?1 AND id != ?2) ORDER BY source, target`, a.Group, a.ID)
}

// dropUnusedRules keeps a rule from passing to whichever group next gets the name.
func dropUnusedRules(tx *store.Tx) error {
	return tx.Exec("DELETE FROM allowed WHERE source NOT IN (SELECT grp FROM agents) OR target NOT IN (SELECT grp FROM agents)")
}

// reachable is the SQL condition on the agents that one may reach, and the only way it learns of others.
// It takes the agent's group and namespace.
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
		if a.Name == name || strings.EqualFold(a.ID, name) {
			return a, nil
		}
		names = append(names, a.Name)
	}
	return Agent{}, fmt.Errorf("%w %s %q%s", ErrUnknown, what, name, suggest(names, name))
}

// suggest words the end of an error about an unknown name: the names that were probably meant, or else the closest.
func suggest(names []string, typed string) string {
	const (
		maxShown = 5
		maxTypos = 2
	)
	if len(names) == 0 {
		return "; there is none"
	}
	distance := func(name string) int {
		if strings.Contains(name, typed) {
			return 0
		}
		return levenshtein.ComputeDistance(typed, name)
	}
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(distance(a)-distance(b), cmp.Compare(a, b)) })
	closest := names[:min(len(names), maxShown)]

	if distance(closest[0]) > maxTypos {
		return "; the closest are " + strings.Join(closest, ", ")
	}
	likely := slices.DeleteFunc(closest, func(name string) bool { return distance(name) > maxTypos })
	return "; did you mean " + strings.Join(likely, " or ") + "?"
}
