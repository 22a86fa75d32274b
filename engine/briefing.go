package engine

import (
	"cmp"
	"context"
	"path/filepath"

	"mesh/engine/brief"
	"mesh/engine/caller"
	"mesh/engine/config"
	"mesh/engine/guard"
	"mesh/engine/network/discover"
)

// Briefed is Brief's reply.
type Briefed struct {
	brief.Brief
	Scope
}

// Brief tells an agent where the project stands.
func (e *Engine) Brief(ctx context.Context, c caller.Caller, request brief.Request) (Briefed, error) {
	return audited(ctx, e.Ledger, c, "brief", Reads, func(p *Project) (Briefed, error) { return e.brief(ctx, p, request, p.seat) })
}

// BriefSubagent is Brief without the mail and the persona, which are its parent's.
func (e *Engine) BriefSubagent(ctx context.Context, c caller.Caller, request brief.Request) (Briefed, error) {
	return audited(ctx, e.Ledger, c, "brief", Reads, func(p *Project) (Briefed, error) { return e.brief(ctx, p, request, nil) })
}

func (e *Engine) brief(ctx context.Context, p *Project, request brief.Request, seat *Seat) (out Briefed, err error) {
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
	apart, err := e.ApartNote(p.Place)
	if err != nil {
		return out, err
	}
	if apart != "" {
		problems = append(problems, apart)
	}
	from.Problems, request.MaxTokens = problems, cmp.Or(request.MaxTokens, settings.Brief.MaxTokens)
	if seat != nil {
		from.Post = seat.post()
	}
	built, err := brief.Build(p.Caller, request, from)
	if seat != nil {
		seat.Deliver(seat.Me, built.Shown)
	}
	return Briefed{built, p.quoting()}, err
}

// post is the seat's part of the brief. A fault in the network only leaves it out.
func (s *Seat) post() (post brief.Post) {
	const listed = 10
	post.Persona = s.persona()
	if post.Mail, _ = s.Inbox(s.Me, false, listed); len(post.Mail) == listed {
		post.Unread, _ = s.Unread(s.Me)
	}
	if company, _ := s.HasCompany(s.Me); company {
		post.Address = s.Me.Name()
	}
	return post
}

// persona is the approved one, unless this work tree's manifest has come to say something else.
func (s *Seat) persona() string {
	approved := s.Me.Agent.Persona
	if approved == "" {
		return ""
	}
	if m := discover.Read(filepath.Join(s.Me.Worktree, s.Me.Agent.Folder)); m.Exists() && m.Persona != approved {
		return ""
	}
	return approved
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
