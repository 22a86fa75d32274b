package hooks

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"mesh/capture"
	"mesh/capture/transcript"
	"mesh/engine/session"
	"mesh/installer/host"
)

const nudge = "If that settled something lasting, record it with mesh_learn (memory_type decision), with the reason."

func (m *moment) afterTool(ctx context.Context) error {
	if paths := m.paths(); len(paths) > 0 {
		return m.afterEdit(paths)
	}
	if !m.settles() {
		return m.witnessShell(ctx)
	}
	return m.tellOnce(m.tool()+m.ToolUse, nudge)
}

func (m *moment) afterEdit(paths []string) (err error) {
	if !m.hears(host.PreTool) && m.hears(host.PostTool) {
		var warning string
		warning, err = m.warnOfCollisions(paths)
		m.tell(warning)
	}
	return errors.Join(err, m.act(func(s *session.Activity) {
		for _, path := range paths {
			s.Touch(path)
		}
	}))
}

// justNow is how old a commit may be, and still be the one that a command made.
const justNow = 2 * time.Minute

// witnessShell stands in for the post-commit hook, where a host's shell switches git's hooks off.
func (m *moment) witnessShell(ctx context.Context) error {
	command, p := m.command(), m.project
	if p.Repo == nil || p.Clone.ID == "" || p.Caller.ReadOnly || !strings.Contains(command, "git") || !strings.Contains(command, "commit") {
		return nil
	}
	head, found, err := p.Repo.Find(ctx, "HEAD")
	// The command may have failed, or only mentioned a commit. Holding the subject, it is direct evidence.
	quoted := strings.NewReplacer(`\`, "", `"`, "", `'`, "")
	if !found || time.Since(head.Time) > justNow || !strings.Contains(quoted.Replace(command), quoted.Replace(head.Subject())) {
		return err
	}
	return p.Tasks.NoteCommit(p.Caller, head.SHA, p.Repo.Branch(ctx))
}

func (m *moment) stop(ctx context.Context) error {
	answer, path := cmp.Or(m.LastMessage, m.Response), m.transcript()
	if m.engine.Projects.Policy.MayReadPrivate(m.caller) {
		answer = "" // it may quote what other agents get only by asking
	} else if answer == "" {
		answer = transcript.LastAnswer(path)
	}
	err := m.act(func(s *session.Activity) { s.Summarise(answer) })
	if err == nil && m.project.Clone.ID != "" && (m.project.Clone.CaptureAtStop || m.engine.Settings.EnableAutoSync) {
		_, err = capture.Propose(ctx, m.engine, m.caller, path)
	}
	return err
}
