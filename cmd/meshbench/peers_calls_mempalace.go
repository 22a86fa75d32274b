package main

import (
	"context"
	"strings"
)

type drawer struct {
	ID string `json:"drawer_id"`
}

func palaceLearn(ctx context.Context, s *session, text string) (learnResult, error) {
	var reply struct {
		drawer
		Reason, Error string
	}
	args := map[string]string{"content": text, "wing": "shop", "room": "notes"}
	if err := s.Call(ctx, "mempalace_add_drawer", args, &reply); err != nil {
		return learnResult{}, err
	}
	return learnResult{key: reply.ID, isNew: reply.Reason == ""}, expect(reply.ID != "" && reply.Error == "", "a drawer", reply)
}

func palaceRecall(ctx context.Context, s *session, query string, n int) (recallResult, error) {
	var reply struct{ Results []drawer }
	result, err := s.search(ctx, "mempalace_search", searchArgs{Query: query, Limit: n}, &reply)
	if err != nil {
		return recallResult{}, err
	}
	for _, hit := range reply.Results {
		whole, _, _ := strings.Cut(hit.ID, "_chunk_")
		result.keys = append(result.keys, whole)
	}
	return result, expect(len(result.keys) > 0, "the nearest drawers", result.reply)
}
