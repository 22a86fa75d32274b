package main

import (
	"context"
	"regexp"
	"strings"
)

// mnemoLearn keeps to categories that are exempt from the cap of 200 memories.
// It uses two, since a search gives at most three of each.
func mnemoLearn(ctx context.Context, s *session, text string) (learnResult, error) {
	category := "architecture"
	if len(text)%2 == 1 {
		category = "preference"
	}
	reply, err := s.Text(ctx, "mnemo_remember", map[string]string{"content": text, "category": category})
	if err != nil {
		return learnResult{}, err
	}
	if strings.HasPrefix(reply, "rejected: ") { // it takes the text for a question or an order
		return learnResult{}, nil
	}
	_, kept, _ := strings.Cut(reply, ": ")
	result := learnResult{key: strings.TrimSpace(kept), isNew: true}
	return result, expect(strings.HasPrefix(reply, "Stored memory #"), "a stored memory", reply)
}

func mnemoRecall(ctx context.Context, s *session, query string, _ int) (recallResult, error) {
	reply, err := s.Text(ctx, "mnemo_search_memory", searchArgs{Query: query, Deep: true})
	if err != nil {
		return recallResult{}, err
	}
	result := recallResult{keys: mnemoHits(reply), reply: reply}
	isAnswer := len(result.keys) > 0 || strings.HasPrefix(reply, "No memories found")
	return result, expect(isAnswer, "memories, or word that there are none", reply)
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
