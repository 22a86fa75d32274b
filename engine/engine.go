// Package engine puts Mesh together, and has the table that names its operations for MCP and HTTP.
// Each area's operations are in a package under ops.
package engine

import (
	"errors"

	"mesh/engine/config"
	"mesh/engine/embed"
	"mesh/engine/ops/agents"
	"mesh/engine/ops/codemap"
	"mesh/engine/ops/data"
	"mesh/engine/ops/memories"
	"mesh/engine/ops/reports"
	"mesh/engine/ops/review"
	"mesh/engine/ops/sharing"
	"mesh/engine/ops/tasks"
	"mesh/engine/project"
	"mesh/engine/secret"
)

// Engine serves any number of callers and projects, concurrently.
type Engine struct {
	Settings config.Settings
	Embedder *embed.Embedder
	Keys     *secret.Keeper
	Projects *project.Projects

	Memories *memories.Ops
	Review   *review.Ops
	Tasks    *tasks.Ops
	Code     *codemap.Ops
	Agents   *agents.Ops
	Sharing  *sharing.Ops
	Data     *data.Ops
	Reports  *reports.Ops
}

// Open returns an engine. It touches nothing until it is asked for something.
func Open(settings config.Settings) *Engine {
	return withEmbedder(settings, embed.New(ModelOptions(settings)))
}

// Twin returns an engine that shares only the model with this one. Close its Projects, and not the twin itself.
func (e *Engine) Twin() *Engine { return withEmbedder(e.Settings, e.Embedder) }

func withEmbedder(settings config.Settings, embedder *embed.Embedder) *Engine {
	keys := &secret.Keeper{Passphrase: settings.Passphrase}
	projects := project.New(settings, embedder, keys)
	reporting := reports.New(projects)
	return &Engine{
		Settings: settings,
		Embedder: embedder,
		Keys:     keys,
		Projects: projects,
		Memories: memories.New(projects, embedder, reporting.PinWarnings),
		Review:   review.New(projects),
		Tasks:    tasks.New(projects),
		Code:     codemap.New(projects, embedder),
		Agents:   agents.New(projects),
		Sharing:  sharing.New(projects),
		Data:     data.New(projects, keys),
		Reports:  reporting,
	}
}

// Unopened returns an engine whose operations can be listed and described, but not called.
func Unopened() *Engine {
	return &Engine{}
}

// ModelOptions says where the model lives.
func ModelOptions(s config.Settings) embed.Options {
	return embed.Options{Home: s.Home, Models: s.Models, ModelSHA256: s.ModelSHA256, TokenizerSHA256: s.TokenizerSHA256}
}

// Close closes whatever was opened. The model goes last, since work in the background may be using it.
func (e *Engine) Close() error {
	return errors.Join(e.Projects.Close(), e.Embedder.Close())
}
