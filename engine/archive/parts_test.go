package archive

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
)

// longText has 4,000 numbered words, so that any loss shows.
func longText(name string) string {
	var text strings.Builder
	for i := range 4000 {
		fmt.Fprintf(&text, "%s%dé ", name, i)
	}
	return text.String()
}

func mustHoldAll(t *testing.T, export string, names ...string) {
	t.Helper()
	words := map[string]bool{}
	for _, word := range wordsOf(strings.ReplaceAll(export, `\n`, " ")) {
		words[word] = true
	}
	for _, name := range names {
		for word := range strings.FieldsSeq(longText(name)) {
			if !words[word] {
				t.Fatalf("%s was lost", word)
			}
		}
	}
}

func TestLongRecordsAreStoredWhole(t *testing.T) {
	manyTags, err := json.Marshal(strings.Fields(longText("tag")))
	check(t, err)
	for _, c := range []struct {
		name, content string
		tasks         int
		fields        []string
	}{
		{"a.jsonl", fmt.Sprintf(`{"id":"a-1","title":%q,"description":%q,"notes":%q,"status":"closed","close_reason":%q,"labels":%s,"comments":[{"text":%q}]}`,
			longText("title"), longText("body"), longText("note"), longText("reason"), manyTags, longText("comment")),
			1, []string{"title", "body", "note", "reason", "tag", "comment"}},
		{"a.csv", "content,tags,files\n" + longText("text") + "," + longText("tag") + "," + longText("file") + "\n", 0, []string{"text", "tag", "file"}},
		{"a.csv", "kind,content,evidence\ntask,Ship," + longText("proof") + "\n", 1, []string{"proof"}},
		{"a.md", "## " + longText("heading") + "\n\n" + longText("text") + "\n\n- [x] " + longText("box"), 1, []string{"heading", "text", "box"}},
		{"a.jsonl", fmt.Sprintf(`{"type":"entity","name":"A","observations":[%q]}`, longText("seen")), 0, []string{"seen"}},
		{"a.json", fmt.Sprintf(`{"memories":[{"id":"m1","content":%q}]}`, longText("text")), 0, []string{"text"}},
	} {
		t.Run(c.name+" "+c.fields[0], func(t *testing.T) {
			target, path := newTarget(t), write(t, c.name, c.content)
			if got := importInto(t, target, path, Options{}); got.Tasks.Added != c.tasks {
				t.Errorf("imported %+v", got)
			}
			if again := importInto(t, target, path, Options{}); again.Memories.Added+again.Tasks.Added > 0 {
				t.Errorf("importing again gave %+v", again)
			}
			second := newTarget(t)
			importInto(t, second, write(t, "export", exported(t, target, JSON)), Options{})
			mustHoldAll(t, exported(t, second, JSON), c.fields...)
		})
	}
}

func TestEveryFormatExportsALongTaskWhole(t *testing.T) {
	issue := fmt.Sprintf(`{"id":"a-1","title":"Ship","description":%q,"notes":%q,"status":"closed","close_reason":%q}`,
		longText("body"), longText("note"), longText("reason"))
	target := newTarget(t)
	importInto(t, target, write(t, "a.jsonl", issue), Options{})
	for _, format := range []Format{Markdown, CSV} {
		second := newTarget(t)
		importInto(t, second, write(t, "export", exported(t, target, format)), Options{})
		mustHoldAll(t, exported(t, second, format), "body", "note", "reason")
	}
}

func TestOverwritingKeepsALongTaskWhole(t *testing.T) {
	target := newTarget(t)
	importInto(t, target, write(t, "a.csv", "kind,content,description\ntask,Ship,Soon\n"), Options{})
	importInto(t, target, write(t, "a.csv", "kind,content,description\ntask,Ship,"+longText("body")), Options{Overwrite: true})
	mustHoldAll(t, exported(t, target, JSON), "body")
}

func TestEachPartHasItsContext(t *testing.T) {
	table := "## Retired\n\n| host | port |\n|---|---|\n" + strings.Repeat("| a | 1 |\n", 4000)
	parts := contentsOf(mustRead(t, write(t, "a.md", table)).memories)
	if len(parts) != 3 {
		t.Fatalf("there are %d parts", len(parts))
	}
	for _, part := range parts {
		mustContain(t, part[:80], "Retired:\n| host | port |\n|---|---|\n| a | 1 |")
	}
}

func TestSecretBetweenPartsIsRedacted(t *testing.T) {
	const password = "Zx81kq-hunter2"
	text := strings.Repeat("word ", partSize/5-2) + "password: " + password + " " + longText("rest")
	for _, part := range mustRead(t, write(t, "a.csv", "content\n"+text)).memories {
		if !part.IsPrivate() || strings.Contains(part.Content(), password) {
			t.Fatalf("a part is public, or has the password: %.40s", part.Content())
		}
	}
}

func TestHugeRecordsAreRefused(t *testing.T) {
	huge, manyLines := strings.Repeat("a", maxRecord+1<<20), strings.Repeat("some words\n", maxRecord/10)
	for _, c := range [][2]string{
		{"a.csv", "content\n" + huge},
		{"a.csv", "content\n\"" + manyLines},
		{"a.jsonl", `{"id":"a-1","description":"` + huge + `","title":"One"}`},
		{"a.json", `{"memories":[],"other":"` + huge + `"}`},
		{"a.md", huge},
		{"a.md", markdownStart + "\n- " + manyLines},
	} {
		if _, err := Read(write(t, c[0], c[1]), nil); !errors.Is(err, errRecordTooLarge) {
			t.Errorf("%.30q gave %v", c[1], err)
		}
	}
	if _, err := Read(write(t, "a.csv", "content\n"+strings.Repeat(",", 2*maxSeparators)), nil); !errors.Is(err, errRowTooWide) {
		t.Errorf("an endless row gave %v", err)
	}
	if _, err := Read(write(t, "a.md", strings.Repeat("- a\n", maxNotesLines+1)), nil); !errors.Is(err, errNotesTooLarge) {
		t.Errorf("endless notes gave %v", err)
	}
}
