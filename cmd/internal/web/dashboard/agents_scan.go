package dashboard

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"mesh/engine/ops/agents"
)

// lastScan is what the latest scan found, with what has been decided since. A redraw shows it again, and walks no folder.
type lastScan struct {
	mu    sync.Mutex
	found *agents.ScanReply
}

type scanView struct {
	agents.ScanReply
	Offered int
	Pager   pager
}

// Short is a path from the scan's root.
func (v scanView) Short(path string) string {
	if rel, err := filepath.Rel(v.Root, path); err == nil && filepath.IsLocal(rel) && rel != "." {
		return rel
	}
	return path
}

func (s *lastScan) view(r *request) *scanView {
	const size = 25
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.found == nil {
		return nil
	}
	v, all := scanView{ScanReply: *s.found}, s.found.Candidates
	for _, c := range all {
		if c.Status.IsOffered() {
			v.Offered++
		}
	}
	from := r.number("from")
	if from >= len(all) { // it was a place in another list
		from = 0
	}
	v.Candidates = slices.Clone(all[from:min(from+size, len(all))])
	v.Pager = r.pageOf(len(v.Candidates), size, len(all), from+size < len(all))
	return &v
}

func (s *lastScan) keep(found *agents.ScanReply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.found = found
}

func (s *lastScan) note(path string, change func(*agents.Candidate)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.found == nil {
		return
	}
	if at := slices.IndexFunc(s.found.Candidates, func(c agents.Candidate) bool { return c.Path == path }); at >= 0 {
		change(&s.found.Candidates[at])
	}
}

func (s *lastScan) run(r *request) (string, error) {
	root := r.Value("folder")
	if home, err := os.UserHomeDir(); err == nil && (root == "~" || strings.HasPrefix(root, "~/")) { // no shell has seen it
		root = home + root[1:]
	}
	found, err := r.engine.Agents.Scan(r.Context(), r.caller, root, agents.DefaultScanDepth)
	if err != nil {
		return "", err
	}
	slices.SortStableFunc(found.Candidates, func(a, b agents.Candidate) int { return urgency(a) - urgency(b) })
	s.keep(&found)
	return "Scanned " + found.Root, nil
}

func urgency(c agents.Candidate) int {
	if c.Status.IsOffered() {
		return 0
	}
	return 1
}

func (s *lastScan) dismiss(*request) (string, error) {
	s.keep(nil)
	return "Closed the scan", nil
}

func (s *lastScan) register(r *request, approval agents.Approval) (agents.Approved, error) {
	out, err := r.engine.Agents.Approve(r.ctx, r.caller, approval, r.writeManifest)
	if err == nil {
		s.note(approval.Path, func(c *agents.Candidate) {
			c.Status, c.Profile, c.Group, c.Pending = agents.Registered, out.Profile, out.Group, out.Pending
		})
	}
	return out, err
}

// approve never takes a persona along.
func (s *lastScan) approve(r *request) (string, error) {
	out, err := s.register(r, agents.Approval{Path: r.FormValue("path"), ScanRoot: r.FormValue("root"), Group: r.Value("group"), Stealth: r.Value("stealth") != ""})
	return withNotes(fmt.Sprintf("The agent %s is in the group %s", out.Name, out.Group), out.Notes), err
}

// approvePersona goes by the digest of the text that was shown, so that it fails if the manifest has changed since.
func (s *lastScan) approvePersona(r *request) (string, error) {
	agent, err := postedAgent(r)
	if err != nil {
		return "", err
	}
	if r.Value("digest") == "" {
		return "", errors.New("nothing was agreed to: read the persona, and tick the box under it")
	}
	s.note(agent.Root, func(c *agents.Candidate) { c.Pending = agent.Pending }) // if it has, the person gets to read the new one
	out, err := s.register(r, agents.Approval{Path: agent.Root, PersonaDigest: r.Value("digest")})
	return "Approved the persona of " + out.Name, err
}

// skip has scans pass a folder over, or takes that back.
func (s *lastScan) skip(r *request) (string, error) {
	path, skipped := r.FormValue("path"), r.Value("undo") == ""
	if _, err := r.engine.Agents.SetSkipped(r.caller, agents.Skip{Path: path, Skipped: skipped}); err != nil {
		return "", err
	}
	standing, notice := agents.Skipped, "Scans will pass over "
	if !skipped {
		standing, notice = agents.Unknown, "Scans will offer "
	}
	s.note(path, func(c *agents.Candidate) { c.Status = standing })
	return notice + filepath.Base(path), nil
}
