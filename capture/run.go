package capture

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"mesh/capture/facts"
	"mesh/capture/transcript"
	"mesh/engine"
	"mesh/engine/caller"
	"mesh/engine/config"
	"mesh/engine/memory"
	"mesh/engine/project"
)

// spareCandidates are picked beyond the limit, to stand in for those that turn out to be known.
const spareCandidates = 40

// run is one capture under way.
type run struct {
	Options
	engine   *engine.Engine
	caller   caller.Caller
	project  *project.Project
	settings config.Project
	finder   transcript.Finder
	atStop   bool // a hook started it at the end of a turn
	warnings []string
}

func newRun(ctx context.Context, e *engine.Engine, c caller.Caller, options Options) (*run, error) {
	p, err := e.Projects.Open(ctx, c, project.Reads)
	if err != nil {
		return nil, err
	}
	finder, err := newFinder(ctx, e, c.Dir, options.Getenv)
	if err != nil {
		return nil, err
	}
	settings, err := loadSettings(finder.Root, options.Provider)
	if err != nil {
		return nil, err
	}
	return &run{Options: options, engine: e, caller: c, project: p, settings: settings, finder: finder}, nil
}

// newFinder looks for the transcripts of the project in a folder, whatever namespace the caller named.
func newFinder(ctx context.Context, e *engine.Engine, dir string, getenv func(string) string) (transcript.Finder, error) {
	place, err := e.Projects.Places.Locate(ctx, dir)
	if err != nil {
		return transcript.Finder{}, err
	}
	belongs := func(sessionDir string) bool {
		resolved, err := filepath.EvalSymlinks(sessionDir)
		if err != nil || place.Root == "" || !strings.HasPrefix(resolved, place.Root) {
			return false
		}
		other, err := e.Projects.Places.Locate(ctx, sessionDir)
		if err != nil {
			return false
		}
		sameClone := other.Repo != nil && place.Repo != nil && other.Repo.CommonDir == place.Repo.CommonDir
		return other.Root == place.Root || sameClone
	}
	return transcript.Finder{Root: place.Root, UserHome: e.Settings.UserHome, Getenv: getenv, Belongs: belongs}, nil
}

// loadSettings reads the project's settings, and refuses a provider that they forbid.
// A broken file gives the strictest settings, so its error matters only if it is why a provider is refused.
func loadSettings(root string, provider *facts.Provider) (config.Project, error) {
	if root == "" {
		return config.DefaultProject(), nil
	}
	settings, err := config.LoadProject(root)
	if provider == nil || !settings.Capture.LocalOnly {
		return settings, nil
	}
	if err != nil {
		return settings, err
	}
	return settings, errors.New(config.ProjectFile + " keeps capture local in this repository: leave out --provider")
}

func (r *run) warn(warning string) { r.warnings = append(r.warnings, warning) }

// propose picks statements from the transcripts, and stores them for review.
func (r *run) propose(ctx context.Context, transcripts []transcript.Transcript) (Report, error) {
	report := Report{Transcripts: len(transcripts), DryRun: r.DryRun}
	if r.engine.Settings.ReadOnly && !r.DryRun {
		// This gives the usual refusal, before anything is sent to a provider.
		_, err := r.engine.Projects.Open(ctx, r.caller, project.Writes)
		return report, err
	}

	pick := r.pickByRules
	if r.Provider != nil {
		pick = r.pickByModel
	}
	batch, err := pick(ctx, transcripts)
	if err != nil {
		return report, err
	}
	batch.Limit = r.Limit
	batch.ChosenByAgent = r.caller.IsAgent() && !r.atStop && (r.File != "" || r.Stdin != nil)

	effect := project.Writes
	if r.DryRun || len(batch.Candidates)+len(batch.Bookmarks) == 0 {
		effect = project.Reads
	}
	report.Warnings = r.warnings
	report.ProposeReply, err = r.engine.Memories.Propose(ctx, r.caller, batch, effect)
	return report, err
}

func (r *run) pickByRules(ctx context.Context, transcripts []transcript.Transcript) (memory.ProposalBatch, error) {
	rules := facts.Rules{Keep: r.Limit + spareCandidates, Unfinished: r.atStop}
	bookmarks, err := r.read(ctx, transcripts, "rules", &facts.Prose{Visit: rules.Read})
	if err != nil {
		return memory.ProposalBatch{}, err
	}
	return memory.ProposalBatch{Candidates: rules.Candidates(), Bookmarks: bookmarks}, nil
}

func (r *run) pickByModel(ctx context.Context, transcripts []transcript.Transcript) (memory.ProposalBatch, error) {
	var excerpt facts.Excerpt
	bookmarks, err := r.read(ctx, transcripts, "model", &facts.Prose{Visit: excerpt.Read})
	if err != nil {
		return memory.ProposalBatch{}, err
	}
	if excerpt.Shortened {
		r.warn("the conversation is long, so the model read only its end")
	}

	pieces := excerpt.Pieces()
	if len(pieces) > 0 {
		if err := r.Consent(pieces); err != nil {
			return memory.ProposalBatch{}, err
		}
	}
	candidates, err := r.Provider.Extract(ctx, pieces)
	if err != nil && len(candidates) > 0 {
		// What was paid for is kept. No bookmark moves, so the next run reads it all again.
		r.warn("not all was read: " + err.Error())
		return memory.ProposalBatch{Candidates: candidates}, nil
	}
	return memory.ProposalBatch{Candidates: candidates, Bookmarks: bookmarks}, err
}

// read feeds the new messages to prose, and returns the bookmarks that have moved.
// Each reader, the rules or a model, has bookmarks of its own.
func (r *run) read(ctx context.Context, transcripts []transcript.Transcript, reader string, prose *facts.Prose) (map[string]string, error) {
	if r.Stdin != nil {
		defer prose.End()
		_, err := transcript.Stream(ctx, r.Stdin, "stdin", prose.Add)
		return nil, err
	}

	add := func(m transcript.Message) {
		// At a stop, plain text is a host's log, in which a tool's output would pass for the person's words.
		if m.Source.Host != "" || !r.atStop {
			prose.Add(m)
		}
	}
	moved := map[string]string{}
	for _, t := range transcripts {
		name := strings.Join([]string{reader, t.Path, t.Session}, " ")
		bookmark, err := r.project.Memories.Bookmark(name)
		if err != nil {
			return nil, fmt.Errorf("reading the bookmark of %s: %w", t.Path, err)
		}
		if r.Again {
			bookmark = ""
		}

		next, err := t.Read(ctx, bookmark, add)
		prose.End()
		switch {
		case err != nil && r.File != "":
			return nil, err
		case err != nil:
			r.warn(err.Error())
		case next != bookmark:
			moved[name] = next
		}
	}
	return moved, nil
}
