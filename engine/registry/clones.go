package registry

import (
	"path/filepath"

	"mesh/engine/internal/store"
)

// Clone is one copy of a repository with all its work trees, or a folder without git that was set up.
type Clone struct {
	ID        string // empty until something is stored or set up here
	Namespace string
	Origin    string // as last seen
	Root      string
	GitDir    string
	HasGit    bool
	SetUp     bool   // `mesh init` has run
	Matched   bool   // nobody chose its namespace: it has that of a clone with the same origin
	ApartFrom string // the id of a clone that may be the same project, though their memories are kept apart
	Consent

	configSum string // of git's config when Origin was read
	gitDirID  string // which folder on the disk GitDir was, or without git Root
}

// Consent is what the user agreed that sessions do unasked.
type Consent struct {
	AutoWatch     bool `json:"auto_watch"` // start the sidecar
	CaptureAtStop bool `json:"capture_at_stop"`
}

const selectClone = `SELECT id, namespace, origin, root, git_dir, has_git, set_up, auto_watch, capture,
	matched, apart_from, config_sum, git_dir_id FROM clones `

func scanClone(row store.Row) (c Clone, err error) {
	err = row.Scan(&c.ID, &c.Namespace, &c.Origin, &c.Root, &c.GitDir, &c.HasGit, &c.SetUp, &c.AutoWatch, &c.CaptureAtStop,
		&c.Matched, &c.ApartFrom, &c.configSum, &c.gitDirID)
	return c, err
}

// Folder is the clone's main work tree, which unlike Root follows a move.
func (c Clone) Folder() string {
	if filepath.Base(c.GitDir) == ".git" {
		return filepath.Dir(c.GitDir)
	}
	return c.Root
}

// Clone finds a clone by its id.
func (r *Registry) Clone(id string) (Clone, bool, error) { return cloneByID(r.db, id) }

func cloneByID(db store.Reader, id string) (Clone, bool, error) {
	return store.First(db, scanClone, selectClone+"WHERE id = ?", id)
}

// folderAround finds the nearest folder, from dir upwards, that was set up without git.
func (r *Registry) folderAround(dir string) (Clone, bool, error) {
	return store.First(r.db, scanClone, selectClone+
		"WHERE NOT has_git AND substr(?1 || ?2, 1, length(root) + 1) = root || ?2 ORDER BY length(root) DESC LIMIT 1",
		dir, string(filepath.Separator))
}

func folderAt(db store.Reader, root string) (Clone, bool, error) {
	return store.First(db, scanClone, selectClone+"WHERE NOT has_git AND root = ?", root)
}

// Save stores what `mesh init` settled about a bound clone.
func (r *Registry) Save(c Clone) error {
	return r.db.Write(func(tx *store.Tx) error {
		return tx.Exec(`UPDATE clones SET namespace = ?, root = ?, set_up = ?, auto_watch = ?, capture = ?, matched = ?, apart_from = ?
			WHERE id = ?`,
			c.Namespace, c.Root, c.SetUp, c.AutoWatch, c.CaptureAtStop, c.Matched, c.ApartFrom, c.ID)
	})
}

// ClonesIn lists the clones that are bound to a namespace.
func (r *Registry) ClonesIn(namespace string) ([]Clone, error) {
	return store.All(r.db, scanClone, selectClone+"WHERE namespace = ?", namespace)
}
