package team

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"mesh/engine/caller"
	"mesh/engine/git"
	"mesh/engine/guard"
	"mesh/engine/internal/store"
)

// Offer is what joining would share.
type Offer struct {
	Remote   string `json:"remote"`
	Member   string `json:"member"`
	Memories int    `json:"memories"`
	Tasks    int    `json:"tasks"`
	Commits  int    `json:"commits"`  // each once it is pushed
	Withheld int    `json:"withheld"` // private or in quarantine
}

// Offer counts what would leave this machine.
func (t *Team) Offer() (Offer, error) {
	scan := func(row store.Row) (o Offer, err error) {
		err = row.Scan(&o.Memories, &o.Tasks, &o.Commits, &o.Withheld)
		return o, err
	}
	query := fmt.Sprintf(`SELECT (SELECT count(*) FROM memories WHERE %[1]s), (SELECT count(*) FROM items WHERE %[1]s),
		(SELECT count(DISTINCT sha) FROM links CROSS JOIN items ON items.id = item WHERE %[1]s),
		(SELECT count(*) FROM memories WHERE NOT (%[1]s)) + (SELECT count(*) FROM items WHERE NOT (%[1]s))`, store.Visible(caller.Caller{}))
	offer, _, err := store.First(t.db, scan, query)
	if err != nil {
		return Offer{}, fmt.Errorf("counting what would be shared: %w", err)
	}
	return offer, nil
}

// JoinOptions says how to share a namespace.
type JoinOptions struct {
	Remote      string
	Member      string // a MemberName
	Auto        bool
	SameProject bool         // the person says that the log is this project's, whatever it looks like
	Hold        Hold         // what waits for a yes, if the team is a new one
	Unattended  bool         // there is no person here: this is a cloud agent or a CI job
	IsMe        func() error // asked when the team has a member of that name already
}

// ErrOtherProject means that a remote's log is about another project.
var ErrOtherProject = errors.New("that remote holds the memory of another project, so nothing was shared: " +
	"give this one a remote of its own, or add --same-project if the two are one")

// Join shares the namespace through a remote, once that has answered.
// Joining the same log again goes on from where the store left it, under the name that is given now.
func (t *Team) Join(ctx context.Context, options JoinOptions) error {
	address, err := guard.Require("the remote", options.Remote)
	if err != nil {
		return err
	}
	if address.String() != options.Remote {
		return errors.New("the remote's address holds a secret or an odd character, which Mesh will not store")
	}
	return Exclusively(ctx, t.dir, func() error {
		before, err := readStatus(t.db)
		if err != nil {
			return err
		}
		// A hosted agent may reach the same log at another address in each session.
		mayMove := before.Unattended && options.Unattended
		if before.Joined && before.Remote != options.Remote && !mayMove {
			return alreadyShared(before)
		}
		sameLog, hold, err := t.checkLog(ctx, before, options)
		if err != nil {
			return err
		}
		return t.db.Write(func(tx *store.Tx) error {
			if err := noteApprovals(tx, before); err != nil { // what waited goes on waiting, whatever this team holds
				return err
			}
			if !sameLog {
				if err := forgetLog(tx); err != nil {
					return err
				}
			}
			if options.Member != before.Member { // a replica speaks for one member, and this store may be a copy of another's
				if err := tx.Exec("UPDATE replica SET id = ?", options.newReplica()); err != nil {
					return err
				}
			}
			return tx.Exec("UPDATE team SET remote = ?, member = ?, joined = TRUE, auto = ?, hold = ?, unattended = ?",
				address, options.Member, options.Auto, hold, options.Unattended)
		})
	})
}

func alreadyShared(status Status) error {
	return fmt.Errorf("this namespace is shared through %s already: run `mesh team leave` first", status.Remote)
}

// newReplica is the same for all the jobs of one name, so that they share a ref and the remote does not gain one with each.
func (o JoinOptions) newReplica() string {
	if o.Unattended {
		return store.IDOf("unattended " + o.Member)
	}
	return store.NewID()
}

// forgetLog starts afresh, so that nothing of one team's log reaches the next.
func forgetLog(tx *store.Tx) error {
	return tx.Exec(`DELETE FROM team; DELETE FROM team_entities; DELETE FROM team_outbox; DELETE FROM team_batches; DELETE FROM team_refs;
		DELETE FROM team_members; UPDATE team_approvals SET in_outbox = FALSE;
		INSERT INTO team (remote, member, joined, auto, staged, synced_at) VALUES (x'', '', FALSE, FALSE, 0, 0)`)
}

// checkLog fetches a remote's log and makes sure that it may be joined.
// It reports whether that is the log that this store last shared, at whatever address, and what waits for a yes there.
func (t *Team) checkLog(ctx context.Context, before Status, options JoinOptions) (sameLog bool, hold Hold, err error) {
	if before.Joined && before.Member == options.Member && before.Remote == options.Remote {
		return true, before.Hold, nil
	}
	trialDir := t.archiveDir() + ".new"
	defer os.RemoveAll(trialDir)
	archive, err := t.openArchive(ctx, trialDir, options.Remote, options.Unattended)
	if err != nil {
		return false, "", err
	}
	refs, err := fetch(ctx, archive, options.Remote)
	if err != nil {
		return false, "", err
	}
	sameLog, err = t.hasReadFrom(archive, refs.tips)
	if err != nil {
		return false, "", err
	}
	hasMember, projects := survey(archive, refs.tips, options.Member)
	if !sameLog && !options.SameProject {
		if err := t.checkProject(ctx, projects); err != nil {
			return false, "", err
		}
	}
	sameLog = sameLog || before.Remote == options.Remote
	if before.Joined && !sameLog {
		return false, "", alreadyShared(before)
	}
	if hasMember && (!sameLog || before.Member != options.Member) {
		if err := options.IsMe(); err != nil {
			return false, "", err
		}
	}
	hold, _ = readHold(archive, refs.teamTips[settingsRef]) // the sync that follows reports damage
	switch {
	case hold != "":
	case sameLog:
		hold = before.Hold
	case len(refs.tips) == 0:
		hold = options.Hold
	}
	if err := os.RemoveAll(t.archiveDir()); err != nil {
		return false, "", err
	}
	return sameLog, hold, os.Rename(trialDir, t.archiveDir())
}

// hasReadFrom reports whether this store has written or read any batch of a log.
func (t *Team) hasReadFrom(archive *git.Archive, tips map[string]string) (bool, error) {
	for _, tip := range tips {
		for _, commit := range wholeChain(archive, tip) {
			if data, _ := archive.Batch(commit); len(data) == 0 { // a batch that was emptied is the same in every log
				continue
			}
			known, err := t.hasRead(commit, archive.BatchID(commit))
			if err != nil || known {
				return known, err
			}
		}
	}
	return false, nil
}

// survey finds whether anything in a log was written under a member's name, and which projects its writers work on.
func survey(archive *git.Archive, tips map[string]string, member string) (hasMember bool, projects []identity) {
	eachLine(archive, tips, func(_ string, line []byte) {
		head := readHead(line)
		hasMember = hasMember || strings.HasSuffix(head.author, caller.At+member)
		var marker event
		if head.table == projectsTable && json.Unmarshal(line, &marker) == nil {
			projects = append(projects, identityIn(marker.Fields))
		}
	})
	return hasMember, projects
}

func (t *Team) checkProject(ctx context.Context, projects []identity) error {
	if len(projects) == 0 {
		return nil
	}
	mine, err := t.project.identify(ctx)
	if err != nil {
		return fmt.Errorf("identifying the project: %w", err)
	}
	// A writer without a history matches nearly anything, so it is asked only if there is no other.
	hasRoots := func(id identity) bool { return len(id.roots) > 0 }
	if slices.ContainsFunc(projects, hasRoots) {
		projects = slices.DeleteFunc(projects, func(id identity) bool { return id.isRepo && !hasRoots(id) })
	}
	if !slices.ContainsFunc(projects, mine.matches) {
		return ErrOtherProject
	}
	return nil
}

// Leave stops sharing. Everything that is here stays here, and what was shared stays with the team.
func (t *Team) Leave(ctx context.Context) error {
	return Exclusively(ctx, t.dir, func() error {
		return t.db.Write(func(tx *store.Tx) error { return tx.Exec("UPDATE team SET joined = FALSE, auto = FALSE") })
	})
}
