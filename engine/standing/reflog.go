package standing

import (
	"slices"
	"strconv"
	"strings"

	"mesh/engine/git"
)

// Git's reflogs tell what a branch did while Mesh was not looking. All lists of moves here are newest first.

const (
	mostMoves      = 1000
	mostMovesOfAll = 20_000 // of all branches together
)

// position is where a branch got to.
type position struct {
	tip  string
	made string // the last commit that was written on it, if any was since the tie's tip
}

func secondsOf(move git.ReflogEntry) int64 {
	seconds, _ := strconv.ParseInt(strings.TrimSuffix(move.Time, "}"), 10, 64) // a mangled date is from 1970
	return seconds
}

// isAsSeen reports whether a move is the one that put the branch where the tie last saw it.
func (t *tie) isAsSeen(move git.ReflogEntry) bool {
	return move.SHA == t.Tip && secondsOf(move) <= t.SeenAt/1000
}

func makesCommit(move git.ReflogEntry) bool {
	return strings.HasPrefix(move.Action, "commit:") || strings.HasPrefix(move.Action, "commit (amend):") ||
		strings.HasPrefix(move.Action, "cherry-pick:") || strings.HasPrefix(move.Action, "revert:")
}

func startsBranch(move git.ReflogEntry) bool {
	return strings.HasPrefix(move.Action, "branch: Created from ") || strings.HasPrefix(move.Action, "branch: Reset to ")
}

// lastMade is the newest commit that some moves wrote, or "".
func lastMade(moves []git.ReflogEntry) string {
	if i := slices.IndexFunc(moves, makesCommit); i >= 0 {
		return moves[i].SHA
	}
	return ""
}

// sinceStart cuts a branch's moves at the last time that it was made anew.
func sinceStart(moves []git.ReflogEntry) (recent []git.ReflogEntry, found bool) {
	if i := slices.IndexFunc(moves, startsBranch); i >= 0 {
		return moves[:i+1], true
	}
	return moves, false
}

// movesSinceSeen picks a branch's moves since the tie saw it. same is false if it is another branch under the old name.
func (t *tie) movesSinceSeen(moves []git.ReflogEntry) (since []git.ReflogEntry, same bool) {
	moves, hasStart := sinceStart(moves)
	if i := slices.IndexFunc(moves, t.isAsSeen); i >= 0 {
		return moves[:i], true
	}
	return moves, !hasStart || secondsOf(moves[len(moves)-1]) < t.SeenAt/1000 // git expires old moves
}

// newNameOf finds, among the moves of all branches, the one that a branch was renamed to.
func newNameOf(branch string, since int64, moves []git.ReflogEntry) string {
	for _, move := range slices.Backward(moves) {
		if strings.HasPrefix(move.Action, "Branch: renamed refs/heads/"+branch+" to ") && secondsOf(move) >= since/1000 {
			return move.Ref
		}
	}
	return ""
}

// stay is the time that a work tree spent on one branch, or detached.
type stay struct {
	branch string
	moves  []git.ReflogEntry // the oldest is the arrival
	leftAt int64             // in Unix seconds; zero if it is still there
	next   string            // the branch that it left for
}

// staysOf splits a work tree's moves at each checkout, oldest stay first. current is the branch that is checked out now.
func staysOf(moves []git.ReflogEntry, current string) []stay {
	stays := []stay{{branch: current}}
	for _, move := range moves {
		last := &stays[len(stays)-1]
		last.moves = append(last.moves, move)

		route, isCheckout := strings.CutPrefix(move.Action, "checkout: moving from ")
		if !isCheckout {
			continue
		}
		from, _, _ := strings.Cut(route, " to ")
		if git.IsHash(from) {
			from = ""
		}
		stays = append(stays, stay{branch: from, leftAt: secondsOf(move), next: last.branch})
	}
	slices.Reverse(stays)
	return stays
}

// replay follows the tie's branch through a work tree's stays, and returns its last one with where it got to.
func (t *tie) replay(stays []stay) (last stay, end position, found bool) {
	for _, s := range stays {
		isOver := s.leftAt != 0 && s.leftAt < t.SeenAt/1000
		if s.branch != t.Branch || isOver || len(s.moves) == 0 {
			continue
		}

		since := s.moves
		if !found {
			i := slices.IndexFunc(s.moves, func(move git.ReflogEntry) bool { return move.SHA == t.Tip })
			if i < 0 {
				continue
			}
			since = s.moves[:i]
		} else if t.Branch == "" || s.moves[len(s.moves)-1].SHA != end.tip { // the name has been used again
			break
		}
		last = s
		found = true
		end.tip = s.moves[0].SHA
		if made := lastMade(since); made != "" {
			end.made = made
		}
	}
	return last, end, found
}
