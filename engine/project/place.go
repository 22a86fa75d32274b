package project

import (
	"errors"

	"mesh/engine/config"
	"mesh/engine/git"
	"mesh/engine/guard"
	"mesh/engine/registry"
)

// ErrNoProject is the error of a call that needs a work tree and has none.
var ErrNoProject = errors.New("there is no project here: change to a repository, or run `mesh init` in this folder")

// Place is the project around a folder. Outside any project it is the zero Place.
type Place struct {
	Root  string         // the top of the work tree, or the folder that was set up
	Repo  *git.Repo      // nil without git
	Clone registry.Clone // its ID is empty until the place is bound
}

// Config reads the place's .mesh.toml, and says what is wrong with it.
func (p Place) Config() (settings config.Project, problems []string) {
	if p.Root == "" {
		return config.DefaultProject(), nil
	}
	settings, err := config.LoadProject(p.Root)
	if err != nil {
		return settings, []string{quoteProblem(err.Error())}
	}
	for _, unknown := range settings.Unknown {
		problems = append(problems, quoteProblem(unknown))
	}
	return settings, problems
}

// quoteProblem makes a message safe for a brief, since it may quote a stranger's file.
func quoteProblem(message string) string {
	const maxChars = 300
	text := guard.Bounded(message, maxChars)
	if text.GivesOrders() {
		return config.ProjectFile + " has an error: open it and look"
	}
	return text.String()
}
