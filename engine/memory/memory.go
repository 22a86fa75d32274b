// Package memory keeps what agents and people know about a project, and finds it again.
package memory

import (
	"math"
	"time"

	"mesh/engine/choice"
	"mesh/engine/guard"
	"mesh/engine/internal/store"
	"mesh/engine/standing"
	"mesh/engine/truth"
)

// Memory is one thing worth remembering, as readers see it.
type Memory struct {
	ID          string     `json:"id"`
	Content     string     `json:"content,omitempty"`
	Type        Type       `json:"memory_type"`
	Tags        []string   `json:"tags,omitempty"`
	Files       []string   `json:"files,omitempty"`
	SecretRef   string     `json:"secret_ref,omitempty"`
	SourceAgent string     `json:"source_agent"`
	EditedBy    string     `json:"edited_by,omitempty"` // a teammate's agent that gave it this text
	PinnedBy    string     `json:"pinned_by,omitempty"` // a teammate's agent that pinned it
	Source      string     `json:"source,omitempty"`    // where it was said, while it is only proposed
	CreatedAt   store.Time `json:"created_at"`
	TTLDays     float64    `json:"ttl_days,omitempty"`
	Pinned      bool       `json:"pinned,omitempty"`
	Verified    bool       `json:"verified,omitempty"` // a person wrote or approved this text
	Branch      string     `json:"branch,omitempty"`   // where it was learned, unless that was the trunk
	Repeats     int        `json:"repeats,omitempty"`

	Standing standing.Standing `json:"standing,omitempty"` // what became of its side branch, if the reader lacks that work

	store.Privacy
	SupersededBy        string `json:"superseded_by,omitempty"`
	EffectiveConfidence Share  `json:"effective_confidence,omitzero"`
	IsStale             bool   `json:"is_stale,omitempty"`
	StaleReason         string `json:"stale_reason,omitempty"`
	NeedsCheck          string `json:"needs_check,omitempty"`     // how its code has changed, when Mesh cannot tell whether it still holds
	Settle              string `json:"settle,omitempty"`          // the call that clears either mark
	ContradictedBy      string `json:"contradicted_by,omitempty"` // a newer memory
	Contradicts         string `json:"contradicts,omitempty"`     // an older one
	Tier                Tier   `json:"tier,omitempty"`            // only in listings
	Namespace           string `json:"namespace,omitempty"`       // set when it is not the reply's own

	Mark truth.Mark `json:"-"`

	num         int64
	anchors     string
	confidence  float64
	uses        int
	landing     standing.Standing // whoever reads it
	work        string
	confirmedAt store.Time
	outrankedBy string // an older memory that it contradicts, and that comes before it in the brief
}

// Record is a memory as it travels in a file.
type Record struct {
	ID           string     `json:"id"`
	Content      string     `json:"content,omitempty"`
	Type         Type       `json:"memory_type"`
	Confidence   *float64   `json:"confidence,omitempty"`
	Author       string     `json:"source_agent"`
	EditedBy     string     `json:"edited_by,omitempty"`
	PinnedBy     string     `json:"pinned_by,omitempty"`
	Tags         []string   `json:"tags,omitempty"`
	Files        []string   `json:"files,omitempty"`
	SecretRef    string     `json:"secret_ref,omitempty"`
	Branch       string     `json:"branch,omitempty"`
	Pinned       bool       `json:"pinned,omitempty"`
	Repeats      int        `json:"repeats,omitempty"`
	TTLDays      float64    `json:"ttl_days,omitempty"`
	CreatedAt    store.Time `json:"created_at"`
	ConfirmedAt  store.Time `json:"decay_start_at,omitzero"`
	SupersededBy string     `json:"superseded_by,omitempty"`
	Anchors      string     `json:"anchors,omitempty"`

	Standing standing.Standing `json:"standing,omitempty"`
	Work     string            `json:"work,omitempty"`

	store.Privacy
	History []store.Event[Fields] `json:"history,omitempty"`

	// For a note, how format 1 stored it.
	Earlier     store.Earlier `json:"-"`
	EarlierText string        `json:"-"`
}

// columns describes a memory's row. Reading, checking, writing, hiding, team sync, export and import all follow it.
var columns = []Column{
	{
		Name: "content", Kind: TextColumn, role: input, Required: true,
		field:    func(m *Memory) any { return &m.Content },
		inRecord: func(r *Record) any { return &r.Content },
	},
	{
		Name: "tags", Kind: ListColumn, role: input, MaxTags: guard.MaxTags,
		field:    func(m *Memory) any { return &m.Tags },
		inRecord: func(r *Record) any { return &r.Tags },
	},
	{
		Name: "files", Kind: ListColumn, role: input,
		field:    func(m *Memory) any { return &m.Files },
		inRecord: func(r *Record) any { return &r.Files },
	},
	{
		Name: "secret_ref", Kind: TextColumn, role: input, Valid: IsPointer,
		field:    func(m *Memory) any { return &m.SecretRef },
		inRecord: func(r *Record) any { return &r.SecretRef },
		check:    func(m *Memory) error { return checkSecretRef(m.SecretRef) },
	},
	{
		Name: "type", Kind: TypeColumn, role: input,
		field:    func(m *Memory) any { return &m.Type },
		inRecord: func(r *Record) any { return &r.Type },
		check:    func(m *Memory) error { return choice.Pick("memory_type", &m.Type, Fact) },
	},
	{
		// A file may leave it out, so a Record has it as a pointer, which record.go converts.
		Name: "confidence", Kind: NumberColumn, role: input, Default: fullConfidence, Max: 1,
		field: func(m *Memory) any { return &m.confidence },
		check: func(m *Memory) error { return checkShare("confidence", m.confidence) },
	},
	{
		Name: "ttl_days", Kind: NumberColumn, role: input, Max: MaxTTLDays,
		field:    func(m *Memory) any { return &m.TTLDays },
		inRecord: func(r *Record) any { return &r.TTLDays },
		check:    func(m *Memory) error { return checkTTL(m.TTLDays) },
	},
	{
		Name: "pinned", Kind: FlagColumn, role: input,
		field:    func(m *Memory) any { return &m.Pinned },
		inRecord: func(r *Record) any { return &r.Pinned },
	},

	{
		Name: "branch", Kind: TextColumn, role: shared, MaxTags: 1,
		field:    func(m *Memory) any { return &m.Branch },
		inRecord: func(r *Record) any { return &r.Branch },
	},
	{
		Name: "landing", Kind: CodeColumn, role: shared, Valid: standing.IsStanding,
		field:    func(m *Memory) any { return &m.landing },
		inRecord: func(r *Record) any { return &r.Standing },
	},
	{
		Name: "work", Kind: CodeColumn, role: shared, Valid: standing.IsWork,
		field:    func(m *Memory) any { return &m.work },
		inRecord: func(r *Record) any { return &r.Work },
	},
	{
		Name: "superseded_by", Kind: IDColumn, role: shared,
		field:    func(m *Memory) any { return &m.SupersededBy },
		inRecord: func(r *Record) any { return &r.SupersededBy },
	},
	{
		Name: "repeats", Kind: CountColumn, role: shared, Max: math.MaxInt32,
		field:    func(m *Memory) any { return &m.Repeats },
		inRecord: func(r *Record) any { return &r.Repeats },
	},
	{
		Name: "confirmed_at", Kind: TimeColumn, role: shared,
		field:    func(m *Memory) any { return &m.confirmedAt },
		inRecord: func(r *Record) any { return &r.ConfirmedAt },
	},
	{
		Name: "anchors", Kind: TextColumn, role: shared,
		field:    func(m *Memory) any { return &m.anchors },
		inRecord: func(r *Record) any { return &r.Anchors },
	},

	// Every event carries these three, so they reach teammates without being fields of one.
	{
		Name: "id", Kind: IDColumn,
		field:    func(m *Memory) any { return &m.ID },
		inRecord: func(r *Record) any { return &r.ID },
	},
	{
		Name: "author", Kind: IDColumn,
		field:    func(m *Memory) any { return &m.SourceAgent },
		inRecord: func(r *Record) any { return &r.Author },
	},
	{
		Name: "created_at", Kind: TimeColumn,
		field:    func(m *Memory) any { return &m.CreatedAt },
		inRecord: func(r *Record) any { return &r.CreatedAt },
	},

	// A sync works these two out from the events.
	{
		Name: "edited_by", Kind: IDColumn,
		field:    func(m *Memory) any { return &m.EditedBy },
		inRecord: func(r *Record) any { return &r.EditedBy },
	},
	{
		Name: "pinned_by", Kind: IDColumn,
		field:    func(m *Memory) any { return &m.PinnedBy },
		inRecord: func(r *Record) any { return &r.PinnedBy },
	},

	{Name: "num", Kind: CountColumn, field: func(m *Memory) any { return &m.num }},
	{Name: "source", Kind: TextColumn, field: func(m *Memory) any { return &m.Source }},
	{Name: "private", Kind: FlagColumn, field: func(m *Memory) any { return &m.LocalOnly }},
	{Name: "quarantined", Kind: FlagColumn, field: func(m *Memory) any { return &m.Quarantined }},
	{Name: "verified", Kind: FlagColumn, field: func(m *Memory) any { return &m.Verified }},
	{Name: "uses", Kind: CountColumn, field: func(m *Memory) any { return &m.uses }},
}

// StatedOn is the day on which the memory was last said to hold.
func (m Memory) StatedOn() string { return m.confirmedAt.Local().Format(time.DateOnly) }

// statedAfter orders memories by when each was last said to hold.
func (m Memory) statedAfter(other Memory) bool {
	if m.confirmedAt != other.confirmedAt {
		return m.confirmedAt > other.confirmedAt
	}
	return m.num > other.num
}
