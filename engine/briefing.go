package engine

import (
	"cmp"
	"context"

	"mesh/engine/brief"
	"mesh/engine/caller"
	"mesh/engine/config"
	"mesh/engine/guard"
)

// Briefed is Brief's reply.
type Briefed struct {
	brief.Brief
	Scope
}

// Brief tells an agent where the project stands.
func (e *Engine) Brief(ctx context.Context, c caller.Caller, request brief.Request) (Briefed, error) {
	return audited(ctx, e.Ledger, c, "brief", Reads, func(p *Project) (Briefed, error) { return e.brief(ctx, p, request) })
}

func (e *Engine) brief(ctx context.Context, p *Project, request brief.Request) (out Briefed, err error) {
	from := brief.Sources{Namespace: p.Name(), Memories: p.Memories, Tasks: p.Tasks, Sessions: p.Sessions(), Branch: p.branch(ctx),
		Code: e.peekIndex(p.Place).Summary()}
	if from.Shared, err = e.personal(p); err != nil {
		return out, err
	}
	health, err := e.Health(p.Place)
	if err != nil {
		return out, err
	}
	settings, problems := p.Config()
	for _, h := range health {
		if h.Problem != "" {
			problems = append(problems, h.Problem)
		}
		if h.Subject == HookSubject(p.Caller.Agent, "session-start") && h.OKAt != 0 {
			from.LastSeen = h.OKAt.Local()
		}
	}
	from.Problems, request.MaxTokens = problems, cmp.Or(request.MaxTokens, settings.Brief.MaxTokens)
	built, err := brief.Build(p.Caller, request, from)
	return Briefed{built, p.quoting()}, err
}

// Config reads the place's .mesh.toml, and says what is wrong with it.
func (p Place) Config() (settings config.Project, problems []string) {
	if p.Root == "" {
		return config.DefaultProject(), nil
	}
	settings, err := config.LoadProject(p.Root)
	problems = settings.Unknown
	if err != nil {
		problems = []string{err.Error()}
	}
	for i, problem := range problems { // they quote a stranger's file
		if text := guard.Bounded(problem, 300); text.GivesOrders() {
			problems[i] = config.ProjectFile + " has an error: open it and look"
		} else {
			problems[i] = text.String()
		}
	}
	return settings, problems
}
