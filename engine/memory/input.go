package memory

import (
	"errors"
	"strings"

	"mesh/engine/field"
	"mesh/engine/guard"
	"mesh/engine/internal/store"
	"mesh/engine/secret"
	"mesh/engine/truth"
)

// checkedInput is what a writer gave for a memory's input columns, after the guard.
type checkedInput struct {
	Memory
	texts   []guard.Text   // one for each of inputTexts
	renewal *truth.Renewal // its anchors, if it is stated in a work tree
}

// checkInput passes the texts of m through the guard, and checks its other input columns.
func checkInput(m Memory) (checkedInput, error) {
	texts := make([]guard.Text, len(inputTexts))
	for i, column := range inputTexts {
		text, err := column.guarded(&m)
		if err != nil {
			return checkedInput{}, err
		}
		texts[i] = text
		column.setText(&m, text.String())
	}
	for _, column := range columns {
		if column.check == nil {
			continue
		}
		if err := column.check(&m); err != nil {
			return checkedInput{}, err
		}
	}
	return checkedInput{Memory: m, texts: texts}, nil
}

// guarded passes a text or list column of m through the guard.
func (c *Column) guarded(m *Memory) (guard.Text, error) {
	if c.Kind == TextColumn {
		return guard.Check(c.Name, c.text(m))
	}
	items := *c.field(m).(*[]string)
	if c.MaxTags == 0 {
		return guard.List(c.Name, items)
	}
	tags, err := guard.Tags(items)
	if err != nil {
		return guard.Text{}, err
	}
	return guard.Lines(tags...), nil
}

// content is the guarded Content, which is the first column.
func (in *checkedInput) content() guard.Text { return in.texts[0] }

// allText joins the texts, to ask what the guard found in any of them.
func (in *checkedInput) allText() guard.Text { return guard.Lines(in.texts...) }

// addTo sets in change each input column in which old differs.
func (in *checkedInput) addTo(change *store.Change, old *Memory) {
	for i, column := range inputTexts {
		change.TextIfChanged(column.Name, in.texts[i], column.text(old))
	}
	addValues(change, old, &in.Memory)
}

// addValues sets in change the input columns, other than texts, in which m differs from old.
func addValues(change *store.Change, old, m *Memory) {
	for _, column := range inputValues {
		change.SetIfChanged(column.Name, column.value(old), column.value(m))
	}
}

// copyTo gives m the input columns.
func (in *checkedInput) copyTo(m *Memory) {
	for _, column := range columns {
		if column.role == input {
			assign(column.field(m), column.field(&in.Memory))
		}
	}
}

// IsPointer reports whether a text may be a memory's secret_ref.
func IsPointer(text string) bool {
	scheme, _, found := strings.Cut(text, "://")
	return found && (scheme == "env" || scheme == "keyring" || scheme == "op")
}

func checkSecretRef(text string) error {
	if text == "" || IsPointer(text) {
		return nil
	}
	return errors.New("secret_ref must point to a secret, not hold it: use " + secret.Forms)
}

// fullConfidence is the confidence of a memory whose writer gave none.
const fullConfidence = 1.0

func checkShare(name string, value float64) error {
	if value >= 0 && value <= 1 { // false for NaN
		return nil
	}
	return field.Errorf(name, " is %v: give a number from 0 to 1", value)
}

// MaxTTLDays is a hundred years.
const MaxTTLDays = 36500

func checkTTL(days float64) error {
	if days >= 0 && days <= MaxTTLDays {
		return nil
	}
	return field.Errorf("ttl_days", " is %v: give a number of days up to %d, or leave it out to keep the memory", days, MaxTTLDays)
}

func valueOr[T any](given *T, fallback T) T {
	if given == nil {
		return fallback
	}
	return *given
}

// warnings tells the writer what the guard and the model did, or could not do, with a memory.
func warnings(all guard.Text, id string, madePrivate bool, embedErr error) []string {
	notes := store.Warnings(all, id)
	if madePrivate {
		notes = append(notes, "the memory is private because it held a secret")
	}
	if embedErr != nil {
		notes = append(notes, KeywordOnly(embedErr))
	}
	return notes
}

// KeywordOnly says why a reply could not use the model.
func KeywordOnly(cause error) string { return "searching by keyword only: " + cause.Error() }
