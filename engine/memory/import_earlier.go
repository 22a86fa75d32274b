package memory

import (
	"fmt"

	"mesh/engine/internal/store"
)

// matchEarlier gives each note that was imported without its headings the id of that memory.
func matchEarlier(r store.Reader, arrivals []*Checked) (*store.EarlierRows, error) {
	var ids []string
	var notes []*Checked
	for _, a := range arrivals {
		if a.earlier.ID == "" || a.earlier.ID == a.id {
			ids = append(ids, a.id)
		} else {
			notes = append(notes, a)
		}
	}
	earlierRows := store.NewEarlierRows(ids)
	for _, a := range notes {
		if err := a.matchEarlier(r, earlierRows); err != nil {
			return nil, fmt.Errorf("matching the notes with an earlier import: %w", err)
		}
	}
	return earlierRows, nil
}

func (a *Checked) matchEarlier(r store.Reader, earlierRows *store.EarlierRows) error {
	foldedID := relationID(a.earlier.ID, "folded")
	known, err := store.Value[string](r, "SELECT entity FROM events WHERE entity IN (?, ?) LIMIT 1", a.earlier.ID, foldedID)
	if err != nil || known == "" {
		return err
	}
	if known == foldedID {
		return a.matchFolded(r)
	}
	wasPrivate, err := store.IsPrivate(r, a.earlier.ID)
	if err != nil {
		return err
	}
	a.privacy.LocalOnly = a.privacy.LocalOnly || wasPrivate
	a.id, err = earlierRows.Match(r, a.earlier, a.id)
	return err
}

// matchFolded deals with a note whose bare text repeated another memory. It stays away if that one was forgotten.
func (a *Checked) matchFolded(r store.Reader) error {
	isStored, err := store.HasHistory(r, a.id)
	if err != nil || isStored {
		return err
	}
	_, found, err := findDuplicate(r, a.earlierText, a.privacy)
	if err == nil && !found {
		a.id = a.earlier.ID
	}
	return err
}

// correction is the change that gives a stored memory what an earlier import dropped: the headings
// above its text, or its mark as private. What someone has edited or made public stays as it is.
func (im *Import) correction(r store.Reader, a *Checked, old Memory) (*store.Change, error) {
	change := old.change(im.By, "updated")
	if old.mayBeChangedBy(im.By) != nil {
		return change, nil //nolint:nilerr // the memory is left alone
	}
	if a.earlier.ID == old.ID && SaySame(old.Content, a.earlierText) {
		change.TextIfChanged("content", a.latest().content(), old.Content)
	}
	if !change.Empty() {
		change.Local("verified", false)
		change.SetIfChanged("quarantined", old.Quarantined, old.Quarantined || a.privacy.Quarantined)
	}
	change.Shareable = old.Shareable() && a.privacy.Shareable()
	if !a.privacy.LocalOnly || old.LocalOnly {
		return change, nil
	}
	madePublic, err := store.WasEverPrivate(r, old.ID)
	if err != nil {
		return nil, err
	}
	if !madePublic {
		change.Set("private", true)
	}
	return change, nil
}

func (im *Import) correct(tx *store.Tx, a *Checked, old Memory) error {
	change, err := im.correction(tx, a, old)
	if err != nil {
		return err
	}
	return im.change(tx, old, change)
}
