package team

import (
	"context"
	"fmt"
	"strings"

	"mesh/engine/git"
)

// Each prefix on the remote has a copy in team.git. The first release fetches only the writers' refs.
const (
	writerRefs  = "refs/mesh/v1/"
	fetchedRefs = "refs/fetched/"

	teamRefs        = "refs/mesh/team/" // the settings, and when each member synced
	fetchedTeamRefs = "refs/team/"
)

// remoteRefs is the latest commit of each of the remote's refs, without their prefixes.
type remoteRefs struct {
	tips     map[string]string // by writer
	teamTips map[string]string
}

// fetch brings an archive up to date.
func fetch(ctx context.Context, archive *git.Archive, remote string) (remoteRefs, error) {
	mirrors := []git.Mirror{{From: writerRefs, To: fetchedRefs}, {From: teamRefs, To: fetchedTeamRefs}}
	if err := archive.Fetch(ctx, remote, mirrors...); err != nil {
		return remoteRefs{}, err
	}
	refs, err := archive.Refs()
	if err != nil {
		return remoteRefs{}, fmt.Errorf("listing the team's refs: %w", err)
	}
	return remoteRefs{tips: under(fetchedRefs, refs), teamTips: under(fetchedTeamRefs, refs)}, nil
}

func under(prefix string, refs map[string]string) map[string]string {
	tips := map[string]string{}
	for ref, tip := range refs {
		if name, found := strings.CutPrefix(ref, prefix); found {
			tips[name] = tip
		}
	}
	return tips
}

// pushTeamRef gives one of the team's refs a new commit of one line, unless someone has moved it since the fetch.
func (s *syncer) pushTeamRef(ctx context.Context, name, parent string, line []byte) error {
	commit, err := s.archive.Commit(parent, append(line, '\n'))
	if err != nil {
		return err
	}
	update := git.RefUpdate{Ref: teamRefs + name, Commit: commit, Over: s.teamTips[name]}
	if err := s.archive.Push(ctx, s.status.Remote, []git.RefUpdate{update}); err != nil {
		return err
	}
	s.teamTips[name] = commit
	return s.archive.SetRef(fetchedTeamRefs+name, commit)
}
