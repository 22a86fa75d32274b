package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mesh/engine/caller"
	"mesh/engine/code/index"
	"mesh/engine/memory"
	"mesh/engine/project"
	"mesh/engine/registry"
	"mesh/engine/task"
	"mesh/installer"
	"mesh/watcher"
)

// status is how things stand here. Gathering it creates nothing.
type status struct {
	Root       string          `json:"root,omitempty"`
	Namespace  string          `json:"namespace"`
	SetUp      bool            `json:"set_up"`
	Paused     bool            `json:"paused,omitempty"`
	Store      string          `json:"store,omitempty"`
	Memories   memory.Counts   `json:"memories"`
	Unembedded int             `json:"unembedded,omitempty"`
	Tasks      task.Counts     `json:"tasks"`
	Mail       int             `json:"mail_for_you,omitempty"`
	Code       *index.Census   `json:"code,omitempty"` // as last indexed
	Links      []registry.Link `json:"links,omitempty"`
	Backend    string          `json:"embedding_backend"`
	Sidecar    watcher.State   `json:"sidecar"`
	installer.Setup
	Seen     []registry.Health `json:"seen,omitempty"`
	Problems []string          `json:"problems"`
}

func (a *app) statusCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "status",
		Short: "Show this project's memory, hooks, sidecar and problems",
		Args:  takes(0, 0),
		RunE: a.action(func(ctx context.Context, _ []string) error {
			s, err := a.gatherStatus(ctx, a.caller)
			if err != nil {
				return err
			}
			return a.print(s, func() { a.printStatus(s) })
		}),
	}
}

func (a *app) gatherStatus(ctx context.Context, c caller.Caller) (status, error) {
	p, err := a.engine.Projects.Open(ctx, c, project.Reads)
	if err != nil {
		return status{}, err
	}
	s := status{Root: p.Root, Namespace: p.Name(), SetUp: p.Clone.SetUp, Paused: a.engine.Settings.Paused(), Backend: "keyword", Problems: []string{}}
	if a.engine.Projects.Stores.Has(p.Namespace) {
		s.Store = a.engine.Projects.Stores.Path(p.Namespace)
	}
	if a.engine.Embedder.Available() {
		s.Backend = "onnx"
	}
	site, err := a.site(p.Place)
	if err != nil {
		return s, err
	}
	var errs [7]error
	s.Memories, errs[0] = p.Memories.Count(p.Caller)
	s.Unembedded, errs[1] = p.Memories.Unembedded()
	s.Tasks, errs[2] = p.Tasks.Count(p.Caller)
	s.Setup, errs[3] = installer.Inspect(ctx, site)
	s.Seen, errs[4] = a.engine.Projects.Places.Health(p.Place)
	s.Links, errs[5] = a.engine.Projects.Places.Links(p.Place)
	s.Code, errs[6] = a.engine.Code.Census(ctx, p.Place)
	if err := cmp.Or(errs[:]...); err != nil {
		return s, err
	}
	if seat, _ := p.Mailbox(ctx); seat != nil && !c.IsAgent() {
		s.Mail, _ = seat.ForPerson(seat.Me.Agent) // a poll reports what is wrong
	}
	settings, problems := p.Config()
	s.Problems = append(s.Problems, problems...)
	apart, err := a.engine.Projects.Places.ApartNote(p.Place)
	if err != nil {
		return s, err
	}
	if apart != "" {
		s.Problems = append(s.Problems, apart)
	}
	if !s.SetUp {
		return s, nil
	}
	s.Sidecar = watcher.ControlOf(a.engine, p.Place).State()
	findings, err := installer.Reconcile(ctx, site, settings, installer.Check)
	for _, f := range findings {
		// The sidecar knows why it left a file alone, which a check does not.
		i := slices.IndexFunc(s.Seen, func(h registry.Health) bool { return h.Subject == p.DriftJob()+" "+f.Path })
		if i >= 0 {
			f.Message = s.Seen[i].Problem
		}
		s.Problems = append(s.Problems, f.Message)
	}
	s.Seen = slices.DeleteFunc(s.Seen, func(h registry.Health) bool { return strings.HasPrefix(h.Subject, p.DriftJob()) })
	for _, h := range s.Seen {
		if h.Problem != "" {
			s.Problems = append(s.Problems, h.Problem)
		}
	}
	return s, err
}
