package memory

import (
	"cmp"
	"errors"
	"slices"

	"mesh/engine/caller"
	"mesh/engine/claim"
	"mesh/engine/guard"
	"mesh/engine/internal/store"
	"mesh/engine/standing"
)

// record converts a memory for export.
func (m Memory) record() Record {
	r := Record{Confidence: &m.confidence}
	for _, column := range columns {
		if column.inRecord != nil {
			assign(column.inRecord(&r), column.field(&m))
		}
	}
	return r
}

// memory converts a record for import. Nothing in the result has been checked.
func (r Record) memory() Memory {
	m := Memory{confidence: valueOr(r.Confidence, fullConfidence)}
	for _, column := range columns {
		if column.inRecord != nil {
			assign(column.field(&m), column.inRecord(&r))
		}
	}
	return m
}

// Export visits the memories that may leave this machine, oldest first: those that hold, or else the superseded.
func (s *Store) Export(superseded bool, visit func(Record) error) error {
	const (
		pageSize = 1000
		nextPage = "WHERE num > ? AND NOT private AND NOT quarantined AND (superseded_by != '') = ? ORDER BY num LIMIT ?"
	)
	var last int64
	for {
		memories, err := queryMemories(s.db, nextPage, last, superseded, pageSize)
		if err != nil || len(memories) == 0 {
			return err
		}
		histories, err := store.Shared[Fields](s.db, idsOf(memories))
		if err != nil {
			return err
		}
		for _, m := range memories {
			record := m.record()
			record.History = histories[m.ID]
			if err := visit(record); err != nil {
				return err
			}
			last = m.num
		}
	}
}

func idsOf(memories []Memory) []string {
	ids := make([]string, len(memories))
	for i, m := range memories {
		ids[i] = m.ID
	}
	return ids
}

// version is a memory as one event left it, after the guard.
type version struct {
	checkedInput
	eventType string // empty for the record's final state, which no event describes
	author    string
	at        store.Time
}

// Checked is a Record that has passed the guard.
type Checked struct {
	id          string
	versions    []version // from its creation to how it stands
	editedBy    string
	pinnedBy    string
	branch      guard.Text
	landing     standing.Standing
	work        string
	anchors     guard.Text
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
func (a *Checked) Content() string { return a.latest().Content }

// IsPrivate reports whether the record is marked so, or held a secret.
func (a *Checked) IsPrivate() bool { return a.privacy.LocalOnly }

func (a *Checked) latest() *version { return &a.versions[len(a.versions)-1] }

// Check passes a record, with its history, through the guard.
func (r Record) Check() (*Checked, error) {
	created := store.ImportedTime(r.CreatedAt, store.Now())
	a := &Checked{
		id:          store.ImportedID(r.ID),
		editedBy:    store.ImportedEditor(r.EditedBy),
		pinnedBy:    store.ImportedEditor(r.PinnedBy),
		branch:      branchLabel(r.Branch),
		landing:     r.Standing,
		work:        r.Work,
		anchors:     guard.Bounded(r.Anchors, guard.MaxText),
		repeats:     max(r.Repeats, 0),
		confirmedAt: store.ImportedTime(r.ConfirmedAt, created),
		privacy:     r.Privacy,
		earlier:     r.Earlier,
		earlierText: r.EarlierText,
	}

	past := Memory{Content: r.Content, Type: r.Type, SecretRef: r.SecretRef, confidence: fullConfidence}
	for _, e := range r.History {
		if !slices.Contains([]string{"reinforced", "superseded", "restored"}, e.Type) {
			e.Type = "updated"
		}
		e.Fields.applyTo(&past)
		if err := a.addVersion(past, e.Type, e.Author, store.ImportedTime(e.At, created)); err != nil {
			return nil, err
		}
	}
	if err := a.addVersion(r.memory(), "", r.Author, a.confirmedAt); err != nil {
		return nil, err
	}

	first := &a.versions[0]
	first.eventType = store.Created
	first.author = store.ImportedAuthor(r.Author).Agent
	first.at = created
	if a.id == "" {
		a.id = idOf(a.latest().content())
	}
	if a.latest().SupersededBy == a.id {
		a.latest().SupersededBy = ""
	}
	return a, nil
}

// applyTo replays an event on m.
func (f Fields) applyTo(m *Memory) {
	m.Content = cmp.Or(f.Content, m.Content)
	m.Type = cmp.Or(f.Type, m.Type)
	m.confidence = valueOr(f.Confidence, m.confidence)
	m.TTLDays = valueOr(f.TTLDays, m.TTLDays)
	m.Pinned = valueOr(f.Pinned, m.Pinned)
	m.SupersededBy = cmp.Or(f.SupersededBy, m.SupersededBy)
	if f.Tags != nil {
		m.Tags = store.SplitLines(*f.Tags)
	}
	if f.Files != nil {
		m.Files = store.SplitLines(*f.Files)
	}
}

func (a *Checked) addVersion(m Memory, eventType, author string, at store.Time) error {
	in, err := checkInput(m)
	if err != nil {
		return err
	}
	if in.Content == "" {
		return errors.New("content is empty: give the text to remember, or take the record out")
	}
	text := in.allText()
	a.privacy.LocalOnly = a.privacy.LocalOnly || len(text.Secrets()) > 0
	a.privacy.Quarantined = a.privacy.Quarantined || text.GivesOrders()

	in.SupersededBy = store.ImportedID(m.SupersededBy)
	if eventType == "restored" {
		in.SupersededBy = ""
	}
	if len(a.versions) > 0 { // Check sets the author of the first
		author = store.ImportedAuthor(author).Agent
	}
	a.versions = append(a.versions, version{checkedInput: in, eventType: eventType, author: author, at: at})
	return nil
}

// changeTo returns the change that takes m to one of the record's versions, and makes m the same.
func (a *Checked) changeTo(v *version, m *Memory) *store.Change {
	change := m.change(caller.Caller{Agent: v.author}, cmp.Or(v.eventType, "updated"))
	change.At = v.at
	a.creditAgents(change, v, m)
	v.addTo(change, m)
	change.SetIfChanged("superseded_by", m.SupersededBy, v.SupersededBy)

	v.copyTo(m)
	m.SupersededBy = v.SupersededBy
	return change
}

// creditAgents has the change that gives m the record's text or pin name the teammate's agent behind that.
// The name goes in the event too, since that is where a sync looks for it.
func (a *Checked) creditAgents(change *store.Change, v *version, m *Memory) {
	if v.Content != m.Content {
		editor := ""
		if v.Content == a.Content() {
			editor = a.editedBy
		}
		change.SetIfChanged("edited_by", m.EditedBy, editor)
		m.EditedBy = editor
	}
	if v.Pinned != m.Pinned {
		pinner := ""
		if v.Pinned {
			pinner = a.pinnedBy
		}
		change.SetIfChanged("pinned_by", m.PinnedBy, pinner)
		m.PinnedBy = pinner
	}
}

// SaySame reports whether one text would be stored as a repetition of the other.
func SaySame(a, b string) bool { return claim.SameText(a, b) }

// IDOf is the id of a record that comes without one. It is made from the text once its secrets are out.
func IDOf(content string) string { return idOf(guard.Bounded(content, guard.MaxText)) }

func idOf(content guard.Text) string { return store.ImportedID("text:" + normalised(content.String())) }
