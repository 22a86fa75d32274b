package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"
)

// wantAnswers asks each question in a file of the release's answers, and wants the same answer, apart from the ignored fields.
// A question is a place, followed by the arguments of a command. A field named as TYPE.FIELD is ignored only in events of that type.
func (k keptData) wantAnswers(file string, ignored ...string) {
	k.t.Helper()
	answers, err := txtar.ParseFile(k.file(file))
	check(k.t, err)
	if len(answers.Files) == 0 {
		k.t.Fatalf("%s has no answers", file)
	}
	// These tell of the day or of the file, and not of the data.
	ignored = append(ignored, "tier", "effective_confidence", "bytes", "changed_at")
	for _, answer := range answers.Files {
		words := strings.Fields(answer.Name)
		said := run(k.t, k.at(words[0]), "mesh", append(words[1:], "--json")...)
		var then, now any
		check(k.t, json.Unmarshal(answer.Data, &then))
		check(k.t, json.Unmarshal([]byte(strings.ReplaceAll(said, k.root, recordedRoot)), &now))
		for _, difference := range differences("", then, now, ignored) {
			k.t.Errorf("%s: %s", answer.Name, difference)
		}
	}
}

// differences lists where a JSON value departs from the release's. An object may have gained fields.
func differences(path string, then, now any, ignored []string) []string {
	var found []string
	switch then := then.(type) {
	case map[string]any:
		object, _ := now.(map[string]any) // anything else lacks every field
		for _, field := range slices.Sorted(maps.Keys(then)) {
			inEvent := fmt.Sprint(then["type"], ".", field)
			if slices.Contains(ignored, field) || slices.Contains(ignored, inEvent) {
				continue
			}
			found = append(found, differences(path+"."+field, then[field], object[field], ignored)...)
		}
		return found
	case []any:
		if list, isList := now.([]any); isList && len(list) == len(then) {
			for i := range then {
				found = append(found, differences(fmt.Sprintf("%s[%d]", path, i), then[i], list[i], ignored)...)
			}
			return found
		}
	default:
		if then == now {
			return nil
		}
	}
	return []string{fmt.Sprintf("%s is %v, and the release said %v", path, now, then)}
}
