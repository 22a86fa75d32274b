package team

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"mesh/engine/git"
	"mesh/engine/guard"
	"mesh/engine/internal/store"
	"mesh/engine/task"
)

// A commit is spoken of only once a remote of the code has it. Until then its links stay here.

// neverSent is the SQL condition on the links that the team has not heard of.
const neverSent = "NOT EXISTS (SELECT 1 FROM team_entities WHERE entity = links.id AND standing != 'unsent')"

// findPushedCommits asks git which of the commits that the team has not heard of are pushed by now.
func (s *syncer) findPushedCommits(ctx context.Context) error {
	if s.project.Repo == nil {
		return nil
	}
	waiting, err := store.All(s.db, store.Column[string], "SELECT DISTINCT sha FROM links WHERE "+neverSent)
	if err != nil {
		return fmt.Errorf("listing the commits that wait: %w", err)
	}
	s.pushedCommits, err = s.project.Repo.Pushed(ctx, waiting)
	return err
}

// isPushed reports whether the team may hear of a commit. It may if it has already.
func (m *merger) isPushed(sha string) (bool, error) {
	if _, found := slices.BinarySearch(m.pushedCommits, sha); found {
		return true, nil
	}
	return store.Value[bool](m.tx, "SELECT TRUE FROM links CROSS JOIN team_entities ON entity = id WHERE sha = ? LIMIT 1", sha)
}

func (m *merger) isLinkPushed(link string) (bool, error) {
	sha, err := store.Value[string](m.tx, "SELECT sha FROM links WHERE id = ?", link)
	if err != nil {
		return false, err
	}
	return m.isPushed(sha)
}

// stagePushedCommits sends the links that waited for their commits, and the tasks that quote those commits.
func (m *merger) stagePushedCommits() error {
	scan := func(row store.Row) (link struct{ id, item, sha string }, err error) {
		err = row.Scan(&link.id, &link.item, &link.sha)
		return link, err
	}
	links, err := store.All(m.tx, scan, `SELECT id, item, sha FROM links
		WHERE sha IN (SELECT value FROM json_each(?)) AND id NOT IN (SELECT entity FROM team_entities)`, store.List(m.pushedCommits))
	if err != nil {
		return fmt.Errorf("listing the links of pushed commits: %w", err)
	}
	var entities []string
	for _, link := range links {
		entities = append(entities, link.id)
		quotes, err := task.QuotesCommit(m.tx, link.item, link.sha)
		if err != nil {
			return err
		}
		if quotes {
			if err := m.fallBehind(link.item); err != nil {
				return err
			}
			entities = append(entities, link.item)
		}
	}
	return m.stageAll(entities)
}

// fallBehind has a shared row sent whole when it is next staged.
func (m *merger) fallBehind(entity string) error {
	return m.tx.Exec("UPDATE team_entities SET standing = 'behind' WHERE entity = ? AND standing = 'level'", entity)
}

// dropUnpushedSubjects keeps back the note and summary that a task took from a commit that closed it.
func (m *merger) dropUnpushedSubjects(e event) error {
	for _, name := range []string{"note", "summary"} {
		text := e.Fields.text(name)
		if text == "" {
			continue
		}
		commits, err := task.CommitsWithSubject(m.tx, e.Entity, text)
		if err != nil {
			return err
		}
		known := len(commits) == 0
		for _, sha := range commits {
			pushed, err := m.isPushed(sha)
			if err != nil {
				return err
			}
			known = known || pushed
		}
		if !known {
			delete(e.Fields, name)
		}
	}
	return nil
}

// addEvidence describes a link's commit, which a teammate's clone may not have.
func (m *merger) addEvidence(e event) error {
	evidence, err := task.EvidenceOf(m.tx, e.Fields.text("sha"))
	if err != nil {
		return fmt.Errorf("describing a linked commit: %w", err)
	}
	e.Fields.set("subject", evidence.Subject)
	e.Fields.set("files", strings.Join(evidence.Files, "\n"))
	e.Fields.set("committed_at", int64(evidence.At))
	e.Fields.set("replaces", strings.Join(evidence.Replaces, " "))
	return nil
}

// takeEvidence records the commit that a teammate's link describes.
func takeEvidence(tx *store.Tx, fields fieldValues) error {
	subject := guard.Bounded(fields.text("subject"), guard.MaxText)
	files := guard.Bounded(fields.text("files"), guard.MaxText)
	at, _ := timeColumn("committed_at").value(fields["committed_at"])
	replaces := slices.DeleteFunc(strings.Fields(fields.text("replaces")), func(sha string) bool { return !git.IsHash(sha) })
	return task.TakeEvidence(tx, fields.text("sha"), subject, files, store.Time(at.(int64)), replaces)
}
