package archive

import (
	"testing"

	"mesh/engine/caller"
	"mesh/engine/memory"
)

func TestPrivacyInItsUsualSpellings(t *testing.T) {
	for _, c := range [][2]string{
		{"a.csv", "content,Is Private?\nHidden,TRUE\nOpen,no\n"},
		{"a.csv", "content,Private (Y/N)\nHidden,Y\nOpen,N\n"},
		{"a.csv", "content,internal_use_only\nHidden,yes\nOpen,\n"},
		{"a.csv", "content,not_public\nHidden,true\nOpen,false\n"},
		{"a.csv", "content,Contains PII\nHidden,1\nOpen,0\n"},
		{"a.csv", "content,can_share\nHidden,no\nOpen,yes\n"},
		{"a.csv", "content,visibility\nHidden,only me\nOpen,team\n"},
		{"a.csv", "content,shared\nHidden,0\nOpen,\n"},
		{"a.csv", "content,private,confidential\nHidden,yes,no\nOpen,,\n"},
		{"a.csv", "content,private\nHidden,\nHidden,x\nOpen,\n"},
		{"a.csv", "kind,content,sensitive\ntask,Hidden,y\ntask,Open,n\n"},
		{"a.json", `{"memories":[{"content":"Hidden","isPrivate":true},{"content":"Open","scope":"billing"}]}`},
		{"a.json", `{"entities":[{"name":"Hidden","metadata":{"visibility":"private"}},{"name":"Open"}]}`},
		{"a.jsonl", `{"id":"a","title":"Hidden","comments":[{"text":"Hm","private":true}]}` + "\n" + `{"id":"b","title":"Open","private":false}`},
		{"a.jsonl", `{"type":"entity","name":"Hidden","private":1}` + "\n" + `{"type":"entity","name":"Open"}`},
	} {
		got := importInto(t, newTarget(t), write(t, c[0], c[1]), Options{})
		if got.Memories.Added+got.Tasks.Added != 2 || got.Memories.Private+got.Tasks.Private != 1 {
			t.Errorf("%q gave %+v", c[1], got)
		}
	}
	for front, private := range map[string]int{"Private: yes": 1, "publish: false": 1, "name: A\nmetadata:\n  visibility: private": 1, "private: false # for now": 0} {
		if got := importInto(t, newTarget(t), write(t, "a.md", "---\n"+front+"\n---\nText"), Options{}); got.Memories.Private != private {
			t.Errorf("%q gave %+v", front, got)
		}
	}
}

func TestImportingAgainMakesMarkedRowsPrivate(t *testing.T) {
	target := newTarget(t)
	importInto(t, target, write(t, "a.csv", "kind,content\n,The sale is in May\ntask,Sign it\n"), Options{})
	marked := write(t, "a.csv", "kind,content,is_private\n,The sale is in May,1\ntask,Sign it,1\n")
	got := importInto(t, target, marked, Options{})
	if want := (Counts{Corrected: 1, Private: 1}); got.Memories != want || got.Tasks != want || exported(t, target, CSV) != exported(t, newTarget(t), CSV) {
		t.Errorf("imported %+v", got)
	}

	edit := memory.Edit{MemoryID: memory.IDOf("The sale is in May"), LocalOnly: new(false)}
	_, err := target.Memories.Update(t.Context(), caller.Caller{}, edit)
	check(t, err)
	if again := importInto(t, target, marked, Options{}); again.Memories != (Counts{Present: 1}) {
		t.Errorf("what a person made public gave %+v", again)
	}
}
