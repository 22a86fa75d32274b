package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// transcript is one labelled session of a person with an agent.
type transcript struct {
	Name  string           `json:"-"`
	Turns []transcriptTurn `json:"turns"`
}

// transcriptTurn is a prompt, and all that the agent did about it.
type transcriptTurn struct {
	Prompt string           `json:"prompt"`
	Steps  []transcriptStep `json:"steps"`
	Answer string           `json:"answer"`
	Lesson string           `json:"lesson"` // what a later agent should know; empty in an ordinary turn
}

// transcriptStep is one use of a tool.
type transcriptStep struct {
	Tool    string `json:"tool"` // shell, read, edit or other
	Command string `json:"command"`
	File    string `json:"file"`
	Old     string `json:"old"`
	New     string `json:"new"`
	Output  string `json:"output"`
	Failed  bool   `json:"failed"`
	Fix     string `json:"fix"` // the memory that would have helped with the failure, if there is one
}

// readTranscripts reads a folder's JSON files, in the order of their names.
func readTranscripts(dir string) ([]transcript, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var transcripts []transcript
	for _, entry := range entries {
		name, isJSON := strings.CutSuffix(entry.Name(), ".json")
		if !isJSON {
			continue
		}
		data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return nil, err
		}
		t := transcript{Name: name}
		if err := json.Unmarshal(data, &t); err != nil {
			return nil, fmt.Errorf("reading %s: %w", entry.Name(), err)
		}
		transcripts = append(transcripts, t)
	}
	if len(transcripts) == 0 {
		return nil, fmt.Errorf("%s has no transcript: name a folder of .json files", dir)
	}
	return transcripts, nil
}
