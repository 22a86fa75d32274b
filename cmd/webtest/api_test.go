//go:build web

package webtest

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mesh/cmd/internal/scratch"
)

func (w world) api() *scratch.Server {
	w.t.Helper()
	return w.Reach(w.serve("http", "--port", "0"))
}

// outside runs a tool with some more variables, in a folder of its own, and returns all that it printed.
func (w world) outside(variables []string, name string, args ...string) string {
	w.t.Helper()
	tool := w.With(variables...).Command(name, args...)
	tool.Dir = w.t.TempDir()
	out, err := tool.CombinedOutput()
	if err != nil {
		w.t.Fatalf("%s: %v\n%s", name, err, out)
	}
	return string(out)
}

func TestTheAPIKeepsToItsDocument(t *testing.T) {
	folder := installed(t, schemathesis, "pip3", "install", "--upgrade", "--target")
	w := furnished(t)
	server := w.api()
	config, err := filepath.Abs(filepath.Join("testdata", "schemathesis.toml"))
	check(t, err)
	var listed struct{ Memories, Contradictions []struct{ ID string } }
	w.decode(&listed, "inspect")
	w.decode(&listed, "conflicts")
	var sent struct {
		ID string `json:"message_id"`
	}
	w.decode(&sent, "message", "send", "backend", "Hello")
	var before, after struct {
		Events []struct {
			Action string
			Failed bool
		}
	}
	w.decode(&before, "why", "--limit", "5000")
	variables := []string{"PYTHONPATH=" + folder, "MESSAGE=" + sent.ID, "CONFLICT=" + listed.Contradictions[0].ID,
		"MEMORY=" + listed.Memories[0].ID, "FORGOTTEN=" + listed.Memories[len(listed.Memories)-1].ID}
	t.Log(w.outside(variables, filepath.Join(folder, "bin", "schemathesis"), "--config-file", config, "run", server.URL+"/openapi.json", "--header", "Authorization: Bearer "+server.Token))

	// A run in which every call was refused would have checked only the failures.
	w.decode(&after, "why", "--limit", "5000")
	worked := map[string]bool{}
	for _, event := range after.Events[:len(after.Events)-len(before.Events)] {
		worked[event.Action] = worked[event.Action] || !event.Failed
	}
	for action := range strings.FieldsSeq("learn recall update task_create task_update task_complete task_show lookup search impact map agents resolve_contradiction message_poll") {
		if !worked[action] {
			t.Errorf("no call of %s succeeded: %v", action, worked)
		}
	}
}

// The SDK checks every reply against the protocol's schemas, and shares no code with Mesh's server.
func TestTheOfficialSDKIsServedOverHTTP(t *testing.T) {
	folder := fromNPM(t, typescriptSDK)
	w := newWorld(t)
	project := w.Repo
	w.Repo = w.Home // so that the client's roots choose the project
	server := w.api()
	client, err := filepath.Abs(filepath.Join("testdata", "client.cjs"))
	check(t, err)
	var got struct {
		Tools    []string
		Refused  bool
		Recalled struct {
			Namespace string
			Results   []struct {
				Agent string `json:"source_agent"`
			}
		}
	}
	out := w.outside([]string{"NODE_PATH=" + filepath.Join(folder, "node_modules"), "TOKEN=" + server.Token}, "node", client, server.URL+"/mcp", project)
	check(t, json.Unmarshal([]byte(out), &got))
	if hits := got.Recalled.Results; !slices.Contains(got.Tools, "mesh_learn") || !got.Refused ||
		len(hits) != 1 || hits[0].Agent != "outside-client" || !strings.HasPrefix(got.Recalled.Namespace, "shop-") {
		t.Errorf("the client got %s", out)
	}
}
