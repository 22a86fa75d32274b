package network

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/uuid"

	"mesh/engine/internal/store"
)

// Agent is a project, or a folder of one, that a person has approved.
type Agent struct {
	Profile
	Group      string     `json:"group"`
	Root       string     `json:"root"`
	Namespace  string     `json:"namespace"`
	ApprovedAt store.Time `json:"approved_at"`
	SeenAt     store.Time `json:"seen_at,omitzero"`

	Clone       string `json:"-"`
	Folder      string `json:"-"` // from the top of the work tree, ending in a slash; empty for the top
	GroupOrigin string `json:"-"` // the folder that the group is named after; empty if a person named it
}

const selectAgent = `SELECT agents.id, name, description, runtime, capabilities, response_mode, persona,
	grp, agents.root, namespace, approved_at, seen_at, clone, folder, grp_origin FROM agents JOIN clones ON clones.id = clone `

func scanAgent(row store.Row) (a Agent, err error) {
	err = row.Scan(&a.ID, &a.Name, store.Text(&a.Description), &a.Runtime,
		store.Lines(&a.Capabilities), &a.ResponseMode, store.Text(&a.Persona),
		&a.Group, &a.Root, &a.Namespace, &a.ApprovedAt, &a.SeenAt, &a.Clone, &a.Folder, &a.GroupOrigin)
	return a, err
}

// Agents lists all agents, by group and name. It ignores the rules, so it is only for a person.
func (n *Network) Agents() ([]Agent, error) {
	return store.All(n.db, scanAgent, selectAgent+"ORDER BY grp, name")
}

// Agent finds any agent by its name or id. It ignores the rules, so it is only for a person.
func (n *Network) Agent(name string) (Agent, error) {
	all, err := n.Agents()
	if err != nil {
		return Agent{}, err
	}
	return pick(all, "agent", name)
}

// At finds the agent that a folder of a project belongs to: the innermost, and of this clone if it has one.
func (n *Network) At(namespace, clone, folder string) (Agent, bool, error) {
	return store.First(n.db, scanAgent, selectAgent+`WHERE (namespace = ?1 OR clone = ?2) AND substr(?3, 1, length(folder)) = folder
		ORDER BY length(folder) DESC, clone = ?2 DESC, approved_at LIMIT 1`, namespace, clone, folder)
}

// FolderOf is Agent.Folder for a folder in a work tree.
func FolderOf(top, dir string) string {
	folder, err := filepath.Rel(top, dir)
	if err != nil || folder == "." || !filepath.IsLocal(folder) {
		return ""
	}
	return filepath.ToSlash(folder) + "/"
}

// Register adds the agent for a clone's folder, or changes the one that is there. It has a.ID if that is free, and else a new one.
// A name that another agent has gets a number, as does a group that is named after another folder than a.GroupOrigin.
func (n *Network) Register(a Agent) (Agent, error) {
	text, err := a.guard()
	if err != nil {
		return a, err
	}
	a.Group, err = CleanName("the group", a.Group)
	if err != nil {
		return a, err
	}
	err = n.db.Write(func(tx *store.Tx) error {
		if err := a.makeUnique(tx); err != nil {
			return fmt.Errorf("naming the agent: %w", err)
		}
		if err := moveRules(tx, a); err != nil {
			return fmt.Errorf("moving the group's rules: %w", err)
		}
		err := tx.Exec(`INSERT INTO agents VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0, 0) ON CONFLICT (id) DO UPDATE SET
			name = ?2, clone = ?3, folder = ?4, root = ?5, grp = ?6, grp_origin = ?7,
			description = ?8, runtime = ?9, capabilities = ?10, response_mode = ?11, persona = ?12`,
			a.ID, a.Name, a.Clone, a.Folder, a.Root, a.Group, a.GroupOrigin,
			text.description, a.Runtime, text.capabilities, a.ResponseMode, text.persona, store.Now())
		if err != nil {
			return fmt.Errorf("storing the agent: %w", err)
		}
		if err := dropUnusedRules(tx); err != nil {
			return fmt.Errorf("removing the rules of empty groups: %w", err)
		}
		a, _, err = store.First(tx, scanAgent, selectAgent+"WHERE agents.id = ?", a.ID)
		return err
	})
	return a, err
}

// Preview gives an agent the id, name and group that Register would.
func (n *Network) Preview(a *Agent) error { return a.makeUnique(n.db) }

// makeUnique gives the agent an id, a name and a group that clash with no other's.
func (a *Agent) makeUnique(r store.Reader) (err error) {
	a.ID, err = idFor(r, *a)
	if err != nil {
		return err
	}
	a.Name, err = unusedName(r, a.Name, "SELECT TRUE FROM agents WHERE name = ? AND id != ?", a.ID)
	if err != nil {
		return err
	}
	if a.GroupOrigin == "" {
		return nil // a person chose the group
	}
	if a.GroupOrigin == alone { // named after the agent, it cannot pass for another one in a rule
		a.Group = a.Name
		a.GroupOrigin = alone + a.ID
	}

	// A group that a person named counts as the folder's too, if a member lies in that folder.
	const isAnotherFolders = `SELECT TRUE FROM agents WHERE grp = ?1 AND id != ?2 AND NOT EXISTS (SELECT 1 FROM agents
		WHERE grp = ?1 AND (grp_origin = ?3 OR grp_origin = '' AND instr(root || ?4, ?3 || ?4) = 1)) LIMIT 1`
	a.Group, err = unusedName(r, a.Group, isAnotherFolders, a.ID, a.GroupOrigin, string(filepath.Separator))
	return err
}

// idFor never hands over another agent's id, and with it that one's mail, on a manifest's word.
func idFor(r store.Reader, a Agent) (string, error) {
	own, err := store.Value[string](r, "SELECT id FROM agents WHERE clone = ? AND folder = ?", a.Clone, a.Folder)
	if err != nil || own != "" {
		return own, err
	}
	taken, err := store.Value[bool](r, "SELECT TRUE FROM agents WHERE id = ?1 COLLATE NOCASE OR name = ?1 COLLATE NOCASE", a.ID)
	if err != nil || !taken && IsID(a.ID) {
		return a.ID, err
	}
	return NewID(), nil
}

// NewID returns an id for an agent. They sort by time.
func NewID() string { return uuid.Must(uuid.NewV7()).String() }

// IsID admits UUIDs and ULIDs, and nothing that could be a path or a secret of another shape.
func IsID(id string) bool {
	const ulidAlphabet = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
	isUUID := len(id) == 36 && uuid.Validate(id) == nil
	isULID := len(id) == 26 && strings.Trim(id, ulidAlphabet) == ""
	return isUUID || isULID
}

// OpenMail counts the messages to an agent that it has not settled.
func (n *Network) OpenMail(a Agent) (int, error) {
	return store.Value[int](n.db, "SELECT count(*) FROM messages WHERE to_agent = ? AND settled_at IS NULL", a.ID)
}

// Remove forgets an agent, with its sessions and the mail that it got.
// What it sent stays with the recipients, and is disowned, since any manifest can now claim the id.
func (n *Network) Remove(a Agent) error {
	statements := []string{
		"DELETE FROM agents WHERE id = ?",
		"DELETE FROM presence WHERE agent = ?",
		"DELETE FROM messages WHERE to_agent = ?",
		"UPDATE messages SET from_agent = '', key = NULL WHERE from_agent = ?",
	}
	err := n.db.Write(func(tx *store.Tx) error {
		for _, statement := range statements {
			if err := tx.Exec(statement, a.ID); err != nil {
				return fmt.Errorf("removing %s: %w", a.Name, err)
			}
		}
		return dropUnusedRules(tx)
	})
	if err != nil {
		return err
	}
	n.removeBell(a.ID)
	return nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
