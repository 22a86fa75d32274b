package codemap

import (
	"context"

	"mesh/engine/caller"
	"mesh/engine/code/fit"
	"mesh/engine/memory"
)

// Budgeted is a request that has a budget of tokens.
type Budgeted interface {
	Budget() int // 0 for the default
}

// Fitted is an operation with its reply cut to the request's budget.
func Fitted[Request Budgeted, Reply any, Pointer interface {
	*Reply
	fit.Reply
}](operation func(context.Context, caller.Caller, Request) (Reply, error)) func(context.Context, caller.Caller, Request) (Reply, error) {
	return func(ctx context.Context, c caller.Caller, request Request) (reply Reply, err error) {
		tokens, err := fit.Budget(request.Budget())
		if err != nil {
			return reply, err
		}
		reply, err = operation(ctx, c, request)
		if err != nil {
			return reply, err
		}
		fit.Within(tokens, Pointer(&reply))
		return reply, nil
	}
}

// Budget implements Budgeted.
func (r LookupRequest) Budget() int { return r.MaxTokens }

// Budget implements Budgeted.
func (r ImpactRequest) Budget() int { return r.MaxTokens }

// Budget implements Budgeted. It lifts the default budget for a caller who asks for more results than the default.
func (r SearchRequest) Budget() int {
	if r.MaxTokens == 0 && r.N != nil && *r.N > defaultHits {
		return fit.MostTokens
	}
	return r.MaxTokens
}

// Parts implements fit.Reply.
func (r *LookupReply) Parts() []fit.Part {
	parts := r.Found.Parts()
	for i := range r.Memories {
		parts = append(parts, memoryParts("memories", &r.Memories[i])...)
	}
	for i := range r.Tasks {
		parts = append(parts, fit.Text("tasks", &r.Tasks[i].Summary, fit.Aside))
	}
	return append(parts, fit.List("tasks", &r.Tasks, fit.Aside).AtLeast(1), fit.List("history", &r.History, fit.Aside))
}

// Parts implements fit.Reply.
func (r *ImpactReply) Parts() []fit.Part {
	parts := r.Impacted.Parts()
	for i := range r.ToCheck {
		parts = append(parts, memoryParts("memories_to_check", &r.ToCheck[i])...)
	}
	return parts
}

// Parts implements fit.Reply.
func (r *SearchReply) Parts() []fit.Part {
	parts := []fit.Part{
		fit.List("results", &r.Results, fit.Outline).AtLeast(1),
		fit.List("files", &r.Files, fit.Outline).AtLeast(1),
		fit.List("commits", &r.Commits, fit.Outline).AtLeast(1),
		fit.List("memories", &r.Memories, fit.Outline).AtLeast(memoriesBesideCode),
		fit.List("other_possible", &r.OtherPossible, fit.Aside),
	}
	for i := range r.Memories {
		parts = append(parts, memoryParts("memories", &r.Memories[i].Memory)...)
	}
	return parts
}

// memoryParts shortens a long memory, and leaves its id and its marks.
func memoryParts(name string, m *memory.Memory) []fit.Part {
	return []fit.Part{
		fit.Text(name, &m.Content, fit.Useful),
		fit.List(name, &m.Files, fit.Useful).AtLeast(1),
	}
}
