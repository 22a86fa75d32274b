// Package health finds out how Mesh is set up and whether it works, for `mesh status`, `mesh doctor` and the dashboard.
package health

import (
	"context"
	"slices"
	"strings"
	"time"

	"mesh/cmd/internal/setup"
	"mesh/engine"
	"mesh/engine/caller"
	"mesh/engine/code/index"
	"mesh/engine/memory"
	"mesh/engine/project"
	"mesh/engine/registry"
	"mesh/engine/tally"
	"mesh/engine/task"
	"mesh/installer"
	"mesh/watcher"
)

// The values of Status.Backend.
const (
	keywordBackend = "keyword"
	modelBackend   = "onnx"
)

// Status is the state of one project and its set-up.
type Status struct {
	Root       string            `json:"root,omitempty"`
	Namespace  string            `json:"namespace"`
	SetUp      bool              `json:"set_up"`
	Paused     bool              `json:"paused,omitempty"`
	Store      string            `json:"store,omitempty"`
	Memories   memory.Counts     `json:"memories"`
	Marks      memory.MarkCounts `json:"marks,omitzero"`
	Unembedded int               `json:"unembedded,omitempty"`
	Tasks      task.Counts       `json:"tasks"`
	Week       tally.Week        `json:"week"`
	Mail       int               `json:"mail_for_you,omitempty"`
	Code       *index.Census     `json:"code,omitempty"` // as last indexed
	Links      []registry.Link   `json:"links,omitempty"`
	Backend    string            `json:"embedding_backend"`
	Sidecar    watcher.State     `json:"sidecar"`
	installer.Setup
	Seen     []registry.Health `json:"seen,omitempty"` // how hooks and the sidecar's jobs last ran
	Problems []string          `json:"problems"`
}

// ReadStatus gathers the status of the caller's project. It creates nothing.
func ReadStatus(ctx context.Context, e *engine.Engine, c caller.Caller, getenv func(string) string) (Status, error) {
	p, err := e.Projects.Open(ctx, c, project.Reads)
	if err != nil {
		return Status{}, err
	}
	s := Status{
		Root:      p.Root,
		Namespace: p.Name(),
		SetUp:     p.Clone.SetUp,
		Paused:    e.Settings.Paused(),
		Backend:   keywordBackend,
		Problems:  []string{},
	}
	if e.Projects.Stores.Has(p.Namespace) {
		s.Store = e.Projects.Stores.Path(p.Namespace)
	}
	if e.Embedder.Available() {
		s.Backend = modelBackend
	}

	if err := s.countContents(ctx, e, p); err != nil {
		return Status{}, err
	}
	s.Week, err = e.Projects.Stores.Tally(p.Namespace).Week(time.Now())
	if err != nil {
		s.Problems = append(s.Problems, "the week's counts cannot be read: "+err.Error())
	}
	if !c.IsAgent() {
		s.Mail = mailForPerson(ctx, p)
	}
	if err := s.inspectSetup(ctx, e, p, getenv); err != nil {
		return Status{}, err
	}
	return s, nil
}

func (s *Status) countContents(ctx context.Context, e *engine.Engine, p *project.Project) (err error) {
	s.Memories, err = p.Memories.Count(p.Caller)
	if err != nil {
		return err
	}
	p.RefreshMemories(ctx)
	s.Marks, err = p.Memories.CountMarks(p.Caller)
	if err != nil {
		return err
	}
	s.Unembedded, err = p.Memories.Unembedded()
	if err != nil {
		return err
	}
	s.Tasks, err = p.Tasks.Count(p.Caller)
	if err != nil {
		return err
	}
	s.Links, err = e.Projects.Places.Links(p.Place)
	if err != nil {
		return err
	}
	s.Code, err = e.Code.Census(ctx, p.Place)
	return err
}

// mailForPerson counts none if the mail cannot be read. A poll says what is wrong.
func mailForPerson(ctx context.Context, p *project.Project) int {
	mailbox, _ := p.Mailbox(ctx)
	if mailbox == nil {
		return 0
	}
	count, _ := mailbox.ForPerson(mailbox.Me.Agent)
	return count
}

// inspectSetup fills in the hosts, hooks, sidecar and problems. Those of the settings come first.
func (s *Status) inspectSetup(ctx context.Context, e *engine.Engine, p *project.Project, getenv func(string) string) error {
	site, err := setup.Site(e, p.Place, getenv)
	if err != nil {
		return err
	}
	s.Setup, err = installer.Inspect(ctx, site)
	if err != nil {
		return err
	}
	s.Seen, err = e.Projects.Places.Health(p.Place)
	if err != nil {
		return err
	}

	settings, problems := p.Config()
	s.Problems = append(s.Problems, problems...)
	apart, err := e.Projects.Places.ApartNote(p.Place)
	if err != nil {
		return err
	}
	if apart != "" {
		s.Problems = append(s.Problems, apart)
	}
	if !s.SetUp {
		return nil
	}

	s.Sidecar = watcher.ControlOf(e, p.Place).State()
	drifted, err := installer.Reconcile(ctx, site, settings, installer.Check)
	if err != nil {
		return err
	}
	s.addDrift(drifted, p.DriftJob())
	for _, run := range s.Seen {
		if run.Problem != "" {
			s.Problems = append(s.Problems, run.Problem)
		}
	}
	return nil
}

// addDrift lists the files that have drifted now, in place of the sidecar's older reports on them.
func (s *Status) addDrift(drifted []installer.Finding, driftJob string) {
	for _, finding := range drifted {
		problem := finding.Message
		// The sidecar knows why it left a file alone, which a check does not.
		reported := slices.IndexFunc(s.Seen, func(run registry.Health) bool { return run.Subject == driftJob+" "+finding.Path })
		if reported >= 0 {
			problem = s.Seen[reported].Problem
		}
		s.Problems = append(s.Problems, problem)
	}
	s.Seen = slices.DeleteFunc(s.Seen, func(run registry.Health) bool { return strings.HasPrefix(run.Subject, driftJob) })
}
