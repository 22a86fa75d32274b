package hooks

import (
	"context"
	"errors"
	"strings"
	"time"

	"mesh/engine/git"
	"mesh/engine/session"
	"mesh/installer/host"
)

// beforeTool adds the session to a call of one of Mesh's tools, or else tells what is known of the files to be edited.
func (h *handler) beforeTool(ctx context.Context) error {
	if updated := h.host.NameSession(h.tool(), h.Input.raw, h.caller.Session); updated != nil {
		_, _ = h.Stdout.Write(updated)
		return nil
	}
	paths := h.editedPaths()
	if len(paths) == 0 {
		return nil
	}
	if !h.acceptsText(host.PreTool) {
		return h.noteEarlierMarks(ctx)
	}

	// Either is worth telling without the other.
	warning, warningErr := h.collisionWarning(paths)
	memories, memoriesErr := h.fileMemories(ctx, paths)
	h.tell(warning + memories)
	return errors.Join(warningErr, memoriesErr)
}

func (h *handler) afterTool(ctx context.Context) error {
	if paths := h.editedPaths(); len(paths) > 0 {
		return h.afterEdit(ctx, paths)
	}
	if h.isDecision() {
		request, err := h.requestAfterDecision()
		h.tell(request)
		return err
	}
	shellErr := h.afterShell(ctx)
	commitErr := h.recordShellCommit(ctx)
	return errors.Join(shellErr, commitErr)
}

// afterEdit records the edited files, and tells of the memories that the edit has put in doubt.
// It warns of collisions only if the host could not be told before the edit.
func (h *handler) afterEdit(ctx context.Context, paths []string) error {
	doubts, doubtsErr := h.doubtsFromEdit(ctx, paths)

	var warning string
	var warningErr error
	if !h.acceptsText(host.PreTool) && h.acceptsText(host.PostTool) {
		warning, warningErr = h.collisionWarning(paths)
	}

	edit := h.editEvent()
	var notice, request string
	recordErr := h.recordActivity(func(s *session.Activity) {
		for _, path := range paths {
			s.Touch(path)
		}
		notice = h.doubtNotice(s, doubts)
		request = h.requestIn(s, edit)
	})
	h.tell(warning + notice + request)
	return errors.Join(doubtsErr, warningErr, recordErr)
}

// editedPaths lists the edited files that lie in the project, relative to its top.
func (h *handler) editedPaths() []string { return h.inProject(h.edited()) }

// inProject lists those of some files that lie in the project, relative to its top.
func (h *handler) inProject(files []string) (paths []string) {
	if h.project.Root == "" {
		return nil
	}
	for _, file := range files {
		if path, inside := git.Relative(h.project.Root, h.caller.Dir, file); inside {
			paths = append(paths, path)
		}
	}
	return paths
}

// maxCommitAge is how old a commit may be, and still be the one that a command made.
const maxCommitAge = 2 * time.Minute

// recordShellCommit stands in for the post-commit hook, where a host's shell switches git's hooks off.
func (h *handler) recordShellCommit(ctx context.Context) error {
	p := h.project
	if p.Repo == nil || p.Clone.ID == "" || p.Caller.ReadOnly {
		return nil
	}
	command := h.command()
	if !strings.Contains(command, "git") || !strings.Contains(command, "commit") {
		return nil
	}
	head, found, err := p.Repo.Find(ctx, "HEAD")
	if err != nil || !found {
		return err
	}

	// The command may have failed, or only mentioned a commit. It made HEAD if it holds HEAD's subject.
	unquote := strings.NewReplacer(`\`, "", `"`, "", `'`, "").Replace
	if time.Since(head.Time) > maxCommitAge || !strings.Contains(unquote(command), unquote(head.Subject())) {
		return nil
	}
	return p.Tasks.NoteCommit(p.Caller, head.SHA, p.Repo.Branch(ctx))
}
