// Package memory keeps what agents and people know about a project, and finds it again.
package memory

import (
	"cmp"
	"errors"
	"fmt"

	"mesh/engine/anchor"
	"mesh/engine/caller"
	"mesh/engine/embed"
	"mesh/engine/internal/store"
)

// Store is one namespace's memories.
type Store struct {
	db       *store.DB
	embedder *embed.Embedder
	vectors  vectorCache
	keywords keywordCache
	usage    usageLog
	gapCache gapCache
	finder   anchor.Finder
}

// NewStore returns the memories in db.
func NewStore(db *store.DB, embedder *embed.Embedder) *Store {
	return &Store{db: db, embedder: embedder, vectors: vectorCache{model: embedder.ID()}}
}

// Memory is one thing worth remembering, as readers see it.
type Memory struct {
	ID          string     `json:"id"`
	Content     string     `json:"content,omitempty"`
	Type        Type       `json:"memory_type"`
	Tags        []string   `json:"tags,omitempty"`
	Files       []string   `json:"files,omitempty"`
	SecretRef   string     `json:"secret_ref,omitempty"`
	SourceAgent string     `json:"source_agent"`
	Source      string     `json:"source,omitempty"` // where it was said, while it is only proposed
	CreatedAt   store.Time `json:"created_at"`
	TTLDays     float64    `json:"ttl_days,omitempty"`
	Pinned      bool       `json:"pinned,omitempty"`
	Verified    bool       `json:"verified,omitempty"` // a person wrote or approved this text
	Branch      string     `json:"branch,omitempty"`   // where it was learned, unless that was the trunk
	Repeats     int        `json:"repeats,omitempty"`
	store.Privacy
	SupersededBy        string `json:"superseded_by,omitempty"`
	EffectiveConfidence Share  `json:"effective_confidence,omitzero"`
	IsStale             bool   `json:"is_stale,omitempty"`
	StaleReason         string `json:"stale_reason,omitempty"`
	ContradictedBy      string `json:"contradicted_by,omitempty"` // a newer memory
	Contradicts         string `json:"contradicts,omitempty"`     // an older one
	Tier                Tier   `json:"tier,omitempty"`            // only in listings
	Namespace           string `json:"namespace,omitempty"`       // set when it is not the reply's own

	num         int64
	confidence  float64
	uses        int
	confirmedAt store.Time
	overruled   bool   // a newer memory contradicts it, and takes its place in the brief
	withstoodBy string // an older memory that it contradicts, and that keeps its place
}

const selectMemory = `SELECT num, id, content, type, tags, files, secret_ref, branch, source, author, confidence, ttl_days,
	pinned, private, quarantined, superseded_by, verified, repeats, uses, created_at, confirmed_at FROM memories `

func scanMemory(row store.Row) (m Memory, err error) {
	err = row.Scan(&m.num, &m.ID, store.Text(&m.Content), &m.Type, store.Lines(&m.Tags), store.Lines(&m.Files),
		store.Text(&m.SecretRef), store.Text(&m.Branch), store.Text(&m.Source), &m.SourceAgent, &m.confidence, &m.TTLDays,
		&m.Pinned, &m.LocalOnly, &m.Quarantined, &m.SupersededBy, &m.Verified, &m.Repeats, &m.uses, &m.CreatedAt, &m.confirmedAt)
	if !m.Quarantined {
		m.Source = ""
	}
	m.fade(store.Now())
	return m, err
}

// current is the SQL condition on memories that c may read and that still hold.
func current(c caller.Caller) string { return store.Visible(c) + " AND superseded_by = ''" }

// withheld matches the partial index over every row that some caller may not see.
const withheld = "(private OR quarantined OR superseded_by != '')"

// shownTo blanks whatever c may not read, for replies about a memory that c named by id.
func (m Memory) shownTo(c caller.Caller) Memory {
	if !m.Shows(c) {
		m.Content, m.Tags, m.Files, m.SecretRef, m.Branch = "", nil, nil, "", ""
	}
	return m
}

// ErrNotFound is wrapped by the error for an id that names no memory.
var ErrNotFound = errors.New("no memory has the id")

// ErrNoConflict is wrapped by the error for an id that names no conflict.
var ErrNoConflict = errors.New("no conflict has the id")

func find(r store.Reader, prefix string, shortest int) (Memory, error) {
	id, err := store.Resolve(r, "memories", prefix, shortest)
	if err != nil {
		return Memory{}, err
	}
	m, found, err := stored(r, id)
	if err == nil && !found {
		err = fmt.Errorf("%w %.40q here; recall or inspect lists the ids", ErrNotFound, prefix)
	}
	return m, err
}

// stored reads a memory, whoever may see it and whether or not it holds.
func stored(r store.Reader, id string) (Memory, bool, error) {
	return store.First(r, scanMemory, selectMemory+"WHERE id = ?", id)
}

func byID(r store.Reader, c caller.Caller, id string) (Memory, bool, error) {
	return store.First(r, scanMemory, selectMemory+"WHERE id = ? AND "+current(c), id)
}

// statedAfter orders memories by when each was last said to hold.
func (m Memory) statedAfter(other Memory) bool {
	return cmp.Or(cmp.Compare(m.confirmedAt, other.confirmedAt), cmp.Compare(m.num, other.num)) > 0
}

func (m Memory) change(c caller.Caller, what string) *store.Change {
	return &store.Change{Table: "memories", ID: m.ID, Type: what, By: c, At: store.Now(), Shareable: m.Shareable()}
}
