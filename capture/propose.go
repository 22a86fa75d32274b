// Package capture turns agents' transcripts into proposed memories. Below it, commits turns git's history into evidence.
package capture

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mesh/capture/facts"
	"mesh/capture/transcript"
	"mesh/engine"
	"mesh/engine/caller"
	"mesh/engine/config"
	"mesh/engine/memory"
	"mesh/engine/ops/memories"
	"mesh/engine/project"
)

// How many statements one run proposes.
const (
	DefaultLimit = 20
	MaxLimit     = 200
	limitAtStop  = 5
	// spare candidates stand in for those that turn out to be known.
	spare = 40
)

// Reading says what to read for proposals, and how.
type Reading struct {
	File   string // with neither this nor Stdin, the project's latest transcripts
	Stdin  io.Reader
	Again  bool // from the start, whatever was read before
	Limit  int
	DryRun bool
	Getenv func(string) string

	Provider *facts.Provider           // nil for the rules
	Consent  func([]facts.Piece) error // is asked before the provider gets anything
}

// Report is what a Reading gave.
type Report struct {
	memories.ProposeReply
	Transcripts int      `json:"transcripts"`
	DryRun      bool     `json:"dry_run,omitempty"`
	Warnings    []string `json:"warnings,omitempty"`
}

// Propose puts what is new and worth remembering in a session's transcript into quarantine, by the rules alone.
// It is for the end of a turn: the caller sees to the user's consent, and a repository may forbid it.
// OpenCode gives no path, so its session is looked up.
func Propose(ctx context.Context, e *engine.Engine, c caller.Caller, transcriptPath string) (proposed int, err error) {
	r, err := begin(ctx, e, c, Reading{Limit: limitAtStop, Getenv: os.Getenv})
	if err != nil || !r.settings.Capture.AtStop || e.Settings.ReadOnly {
		return 0, err
	}
	var transcripts []transcript.Transcript
	if info, statErr := os.Stat(transcriptPath); statErr == nil && info.Mode().IsRegular() {
		transcripts, err = r.finder.In(transcriptPath)
	} else if transcriptPath == "" {
		transcripts, err = r.finder.OpenCode()
	}
	transcripts = slices.DeleteFunc(transcripts, func(t transcript.Transcript) bool { return t.Session != "" && caller.Handle(t.Session) != c.Session })
	if err != nil {
		return 0, err
	}
	r.File, r.atStop = transcriptPath, true
	report, err := r.propose(ctx, transcripts)
	if errors.Is(err, transcript.ErrUnknown) { // other hosts have transcripts too, and the person can mend nothing
		return 0, nil
	}
	return len(report.Proposals), err
}

// Read proposes what is new and worth remembering in some transcripts or text.
func Read(ctx context.Context, e *engine.Engine, c caller.Caller, reading Reading) (Report, error) {
	if reading.Limit < 1 || reading.Limit > MaxLimit {
		return Report{}, fmt.Errorf("limit is %d: give 1 to %d", reading.Limit, MaxLimit)
	}
	r, err := begin(ctx, e, c, reading)
	var transcripts []transcript.Transcript
	switch {
	case err != nil, r.Stdin != nil:
	case r.File != "":
		transcripts, err = r.finder.In(r.File)
	case r.finder.Root == "":
		err = errors.New("this folder is in no project, so it has no transcripts: change to one, or give --file or --stdin")
	default:
		var unreadable error
		if transcripts, unreadable = r.finder.Latest(ctx); unreadable != nil {
			r.warnings = append(r.warnings, unreadable.Error())
		}
	}
	if err != nil {
		return Report{}, err
	}
	return r.propose(ctx, transcripts)
}

// run is a Reading under way.
type run struct {
	Reading
	engine   *engine.Engine
	caller   caller.Caller
	project  *project.Project
	settings config.Project
	finder   transcript.Finder
	atStop   bool
	warnings []string
}

func begin(ctx context.Context, e *engine.Engine, c caller.Caller, reading Reading) (r *run, err error) {
	r = &run{Reading: reading, engine: e, caller: c, settings: config.DefaultProject()}
	if r.project, err = e.Projects.Open(ctx, c, project.Reads); err != nil {
		return r, err
	}
	place, err := e.Projects.Places.Locate(ctx, c.Dir) // the folder's, whatever namespace was named
	if err != nil {
		return r, err
	}
	r.finder = transcript.Finder{Root: place.Root, UserHome: e.Settings.UserHome, Getenv: r.Getenv, Belongs: func(dir string) bool {
		if resolved, err := filepath.EvalSymlinks(dir); err != nil || place.Root == "" || !strings.HasPrefix(resolved, place.Root) {
			return false
		}
		other, err := e.Projects.Places.Locate(ctx, dir)
		return err == nil && (other.Root == place.Root || other.Repo != nil && place.Repo != nil && other.Repo.CommonDir == place.Repo.CommonDir)
	}}
	var broken error
	if place.Root != "" {
		r.settings, broken = config.LoadProject(place.Root)
	}
	if r.Provider != nil && r.settings.Capture.LocalOnly {
		return r, cmp.Or(broken, errors.New(config.ProjectFile+" keeps capture local in this repository: leave out --provider"))
	}
	return r, nil
}

func (r *run) propose(ctx context.Context, transcripts []transcript.Transcript) (Report, error) {
	report := Report{Transcripts: len(transcripts), DryRun: r.DryRun}
	effect := project.Writes
	if r.DryRun {
		effect = project.Reads
	} else if r.engine.Settings.ReadOnly { // before anything is sent
		_, err := r.engine.Projects.Open(ctx, r.caller, effect)
		return report, err
	}
	harvest, err := r.harvest(ctx, transcripts)
	if err != nil {
		return report, err
	}
	if len(harvest.Candidates)+len(harvest.Bookmarks) == 0 {
		effect = project.Reads
	}
	report.ProposeReply, err = r.engine.Memories.Propose(ctx, r.caller, harvest, effect)
	report.Warnings = r.warnings
	return report, err
}

func (r *run) harvest(ctx context.Context, transcripts []transcript.Transcript) (h memory.ProposalBatch, err error) {
	h.Limit = r.Limit
	h.ChosenByAgent = r.caller.IsAgent() && !r.atStop && (r.File != "" || r.Stdin != nil)
	if r.Provider == nil {
		rules := facts.Rules{Keep: r.Limit + spare}
		h.Bookmarks, err = r.read(ctx, transcripts, "rules", &facts.Prose{Visit: rules.Read})
		h.Candidates = rules.Candidates()
		return h, err
	}
	var excerpt facts.Excerpt
	if h.Bookmarks, err = r.read(ctx, transcripts, "model", &facts.Prose{Visit: excerpt.Read}); err != nil {
		return h, err
	}
	if excerpt.Shortened {
		r.warnings = append(r.warnings, "the conversation is long, so the model read only its end")
	}
	pieces := excerpt.Pieces()
	if len(pieces) > 0 {
		if err := r.Consent(pieces); err != nil {
			return h, err
		}
	}
	if h.Candidates, err = r.Provider.Extract(ctx, pieces); err != nil && len(h.Candidates) > 0 {
		// What was paid for is kept, and the next run reads it all again.
		r.warnings, h.Bookmarks, err = append(r.warnings, "not all was read: "+err.Error()), nil, nil
	}
	return h, err
}

// read returns the bookmarks that it has moved. The rules and the models each have their own.
func (r *run) read(ctx context.Context, transcripts []transcript.Transcript, reader string, prose *facts.Prose) (map[string]string, error) {
	if r.Stdin != nil {
		defer prose.End()
		_, err := transcript.Stream(ctx, r.Stdin, "stdin", prose.Add)
		return nil, err
	}
	moved := map[string]string{}
	for _, t := range transcripts {
		name := strings.Join([]string{reader, t.Path, t.Session}, " ")
		bookmark, err := r.project.Memories.Bookmark(name)
		if err != nil {
			return nil, err
		}
		if r.Again {
			bookmark = ""
		}
		next, err := t.Read(ctx, bookmark, func(m transcript.Message) {
			if m.Source.Host != "" || !r.atStop { // in a host's plain log, a tool's output would pass for the person's words
				prose.Add(m)
			}
		})
		switch prose.End(); {
		case err != nil && r.File != "":
			return nil, err
		case err != nil:
			r.warnings = append(r.warnings, err.Error())
		case next != bookmark:
			moved[name] = next
		}
	}
	return moved, nil
}
