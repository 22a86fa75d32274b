package archive

import (
	"reflect"
	"testing"
)

func TestWhatIsLeftOutIsNamed(t *testing.T) {
	for _, c := range []struct {
		name, content string
		want          Omission
	}{
		{"a.csv", "content,Owner,blank,content\nOne,ops,,Two\n", Omission{What: "columns that Mesh does not read", Names: []string{"Owner", "content"}}},
		{"a.csv", "content,status\nOne,obsolete\n", Omission{What: "columns that a memory does not have", Names: []string{"status"}}},
		{"a.jsonl", `{"id":"a","title":"One","due_at":"2026-01-01","owner":""}`, Omission{What: "fields that Mesh does not read", Names: []string{"due_at"}}},
		{"a.jsonl", `{"id":"a","title":"One","comments":[{"text":"Hm","body":"Lost"}]}`, Omission{What: "fields that Mesh does not read", Names: []string{"comments.body"}}},
		{"a.json", `{"entities":[{"name":"A","metadata":{"pin":true,"why":"Lost"}}]}`, Omission{What: "fields that Mesh does not read", Names: []string{"metadata.why"}}},
		{"a.md", "See [the steps](deploy.txt), [the code](main.go) and ![a plan](plan.png)", Omission{What: "linked notes that are not Markdown", Names: []string{"deploy.txt"}}},
		{"a.json", `{"memories":[{"content":"One"}],"links":[1]}`, Omission{What: "lists that Mesh does not read", Names: []string{"links"}}},
		{"a.md", "---\nglobs: '*.go'\n---\nOne", Omission{What: "front matter that Mesh does not read", Names: []string{"globs"}}},
		{"a.csv", "Old rules\ncontent\nOne\n", Omission{What: "rows above the headings", Names: []string{"line 1"}}},
		{"a.jsonl", `{"id":"a","title":"One","status":"review"}`, Omission{What: "statuses that Mesh does not have, and takes as todo", Names: []string{"review"}}},
		{"a.md", "- One\n- ~~Two~~", Omission{What: "struck-out entries", Names: []string{"a.md:2"}}},
	} {
		got := importInto(t, newTarget(t), write(t, c.name, c.content), Options{})
		if !reflect.DeepEqual(got.Omitted, []Omission{c.want}) {
			t.Errorf("%q gave %+v", c.content, got.Omitted)
		}
	}
}

func TestOnlyLinksThatCloseACycleAreLeftOut(t *testing.T) {
	const table = "id,kind,content,parent_id,depends_on\ng,goal,Goal,,\na,task,A,g,\"g,d\"\nb,task,B,g,a\nd,task,D,,\ne,task,E,,gone\np,task,P,q,\nq,task,Q,p,\n"
	got := importInto(t, newTarget(t), write(t, "a.csv", table), Options{})
	if len(got.Omitted) != 1 || !reflect.DeepEqual(got.Omitted[0].Names, []string{"Q", "A", "E"}) {
		t.Errorf("omitted %+v", got.Omitted)
	}
}
