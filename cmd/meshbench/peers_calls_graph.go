package main

import (
	"context"
	"crypto/sha256"
	"fmt"
)

type entity struct {
	Name         string   `json:"name"`
	Type         string   `json:"entityType"`
	Observations []string `json:"observations"`
}

type graph struct {
	Entities []entity `json:"entities"`
}

func entityFor(text string) entity {
	name := fmt.Sprintf("%.6x", sha256.Sum256([]byte(text)))
	return entity{Name: name, Type: "fact", Observations: []string{text}}
}

func graphLearn(ctx context.Context, s *session, text string) (learnResult, error) {
	e := entityFor(text)
	var created []entity
	if err := s.Call(ctx, "create_entities", graph{Entities: []entity{e}}, &created); err != nil {
		return learnResult{}, err
	}
	return learnResult{key: e.Name, isNew: len(created) == 1}, nil
}

func graphRecall(ctx context.Context, s *session, query string, _ int) (recallResult, error) {
	var reply graph
	result, err := s.search(ctx, "search_nodes", searchArgs{Query: query}, &reply)
	if err != nil {
		return recallResult{}, err
	}
	for _, e := range reply.Entities {
		result.keys = append(result.keys, e.Name)
	}
	return result, expect(reply.Entities != nil, "a list of entities", result.reply)
}

func graphImport(ctx context.Context, s peerEnv, texts []string) error {
	var all graph
	for _, text := range texts {
		all.Entities = append(all.Entities, entityFor(text))
	}
	return s.with(ctx, func(s *session) error { return s.Call(ctx, "create_entities", all, nil) })
}
