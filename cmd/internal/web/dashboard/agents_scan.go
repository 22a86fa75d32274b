package dashboard

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"mesh/engine/field"
	"mesh/engine/ops/agents"
)

// lastScan keeps what the latest scan found, and what has been decided since, so that a redraw need not scan again.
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
	v := scanView{ScanReply: *s.found}
	all := s.found.Candidates
	for _, c := range all {
		if c.Status.IsOffered() {
			v.Offered++
		}
	}
	from := r.number("from")
	if from >= len(all) { // it is left over from the list of agents
		from = 0
	}
	v.Candidates = slices.Clone(window(all, from, size))
	v.Pager = r.pageOf(len(v.Candidates), size, len(all), from+size < len(all))
	return &v
}

func (s *lastScan) set(found *agents.ScanReply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.found = found
}

// update changes the candidate at a path, if the scan has one.
func (s *lastScan) update(path string, change func(*agents.Candidate)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.found == nil {
		return
	}
	i := slices.IndexFunc(s.found.Candidates, func(c agents.Candidate) bool { return c.Path == path })
	if i >= 0 {
		change(&s.found.Candidates[i])
	}
}

func (s *lastScan) run(r *request) (string, error) {
	found, err := r.engine.Agents.Scan(r.Context(), r.caller, expandHome(r.Value("folder")), agents.DefaultScanDepth)
	if err != nil {
		return "", field.Blame("folder", err)
	}
	slices.SortStableFunc(found.Candidates, func(a, b agents.Candidate) int { return sortRank(a) - sortRank(b) })
	s.set(&found)
	return "Scanned " + found.Root, nil
}

// expandHome does for a typed path what a shell would.
func expandHome(path string) string {
	if path != "~" && !strings.HasPrefix(path, "~/") {
		return path
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return path
	}
	return home + path[1:]
}

// sortRank puts the candidates that need a decision first.
func sortRank(c agents.Candidate) int {
	if c.Status.IsOffered() {
		return 0
	}
	return 1
}

func (s *lastScan) dismiss(*request) (string, error) {
	s.set(nil)
	return "Closed the scan", nil
}

func (s *lastScan) register(r *request, approval agents.Approval) (agents.Approved, error) {
	agent, err := r.engine.Agents.Approve(r.ctx, r.caller, approval, r.writeManifest)
	if err != nil {
		return agent, err
	}
	s.update(approval.Path, func(c *agents.Candidate) {
		c.Status = agents.Registered
		c.Profile = agent.Profile
		c.Group = agent.Group
		c.Pending = agent.Pending
	})
	return agent, nil
}

// approve makes a candidate an agent. Its persona needs an approval of its own.
func (s *lastScan) approve(r *request) (string, error) {
	agent, err := s.register(r, agents.Approval{
		Path:     r.FormValue("path"),
		ScanRoot: r.FormValue("root"),
		Group:    r.Value("group"),
		Stealth:  r.Value("stealth") != "",
	})
	if err != nil {
		return "", err
	}
	return withNotes(fmt.Sprintf("The agent %s is in the group %s", agent.Name, agent.Group), agent.Notes), nil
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
	// If the manifest has changed, the page then shows the new persona.
	s.update(agent.Root, func(c *agents.Candidate) { c.Pending = agent.Pending })
	out, err := s.register(r, agents.Approval{Path: agent.Root, PersonaDigest: r.Value("digest")})
	if err != nil {
		return "", err
	}
	return "Approved the persona of " + out.Name, nil
}

// skip has scans pass a folder over, or takes that back.
func (s *lastScan) skip(r *request) (string, error) {
	path := r.FormValue("path")
	skipped := r.Value("undo") == ""
	if err := s.setSkipped(r, path, skipped); err != nil {
		return "", err
	}
	r.canUndo("Changed what scans offer", func(r *request) error { return s.setSkipped(r, path, !skipped) })
	if skipped {
		return "Scans will pass over " + filepath.Base(path), nil
	}
	return "Scans will offer " + filepath.Base(path), nil
}

func (s *lastScan) setSkipped(r *request, path string, skipped bool) error {
	if _, err := r.engine.Agents.SetSkipped(r.caller, agents.Skip{Path: path, Skipped: skipped}); err != nil {
		return err
	}
	status := agents.Unknown
	if skipped {
		status = agents.Skipped
	}
	s.update(path, func(c *agents.Candidate) { c.Status = status })
	return nil
}
