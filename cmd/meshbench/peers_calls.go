package main

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
)

// Several servers report a failure as an ordinary reply, so each call here checks for the shape of a success.

type question struct {
	Query string `json:"query"`
	N     int    `json:"n,omitempty"`
	Limit int    `json:"limit,omitempty"`
	Deep  bool   `json:"deep,omitempty"`
}

// search calls a tool that replies in JSON.
func (s *session) search(ctx context.Context, tool string, q question, reply any) (answer, error) {
	text, err := s.Text(ctx, tool, q)
	if err != nil {
		return answer{}, err
	}
	return answer{reply: text}, json.Unmarshal([]byte(text), reply)
}

func meshLearn(ctx context.Context, s *session, text string) (receipt, error) {
	var reply learnReply
	err := s.Call(ctx, "mesh_learn", map[string]string{"content": text}, &reply)
	return receipt{reply.ID, !reply.Deduplicated}, cmp.Or(err, expect(reply.ID != "", "a memory", reply))
}

func meshRecall(ctx context.Context, s *session, query string, n int) (answer, error) {
	var reply recallReply
	a, err := s.search(ctx, "mesh_recall", question{Query: query, N: n}, &reply)
	for _, hit := range reply.Results {
		a.keys = append(a.keys, hit.ID)
	}
	return a, cmp.Or(err, expect(reply.Backend == "onnx", "the model to answer", a.reply))
}

func meshImport(_ context.Context, s site, texts []string) error {
	rows := [][]string{{"content"}}
	for _, text := range texts {
		rows = append(rows, []string{text})
	}
	return importCSV(s.world, rows)
}

func pythonMeshImport(_ context.Context, s site, texts []string) error {
	type memory struct {
		Content string `json:"content"`
		Type    string `json:"memory_type"`
	}
	export := struct {
		Version   string   `json:"mesh_version"`
		Namespace string   `json:"namespace"`
		Memories  []memory `json:"memories"`
	}{Version: s.version, Namespace: "shop"}
	for _, text := range texts {
		export.Memories = append(export.Memories, memory{text, "fact"})
	}
	file, err := json.Marshal(export)
	if err != nil {
		return err
	}
	return s.importFile("memories.json", file)
}

var serviceHash = regexp.MustCompile(`(?m)(?:\(h|^   H)ash: ([0-9a-f]{64})`)

func serviceLearn(ctx context.Context, s *session, text string) (receipt, error) {
	reply, err := s.Text(ctx, "memory_store", map[string]string{"content": text})
	if err != nil && strings.Contains(err.Error(), "Duplicate content") {
		return receipt{}, nil
	}
	hash := serviceHash.FindStringSubmatch(reply)
	if hash == nil {
		return receipt{}, cmp.Or(err, expect(false, "a hash", reply))
	}
	return receipt{hash[1], true}, nil
}

func serviceRecall(ctx context.Context, s *session, query string, n int) (a answer, err error) {
	a.reply, err = s.Text(ctx, "memory_search", question{Query: query, Limit: n})
	for _, hash := range serviceHash.FindAllStringSubmatch(a.reply, -1) {
		a.keys = append(a.keys, hash[1])
	}
	return a, cmp.Or(err, expect(len(a.keys) > 0, "the nearest memories", a.reply))
}

// serviceBatches uses the service's Python API, which spares the scan of all vectors that follows each single store.
const serviceBatches = `
import asyncio, sys
from mcp_memory_service.config import SQLITE_VEC_PATH
from mcp_memory_service.models.memory import Memory
from mcp_memory_service.storage.sqlite_vec import SqliteVecMemoryStorage
from mcp_memory_service.utils.hashing import generate_content_hash

async def main():
    storage = SqliteVecMemoryStorage(SQLITE_VEC_PATH)
    await storage.initialize()
    storage.embedding_model._tokenizer.no_padding()  # the same vectors, sooner
    memories = [Memory(text, generate_content_hash(text), ["untagged"], "note") for text in sys.stdin.read().splitlines()]
    for i in range(0, len(memories), 16):
        for stored, why in await storage.store_batch(memories[i:i + 16]):
            assert stored, why
    await storage.close()

asyncio.run(main())
`

func serviceImport(_ context.Context, s site, texts []string) error {
	_, err := s.run(strings.Join(texts, "\n"), "python", "-c", serviceBatches)
	return err
}

type drawer struct {
	ID string `json:"drawer_id"`
}

func palaceLearn(ctx context.Context, s *session, text string) (receipt, error) {
	var reply struct {
		drawer
		Reason, Error string
	}
	err := s.Call(ctx, "mempalace_add_drawer", map[string]string{"content": text, "wing": "shop", "room": "notes"}, &reply)
	return receipt{reply.ID, reply.Reason == ""}, cmp.Or(err, expect(reply.ID != "" && reply.Error == "", "a drawer", reply))
}

func palaceRecall(ctx context.Context, s *session, query string, n int) (answer, error) {
	var reply struct{ Results []drawer }
	a, err := s.search(ctx, "mempalace_search", question{Query: query, Limit: n}, &reply)
	for _, hit := range reply.Results {
		whole, _, _ := strings.Cut(hit.ID, "_chunk_")
		a.keys = append(a.keys, whole)
	}
	return a, cmp.Or(err, expect(len(a.keys) > 0, "the nearest drawers", a.reply))
}

// mnemoLearn keeps to categories that are exempt from the cap of 200 memories, and uses two since a search gives three of each at most.
func mnemoLearn(ctx context.Context, s *session, text string) (receipt, error) {
	category := []string{"architecture", "preference"}[len(text)%2]
	reply, err := s.Text(ctx, "mnemo_remember", map[string]string{"content": text, "category": category})
	if strings.HasPrefix(reply, "rejected: ") { // it takes the text for a question or an order
		return receipt{}, nil
	}
	_, kept, _ := strings.Cut(reply, ": ")
	return receipt{strings.TrimSpace(kept), true}, cmp.Or(err, expect(strings.HasPrefix(reply, "Stored memory #"), "a stored memory", reply))
}

func mnemoRecall(ctx context.Context, s *session, query string, _ int) (a answer, err error) {
	a.reply, err = s.Text(ctx, "mnemo_search_memory", question{Query: query, Deep: true})
	a.keys = mnemoHits(a.reply)
	return a, cmp.Or(err, expect(len(a.keys) > 0 || strings.HasPrefix(a.reply, "No memories found"), "memories, or word that there are none", a.reply))
}

var mnemoBullet = regexp.MustCompile(`\n- \[[a-z]+\] `)

// mnemoHits gives the texts in a list that has no ids.
func mnemoHits(reply string) (texts []string) {
	list, _, _ := strings.Cut(reply, "\n\n*Showing ")
	for _, text := range mnemoBullet.Split(list, -1)[1:] {
		texts = append(texts, strings.TrimSpace(text))
	}
	return texts
}

type entity struct {
	Name         string   `json:"name"`
	Type         string   `json:"entityType"`
	Observations []string `json:"observations"`
}

type graph struct {
	Entities []entity `json:"entities"`
}

func entityFor(text string) entity {
	return entity{fmt.Sprintf("%.6x", sha256.Sum256([]byte(text))), "fact", []string{text}}
}

func graphLearn(ctx context.Context, s *session, text string) (receipt, error) {
	var created []entity
	e := entityFor(text)
	err := s.Call(ctx, "create_entities", graph{[]entity{e}}, &created)
	return receipt{e.Name, len(created) == 1}, err
}

func graphRecall(ctx context.Context, s *session, query string, _ int) (answer, error) {
	var reply graph
	a, err := s.search(ctx, "search_nodes", question{Query: query}, &reply)
	for _, e := range reply.Entities {
		a.keys = append(a.keys, e.Name)
	}
	return a, cmp.Or(err, expect(reply.Entities != nil, "a list of entities", a.reply))
}

func graphImport(ctx context.Context, s site, texts []string) error {
	var all graph
	for _, text := range texts {
		all.Entities = append(all.Entities, entityFor(text))
	}
	return s.with(ctx, func(s *session) error { return s.Call(ctx, "create_entities", all, nil) })
}
