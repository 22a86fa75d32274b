package memory

import (
	"errors"
	"fmt"
	"strings"

	"mesh/engine/guard"
	"mesh/engine/internal/store"
	"mesh/engine/secret"
)

// texts is a memory's words, after the guard.
type texts struct {
	content, tags, files, secretRef guard.Text
}

func checkTexts(content string, tags, files []string, secretRef string) (t texts, err error) {
	if t.content, err = guard.Check("content", content); err != nil {
		return t, err
	}
	tagList, err := guard.Tags(tags)
	if err != nil {
		return t, err
	}
	t.tags = guard.Lines(tagList...)
	if t.files, err = guard.List("files", files); err != nil {
		return t, err
	}
	if t.secretRef, err = guard.Check("secret_ref", secretRef); err != nil {
		return t, err
	}
	if t.secretRef.String() != "" && !IsPointer(t.secretRef.String()) {
		return t, errors.New("secret_ref must point to a secret, not hold it: use " + secret.Forms)
	}
	return t, nil
}

// IsPointer reports whether a text may be a memory's secret_ref.
func IsPointer(text string) bool {
	scheme, _, found := strings.Cut(text, "://")
	return found && (scheme == "env" || scheme == "keyring" || scheme == "op")
}

func (t texts) all() guard.Text { return guard.Lines(t.content, t.tags, t.files, t.secretRef) }

func checkShare(field string, value float64) error {
	if value >= 0 && value <= 1 { // false for NaN
		return nil
	}
	return fmt.Errorf("%s is %v: give a number from 0 to 1", field, value)
}

// MaxTTLDays is a hundred years.
const MaxTTLDays = 36500

func checkTTL(days float64) error {
	if days >= 0 && days <= MaxTTLDays {
		return nil
	}
	return fmt.Errorf("ttl_days is %v: give a number of days up to %d, or leave it out to keep the memory", days, MaxTTLDays)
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
