package memories

import (
	"context"
	"errors"
	"time"

	"mesh/engine/code"
	"mesh/engine/code/index"
	"mesh/engine/memory"
	"mesh/engine/project"
)

// askRepository puts a question to the project's commits and documents. What goes wrong is only a warning, since the memories have answered.
func (o *Ops) askRepository(ctx context.Context, p *project.Project, search memory.Search) (passages []code.Passage, warnings []string) {
	const patience = 5 * time.Second // for the first reading of a large work tree
	if p.Clone.ID == "" {            // Mesh does not know this folder, and reading creates nothing
		return nil, nil
	}
	readHistory := p.StartHistory(ctx)

	question := code.Question{Query: search.Query.Query, Meaning: search.Meaning, Embedder: o.embedder, Model: o.embedder.Calibration()}
	reading, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	err := o.projects.Indexes.View(reading, p.Place, func(g *index.Graph) (err error) {
		past, _ := readHistory()
		passages, err = question.Answer(ctx, g, past)
		return err
	})
	past, warnings := readHistory()
	if errors.Is(err, context.DeadlineExceeded) {
		warnings = append(warnings, "the documents are not indexed yet, and were not searched: `mesh code index` does that")
		passages, err = question.Answer(ctx, nil, past)
	}
	if err != nil {
		warnings = append(warnings, "the commits and documents could not be searched: "+err.Error())
	}
	return passages, warnings
}
