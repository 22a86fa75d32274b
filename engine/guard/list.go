package guard

import (
	"fmt"
	"slices"
	"strings"

	"mesh/engine/field"
)

// Tags returns each tag as one lower-case line, without blanks or repeats.
func Tags(tags []string) ([]Text, error) {
	var kept []Text
	for _, tag := range tags {
		t, err := checkTag(tag)
		if err != nil {
			return nil, field.Blame("tags", err)
		}
		isRepeat := slices.ContainsFunc(kept, func(other Text) bool { return other.text == t.text })
		if t.text == "" || isRepeat {
			continue
		}
		kept = append(kept, t)
		if len(kept) > MaxTags {
			return nil, field.Blame("tags", fmt.Errorf("there are more tags than the limit of %d: drop some", MaxTags))
		}
	}
	return kept, nil
}

func checkTag(tag string) (Text, error) {
	err := validate("a tag", tag, MaxTag)
	if err != nil {
		return Text{}, err
	}
	// Token formats are case-sensitive, so the tag is scanned both before and after lower-casing.
	t, _ := scrub(cleanLine(tag))
	t.text = strings.ToLower(t.text)
	t.text = strings.ReplaceAll(t.text, strings.ToLower(markerOpen), markerOpen)
	t, _ = scrub(t)
	return finish("a tag", t, MaxTag)
}

// List passes items through the guard as one text, an item to a line, without blanks.
func List(name string, items []string) (Text, error) {
	err := validate(name, strings.Join(items, "\n"), MaxText)
	if err != nil {
		return Text{}, err
	}
	lines := make([]Text, len(items))
	for i, item := range items {
		lines[i] = cleanLine(item)
	}
	t, _ := scrub(Lines(lines...))
	return finish(name, t, MaxText)
}

// Lines joins the texts that are not empty with newlines, and keeps the findings of all.
func Lines(texts ...Text) Text {
	var all Text
	var lines []string
	for _, t := range texts {
		if t.text != "" {
			lines = append(lines, t.text)
		}
		all.secrets = appendNew(all.secrets, t.secrets...)
		all.orders = all.orders || t.orders
		all.cleaned = all.cleaned || t.cleaned
	}
	all.text = strings.Join(lines, "\n")
	return all
}

func cleanLine(s string) Text {
	s, removed := clean(s)
	return Text{text: OneLine(s), cleaned: removed}
}
