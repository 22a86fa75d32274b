package engine

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"mesh/engine/caller"
	"mesh/engine/guard"
	"mesh/engine/network"
	"mesh/engine/network/discover"
)

// DefaultScanDepth is how many levels a scan goes below its root.
const DefaultScanDepth = 5

// Standing is what a scan makes of a folder.
type Standing string

const (
	Unknown    Standing = "new"
	Restorable Standing = "restorable" // its [agent] table has an id that the registry lacks
	Registered Standing = "registered"
	Ungrouped  Standing = "ungrouped" // registered, in a group that nobody chose
	Moved      Standing = "moved"     // registered at a folder that is gone
	Skipped    Standing = "skipped"
	Twin       Standing = "copy" // another work tree or clone of a project
	Broken     Standing = "broken"
)

// IsOffered reports whether approving such a folder would change something.
func (s Standing) IsOffered() bool {
	return s == Unknown || s == Restorable || s == Ungrouped || s == Moved
}

// Candidate is a folder with the signs of an agent project. Its profile and group are those that it has, or would get.
type Candidate struct {
	Path     string   `json:"path"`
	Standing Standing `json:"status"`
	network.Profile
	Group   string        `json:"group"`
	OfferTo string        `json:"offered_group,omitempty"` // of one that is ungrouped
	CopyOf  string        `json:"copy_of,omitempty"`
	Signs   []string      `json:"signs"`
	Pending *PersonaOffer `json:"pending_persona,omitempty"`
	Problem string        `json:"problem,omitempty"`

	project     string // the same for all work trees and clones
	linked      bool
	groupOrigin string
}

// Scanned is ScanAgents' reply.
type Scanned struct {
	Root       string             `json:"root"`
	Candidates []Candidate        `json:"candidates"`
	Problems   []discover.Problem `json:"problems,omitempty"`
	Folders    int                `json:"folders"`
	Links      int                `json:"links_not_followed"`
}

// ScanAgents lists the agent projects under a folder. It only reads.
func (e *Engine) ScanAgents(ctx context.Context, c caller.Caller, root string, depth int) (out Scanned, err error) {
	if err := e.mayManageNetwork(c, Reads); err != nil {
		return out, err
	}
	if depth < 0 {
		return out, fmt.Errorf("the depth is %d: give 0 or more", depth)
	}
	if root, err = existingFolder(c, root); err != nil {
		return out, err
	}
	found, err := discover.Walk(ctx, root, depth, e.CanBeProject)
	if err != nil {
		return out, err
	}
	out = Scanned{root, make([]Candidate, len(found.Projects)), found.Problems, found.Folders, found.Links}
	err = e.readNetwork(func(net *network.Network) error {
		var workers errgroup.Group
		workers.SetLimit(runtime.GOMAXPROCS(0)) // each may run git
		for i, dir := range found.Projects {
			workers.Go(func() (err error) {
				out.Candidates[i], err = e.examine(ctx, net, root, dir)
				return err
			})
		}
		return workers.Wait()
	})
	markTwins(out.Candidates)
	dropIdleMoves(out.Candidates)
	return out, err
}

func (e *Engine) examine(ctx context.Context, net *network.Network, root, dir string) (Candidate, error) {
	m := discover.Read(dir)
	place, trouble := e.locate(ctx, dir, false)
	place.Root = cmp.Or(place.Root, dir)
	offered := newAgent(place, dir, m)
	offered.GroupUnder(root)
	a, known, err := agentOf(net, place, dir)
	if known {
		offered.ID, offered.Clone = a.ID, a.Clone
	}
	skipped, skipErr := net.IsSkipped(dir)
	if err := cmp.Or(err, skipErr, net.Preview(&offered)); err != nil {
		return Candidate{}, err
	}
	if !known {
		a = offered
		a.ID = m.ID
	}
	c := Candidate{Path: dir, Profile: a.Profile, Group: a.Group, Signs: m.Signs, Pending: personaOffer(a, m), groupOrigin: offered.GroupOrigin}
	c.project, c.linked = projectOf(ctx, place)+"\n"+offered.Folder, place.Repo != nil && place.Repo.GitDir != place.Repo.CommonDir
	if trouble = cmp.Or(trouble, m.Problem); trouble != nil {
		c.Problem = guard.OneLine(trouble.Error())
	}
	switch {
	case known && a.Health() == network.Unreachable:
		c.Standing = Moved
	case known && a.Root != dir:
		c.Standing, c.CopyOf, c.Pending = Twin, a.Root, nil
	case known && a.HasDefaultGroup():
		c.Standing, c.OfferTo = Ungrouped, offered.Group
	case known:
		c.Standing = Registered
	case skipped:
		c.Standing = Skipped
	case trouble != nil:
		c.Standing = Broken
	case m.HasTable && m.ID == offered.ID:
		c.Standing = Restorable
	default:
		c.Standing = Unknown
	}
	return c, nil
}

func projectOf(ctx context.Context, place Place) string {
	if place.Clone.Namespace != "" || place.Repo == nil {
		return cmp.Or(place.Clone.Namespace, place.Root)
	}
	origin, _ := place.Repo.Origin(ctx) // without one, only its work trees are its twins
	return cmp.Or(origin, place.Repo.CommonDir)
}

// markTwins offers each project once: in a main work tree rather than a linked one, and not at all if that was skipped.
func markTwins(candidates []Candidate) {
	first := map[string]string{}
	for _, linked := range []bool{false, true} {
		for i, c := range candidates {
			switch original, seen := first[c.project]; {
			case c.linked != linked || !c.Standing.IsOffered() && c.Standing != Skipped:
			case seen && c.Standing != Skipped && c.Standing != Ungrouped:
				candidates[i].Standing, candidates[i].CopyOf, candidates[i].Pending = Twin, original, nil
			case !seen:
				first[c.project] = c.Path
			}
		}
	}
}

// dropIdleMoves offers no agent a group that is named after its own folder, and that it would have to itself.
func dropIdleMoves(candidates []Candidate) {
	for i, c := range candidates {
		joins := func(other Candidate) bool {
			return other.groupOrigin == c.Path && other.Path != c.Path && other.Standing != Twin && other.Standing != Skipped
		}
		if c.Standing == Ungrouped && c.groupOrigin == c.Path && !slices.ContainsFunc(candidates, joins) {
			candidates[i].Standing, candidates[i].OfferTo = Registered, ""
		}
	}
}

// Skip is whether scans pass a folder over.
type Skip struct {
	Path    string `json:"path"`
	Skipped bool   `json:"skipped"`
}

// SkipFolder remembers that a person does not want a folder as an agent, or forgets it.
func (e *Engine) SkipFolder(c caller.Caller, in Skip) (Skip, error) {
	if err := e.mayManageNetwork(c, Writes); err != nil {
		return in, err
	}
	dir, err := existingFolder(c, in.Path)
	if err != nil && in.Skipped {
		return in, err
	}
	in.Path = cmp.Or(dir, absolute(c, in.Path))
	err = e.readNetwork(func(net *network.Network) error {
		agents, err := net.Agents()
		skipped, skipErr := net.IsSkipped(in.Path)
		switch i := slices.IndexFunc(agents, func(a network.Agent) bool { return a.Root == in.Path }); {
		case err != nil || skipErr != nil:
			return cmp.Or(err, skipErr)
		case in.Skipped && i >= 0:
			return fmt.Errorf("%s is the agent %s: first run `mesh agents remove %[2]s`", in.Path, agents[i].Name)
		case !in.Skipped && !skipped:
			return fmt.Errorf("%s is not skipped: `mesh agents scan` shows which folders are", in.Path)
		}
		return nil
	})
	if err != nil {
		return in, err
	}
	net, err := e.Network()
	if err != nil {
		return in, err
	}
	return in, net.SetSkipped(in.Path, in.Skipped)
}
