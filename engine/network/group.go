package network

import (
	"fmt"
	"path/filepath"
	"strings"

	"mesh/engine/internal/store"
)

// alone begins the GroupOrigin of a group that was made for one agent.
const alone = "alone:"

// HasDefaultGroup reports that neither a person nor a scan has chosen the agent's group.
func (a Agent) HasDefaultGroup() bool { return strings.HasPrefix(a.GroupOrigin, alone) }

// GroupUnder puts an agent in the group of its first folder under a scan root. Without a root it gets a group of its own.
func (a *Agent) GroupUnder(root string) {
	if root == "" {
		a.Group = a.Name
		a.GroupOrigin = alone
		return
	}
	first, _, _ := strings.Cut(FolderOf(root, a.Root), "/")
	a.GroupOrigin = filepath.Join(root, first)
	a.Group = Slug(filepath.Base(a.GroupOrigin))
}

// ScanRootAround is the innermost remembered scan root that holds a folder, or "".
func (n *Network) ScanRootAround(dir string) (string, error) {
	return store.Value[string](n.db,
		"SELECT folder FROM scan_roots WHERE instr(?1 || ?2, rtrim(folder, ?2) || ?2) = 1 ORDER BY length(folder) DESC LIMIT 1",
		dir, string(filepath.Separator))
}

// RememberScanRoot lets later projects under a folder find their group.
func (n *Network) RememberScanRoot(root string) error {
	return n.db.Write(func(tx *store.Tx) error { return tx.Exec("REPLACE INTO scan_roots VALUES (?)", root) })
}

// IsSkipped reports whether a person has turned a folder down.
func (n *Network) IsSkipped(dir string) (bool, error) {
	return store.Value[bool](n.db, "SELECT TRUE FROM skips WHERE folder = ?", dir)
}

// SetSkipped remembers or forgets that a person has turned a folder down.
func (n *Network) SetSkipped(dir string, skipped bool) error {
	statement := "DELETE FROM skips WHERE folder = ?"
	if skipped {
		statement = "REPLACE INTO skips VALUES (?)"
	}
	return n.db.Write(func(tx *store.Tx) error { return tx.Exec(statement, dir) })
}

// Move gives an agent, with its mail, to the clone and root that a now names. That root is no longer skipped.
func (n *Network) Move(a Agent) error {
	return n.db.Write(func(tx *store.Tx) error {
		if err := tx.Exec("UPDATE agents SET clone = ?, root = ? WHERE id = ?", a.Clone, a.Root, a.ID); err != nil {
			return fmt.Errorf("moving %s: %w", a.Name, err)
		}
		return tx.Exec("DELETE FROM skips WHERE folder = ?", a.Root)
	})
}
