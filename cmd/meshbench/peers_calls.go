package main

import (
	"context"
	"encoding/json"
	"fmt"
)

// Several servers report a failure as an ordinary reply, so each call here checks for the shape of a success.

type searchArgs struct {
	Query string `json:"query"`
	N     int    `json:"n,omitempty"`
	Limit int    `json:"limit,omitempty"`
	Deep  bool   `json:"deep,omitempty"`
}

// search calls a tool that replies in JSON. The caller fills in the result's keys from reply.
func (s *session) search(ctx context.Context, tool string, args searchArgs, reply any) (recallResult, error) {
	text, err := s.Text(ctx, tool, args)
	if err != nil {
		return recallResult{}, err
	}
	if err := json.Unmarshal([]byte(text), reply); err != nil {
		return recallResult{}, fmt.Errorf("reading the reply of %s: %w", tool, err)
	}
	return recallResult{reply: text}, nil
}

func meshLearn(ctx context.Context, s *session, text string) (learnResult, error) {
	var reply learnReply
	if err := s.Call(ctx, "mesh_learn", map[string]string{"content": text}, &reply); err != nil {
		return learnResult{}, err
	}
	return learnResult{key: reply.ID, isNew: !reply.Deduplicated}, expect(reply.ID != "", "a memory", reply)
}

func meshRecall(ctx context.Context, s *session, query string, n int) (recallResult, error) {
	var reply recallReply
	result, err := s.search(ctx, "mesh_recall", searchArgs{Query: query, N: n}, &reply)
	if err != nil {
		return recallResult{}, err
	}
	for _, hit := range reply.Results {
		result.keys = append(result.keys, hit.ID)
	}
	return result, expect(reply.Backend == "onnx", "the model to answer", result.reply)
}

func meshImport(_ context.Context, s peerEnv, texts []string) error {
	rows := [][]string{{"content"}}
	for _, text := range texts {
		rows = append(rows, []string{text})
	}
	return importCSV(s.world, rows)
}

func pythonMeshImport(_ context.Context, s peerEnv, texts []string) error {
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
