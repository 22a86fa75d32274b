package memory

import (
	"cmp"
	"errors"
	"slices"

	"mesh/engine/choice"
	"mesh/engine/claim"
	"mesh/engine/guard"
	"mesh/engine/internal/store"
)

// Record is a memory as it travels in a file.
type Record struct {
	ID           string     `json:"id"`
	Content      string     `json:"content,omitempty"`
	Type         Type       `json:"memory_type"`
	Confidence   *float64   `json:"confidence,omitempty"`
	Author       string     `json:"source_agent"`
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
	store.Privacy
	History []store.Event[Fields] `json:"history,omitempty"`

	// For a note, how format 1 stored it.
	Earlier     store.Earlier `json:"-"`
	EarlierText string        `json:"-"`
}

// Export visits the memories that may leave this machine, oldest first: those that hold, or else the superseded.
func (s *Store) Export(superseded bool, visit func(Record) error) error {
	const page = 1000
	for last := int64(0); ; {
		memories, err := store.All(s.db, scanMemory, selectMemory+
			"WHERE num > ? AND NOT private AND NOT quarantined AND (superseded_by != '') = ? ORDER BY num LIMIT ?", last, superseded, page)
		if err != nil || len(memories) == 0 {
			return err
		}
		ids := make([]string, len(memories))
		for i, m := range memories {
			ids[i], last = m.ID, m.num
		}
		histories, err := store.Shared[Fields](s.db, ids)
		for i := 0; i < len(memories) && err == nil; i++ {
			m := memories[i]
			err = visit(Record{ID: m.ID, Content: m.Content, Type: m.Type, Confidence: &m.confidence, Author: m.SourceAgent, Tags: m.Tags,
				Files: m.Files, SecretRef: m.SecretRef, Branch: m.Branch, Pinned: m.Pinned, Repeats: m.Repeats, TTLDays: m.TTLDays,
				CreatedAt: m.CreatedAt, ConfirmedAt: m.confirmedAt, SupersededBy: m.SupersededBy, History: histories[m.ID]})
		}
		if err != nil {
			return err
		}
	}
}

// version is a memory as one event left it, after the guard.
type version struct {
	texts
	kind                Type
	confidence, ttlDays float64
	pinned              bool
	supersededBy        string

	what, author string
	at           store.Time
}

// Checked is a Record that has passed the guard.
type Checked struct {
	id          string
	versions    []version // from its creation to how it stands
	branch      guard.Text
	repeats     int
	confirmedAt store.Time
	privacy     store.Privacy
	earlier     store.Earlier
	earlierText string
	unfiled     bool
}

// ID is the id that the memory will have.
func (a *Checked) ID() string { return a.id }

// Content is what the memory says.
func (a *Checked) Content() string { return a.latest().content.String() }

// IsPrivate reports whether the record is marked so, or held a secret.
func (a *Checked) IsPrivate() bool { return a.privacy.LocalOnly }

func (a *Checked) latest() *version { return &a.versions[len(a.versions)-1] }

// Check passes a record, with its history, through the guard.
func (r Record) Check() (*Checked, error) {
	now := store.Now()
	created := store.ImportedTime(r.CreatedAt, now)
	a := &Checked{repeats: max(r.Repeats, 0), confirmedAt: store.ImportedTime(r.ConfirmedAt, created), privacy: r.Privacy}
	past := Record{Content: r.Content, Type: r.Type, SecretRef: r.SecretRef}
	for _, e := range r.History {
		if !slices.Contains([]string{"reinforced", "superseded", "restored"}, e.Type) {
			e.Type = "updated"
		}
		past.apply(e.Fields)
		if err := a.add(past, e.Type, e.Author, store.ImportedTime(e.At, created)); err != nil {
			return nil, err
		}
	}
	if err := a.add(r, "", r.Author, a.confirmedAt); err != nil {
		return nil, err
	}
	first := &a.versions[0]
	first.what, first.author, first.at = store.Created, store.ImportedAuthor(r.Author).Agent, created
	if a.id = store.ImportedID(r.ID); a.id == "" {
		a.id = idOf(a.latest().content)
	}
	if a.latest().supersededBy == a.id {
		a.latest().supersededBy = ""
	}
	a.branch = branchLabel(r.Branch)
	a.earlier, a.earlierText = r.Earlier, r.EarlierText
	return a, nil
}

func (r *Record) apply(f Fields) {
	r.Content, r.Type, r.Confidence = cmp.Or(f.Content, r.Content), cmp.Or(f.Type, r.Type), cmp.Or(f.Confidence, r.Confidence)
	r.TTLDays, r.Pinned, r.SupersededBy = valueOr(f.TTLDays, r.TTLDays), valueOr(f.Pinned, r.Pinned), cmp.Or(f.SupersededBy, r.SupersededBy)
	if f.Tags != nil {
		r.Tags = store.SplitLines(*f.Tags)
	}
	if f.Files != nil {
		r.Files = store.SplitLines(*f.Files)
	}
}

func (a *Checked) add(r Record, what, author string, at store.Time) error {
	t, err := checkTexts(r.Content, r.Tags, r.Files, r.SecretRef)
	if err == nil && t.content.String() == "" {
		err = errors.New("content is empty: give the text to remember, or take the record out")
	}
	confidence := valueOr(r.Confidence, 1)
	if err := cmp.Or(err, choice.Pick("memory_type", &r.Type, Fact), checkShare("confidence", confidence), checkTTL(r.TTLDays)); err != nil {
		return err
	}
	all := t.all()
	a.privacy.LocalOnly = a.privacy.LocalOnly || len(all.Secrets()) > 0
	a.privacy.Quarantined = a.privacy.Quarantined || all.GivesOrders()
	if what == "restored" {
		r.SupersededBy = ""
	}
	if len(a.versions) > 0 { // Check names the first's
		author = store.ImportedAuthor(author).Agent
	}
	a.versions = append(a.versions, version{t, r.Type, confidence, r.TTLDays, r.Pinned, store.ImportedID(r.SupersededBy), what, author, at})
	return nil
}

// changeTo sets the fields in which v differs from m, and makes m the same.
func (v *version) changeTo(m *Memory) *store.Change {
	change := &store.Change{Table: "memories", ID: m.ID, Type: cmp.Or(v.what, "updated"), At: v.at, Shareable: m.Shareable()}
	change.By.Agent = v.author
	change.TextIfChanged("content", v.content, m.Content)
	change.TextIfChanged("tags", v.tags, m.Tags...)
	change.TextIfChanged("files", v.files, m.Files...)
	change.TextIfChanged("secret_ref", v.secretRef, m.SecretRef)
	change.SetIfChanged("type", m.Type, v.kind)
	change.SetIfChanged("confidence", m.confidence, v.confidence)
	change.SetIfChanged("ttl_days", m.TTLDays, v.ttlDays)
	change.SetIfChanged("pinned", m.Pinned, v.pinned)
	change.SetIfChanged("superseded_by", m.SupersededBy, v.supersededBy)
	m.Content, m.Tags, m.Files, m.SecretRef = v.content.String(), lines(v.tags), lines(v.files), v.secretRef.String()
	m.Type, m.confidence, m.TTLDays, m.Pinned, m.SupersededBy = v.kind, v.confidence, v.ttlDays, v.pinned, v.supersededBy
	return change
}

// SaySame reports whether one text would be stored as a repetition of the other.
func SaySame(a, b string) bool { return claim.SameText(a, b) }

// IDOf is the id of a record that comes without one. It is made from the text once its secrets are out.
func IDOf(content string) string { return idOf(guard.Bounded(content, guard.MaxText)) }

func idOf(content guard.Text) string { return store.ImportedID("text:" + normalised(content.String())) }
