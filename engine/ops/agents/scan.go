package agents

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"mesh/engine/caller"
	"mesh/engine/concurrent"
	"mesh/engine/guard"
	"mesh/engine/network"
	"mesh/engine/network/discover"
	"mesh/engine/project"
)

// DefaultScanDepth is how many levels a scan goes below its root.
const DefaultScanDepth = 5

// ScanStatus is what a scan makes of a folder.
type ScanStatus string

const (
	Unknown    ScanStatus = "new"
	Restorable ScanStatus = "restorable" // its [agent] table has an id that the registry lacks
	Registered ScanStatus = "registered"
	Ungrouped  ScanStatus = "ungrouped" // registered, in a group that nobody chose
	Moved      ScanStatus = "moved"     // registered at a folder that is gone
	Skipped    ScanStatus = "skipped"
	Copy       ScanStatus = "copy" // another work tree or clone of a project
	Broken     ScanStatus = "broken"
)

// IsOffered reports whether approving such a folder would change something.
func (s ScanStatus) IsOffered() bool {
	return s == Unknown || s == Restorable || s == Ungrouped || s == Moved
}

// Candidate is a folder with the signs of an agent project. Its profile and group are those that it has, or would get.
type Candidate struct {
	Path   string     `json:"path"`
	Status ScanStatus `json:"status"`
	network.Profile
	Group        string        `json:"group"`
	OfferedGroup string        `json:"offered_group,omitempty"` // of one that is ungrouped
	CopyOf       string        `json:"copy_of,omitempty"`
	Signs        []string      `json:"signs"`
	Pending      *PersonaOffer `json:"pending_persona,omitempty"`
	Problem      string        `json:"problem,omitempty"`

	projectKey       string // the same for all work trees and clones
	isLinkedWorktree bool
	groupOrigin      string
}

func (c *Candidate) markCopyOf(original string) {
	c.Status = Copy
	c.CopyOf = original
	c.Pending = nil
}

// ScanReply lists the agent projects under a folder.
type ScanReply struct {
	Root       string             `json:"root"`
	Candidates []Candidate        `json:"candidates"`
	Problems   []discover.Problem `json:"problems,omitempty"`
	Folders    int                `json:"folders"`
	Links      int                `json:"links_not_followed"`
}

// Scan looks for agent projects under a folder. It only reads.
func (o *Ops) Scan(ctx context.Context, c caller.Caller, root string, depth int) (ScanReply, error) {
	net, done, err := o.manage(c, project.Reads)
	if err != nil {
		return ScanReply{}, err
	}
	defer done()
	if depth < 0 {
		return ScanReply{}, fmt.Errorf("the depth is %d: give 0 or more", depth)
	}
	root, err = existingFolder(c, root)
	if err != nil {
		return ScanReply{}, err
	}
	found, err := discover.Walk(ctx, root, depth, o.places.CanBeProject)
	if err != nil {
		return ScanReply{}, err
	}

	candidates := make([]Candidate, len(found.Projects))
	err = concurrent.Each(len(candidates), func(i int) (err error) { // each may run git
		candidates[i], err = o.candidateAt(ctx, net, root, found.Projects[i])
		return err
	})
	if err != nil {
		return ScanReply{}, err
	}
	markCopies(candidates)
	dropPointlessOffers(candidates)
	return ScanReply{Root: root, Candidates: candidates, Problems: found.Problems, Folders: found.Folders, Links: found.Links}, nil
}

func (o *Ops) candidateAt(ctx context.Context, net *network.Network, root, dir string) (Candidate, error) {
	place, problem := o.places.Peek(ctx, dir) // a broken repository is listed as such
	place.Root = cmp.Or(place.Root, dir)
	f := folder{dir: dir, place: place, manifest: discover.Read(dir)}
	if problem == nil {
		problem = f.manifest.Problem
	}

	agent, known, err := f.registeredAgent(net)
	if err != nil {
		return Candidate{}, err
	}
	skipped, err := net.IsSkipped(dir)
	if err != nil {
		return Candidate{}, err
	}
	offered := f.newAgent()
	offered.GroupUnder(root)
	if known {
		offered.ID = agent.ID
		offered.Clone = agent.Clone
	}
	if err := net.Preview(&offered); err != nil {
		return Candidate{}, err
	}
	if !known {
		agent = offered
		agent.ID = f.manifest.ID
	}

	c := Candidate{
		Path:             dir,
		Profile:          agent.Profile,
		Group:            agent.Group,
		Signs:            f.manifest.Signs,
		Pending:          pendingPersona(agent, f.manifest),
		projectKey:       projectKey(ctx, place) + "\n" + offered.Folder,
		isLinkedWorktree: place.Repo != nil && place.Repo.GitDir != place.Repo.CommonDir,
		groupOrigin:      offered.GroupOrigin,
	}
	if problem != nil {
		c.Problem = guard.OneLine(problem.Error())
	}
	switch {
	case known && agent.Health() == network.Unreachable:
		c.Status = Moved
	case known && agent.Root != dir:
		c.markCopyOf(agent.Root)
	case known && agent.HasDefaultGroup():
		c.Status = Ungrouped
		c.OfferedGroup = offered.Group
	case known:
		c.Status = Registered
	case skipped:
		c.Status = Skipped
	case problem != nil:
		c.Status = Broken
	case f.manifest.HasTable && f.manifest.ID == offered.ID:
		c.Status = Restorable
	default:
		c.Status = Unknown
	}
	return c, nil
}

func projectKey(ctx context.Context, place project.Place) string {
	if place.Clone.Namespace != "" {
		return place.Clone.Namespace
	}
	if place.Repo == nil {
		return place.Root
	}
	origin, _ := place.Repo.Origin(ctx) // without one, only its work trees are copies of it
	return cmp.Or(origin, place.Repo.CommonDir)
}

// markCopies offers each project once: in a main work tree rather than a linked one, and not at all if that was skipped.
func markCopies(candidates []Candidate) {
	originals := map[string]string{}
	for _, linked := range []bool{false, true} {
		for i := range candidates {
			c := &candidates[i]
			if c.isLinkedWorktree != linked || !c.Status.IsOffered() && c.Status != Skipped {
				continue
			}
			original, seen := originals[c.projectKey]
			switch {
			case !seen:
				originals[c.projectKey] = c.Path
			case c.Status != Skipped && c.Status != Ungrouped:
				c.markCopyOf(original)
			}
		}
	}
}

// dropPointlessOffers offers no agent a group that is named after its own folder, and that it would have to itself.
func dropPointlessOffers(candidates []Candidate) {
	for i := range candidates {
		c := &candidates[i]
		joinsIt := func(other Candidate) bool {
			return other.groupOrigin == c.Path && other.Path != c.Path && other.Status != Copy && other.Status != Skipped
		}
		if c.Status == Ungrouped && c.groupOrigin == c.Path && !slices.ContainsFunc(candidates, joinsIt) {
			c.Status = Registered
			c.OfferedGroup = ""
		}
	}
}
