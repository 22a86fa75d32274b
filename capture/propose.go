// Package capture turns agents' transcripts into proposed memories. Below it, commits turns git's history into evidence.
package capture

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"mesh/capture/facts"
	"mesh/capture/transcript"
	"mesh/engine"
	"mesh/engine/caller"
	"mesh/engine/ops/memories"
)

// How many statements one run proposes.
const (
	DefaultLimit = 20
	MaxLimit     = 200
	limitAtStop  = 5
)

// Options say what to read for proposals, and how.
type Options struct {
	File   string // with neither this nor Stdin, the project's latest transcripts
	Stdin  io.Reader
	Again  bool // from the start, whatever was read before
	Limit  int
	DryRun bool
	Getenv func(string) string

	Provider *facts.Provider           // nil for the rules
	Consent  func([]facts.Piece) error // is asked before the provider gets anything
}

// Report is what Read proposed.
type Report struct {
	memories.ProposeReply
	Transcripts int      `json:"transcripts"`
	DryRun      bool     `json:"dry_run,omitempty"`
	Warnings    []string `json:"warnings,omitempty"`
}

// Read proposes what is new and worth remembering in some transcripts or text.
func Read(ctx context.Context, e *engine.Engine, c caller.Caller, options Options) (Report, error) {
	if options.Limit < 1 || options.Limit > MaxLimit {
		return Report{}, fmt.Errorf("limit is %d: give 1 to %d", options.Limit, MaxLimit)
	}
	r, err := newRun(ctx, e, c, options)
	if err != nil {
		return Report{}, err
	}
	transcripts, err := r.chosenTranscripts(ctx)
	if err != nil {
		return Report{}, err
	}
	return r.propose(ctx, transcripts)
}

// chosenTranscripts lists those that the options ask for.
func (r *run) chosenTranscripts(ctx context.Context) ([]transcript.Transcript, error) {
	switch {
	case r.Stdin != nil:
		return nil, nil
	case r.File != "":
		return r.finder.In(r.File)
	case r.finder.Root == "":
		return nil, errors.New("this folder is in no project, so it has no transcripts: change to one, or give --file or --stdin")
	}
	transcripts, err := r.finder.Latest(ctx)
	if err != nil { // the other hosts' transcripts are still read
		r.warn(err.Error())
	}
	return transcripts, nil
}

// Propose puts what is new and worth remembering in a session's transcript into quarantine, by the rules alone.
// It is for the end of a turn: the caller sees to the user's consent, and a repository may forbid it.
func Propose(ctx context.Context, e *engine.Engine, c caller.Caller, transcriptPath string) (proposed int, err error) {
	r, err := newRun(ctx, e, c, Options{File: transcriptPath, Limit: limitAtStop, Getenv: os.Getenv})
	if err != nil {
		return 0, err
	}
	if !r.settings.Capture.AtStop || e.Settings.ReadOnly {
		return 0, nil
	}
	r.atStop = true

	transcripts, err := r.sessionTranscripts()
	if err != nil {
		return 0, err
	}
	report, err := r.propose(ctx, transcripts)
	if errors.Is(err, transcript.ErrUnknown) { // it is in another host's format, which the person cannot mend
		return 0, nil
	}
	return len(report.Proposals), err
}

// sessionTranscripts finds the transcript of the caller's session.
func (r *run) sessionTranscripts() (transcripts []transcript.Transcript, err error) {
	switch {
	case r.File == "": // OpenCode gives its hooks no path
		transcripts, err = r.finder.OpenCode()
	case isRegularFile(r.File):
		transcripts, err = r.finder.In(r.File)
	}
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(transcripts, func(t transcript.Transcript) bool {
		return t.Session != "" && caller.Handle(t.Session) != r.caller.Session
	}), nil
}

func isRegularFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
