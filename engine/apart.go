package engine

import (
	"fmt"

	"mesh/engine/guard"
)

// ApartNote tells how to share, where a place may be the same project as another whose memory it does not get. Else it is "".
func (e *Engine) ApartNote(place Place) (string, error) {
	if place.Clone.ApartFrom == "" {
		return "", nil
	}
	reg, err := e.Registry()
	if err != nil {
		return "", err
	}
	other, found, err := reg.Clone(place.Clone.ApartFrom)
	if err != nil || !found || other.Namespace == place.Clone.Namespace {
		return "", err
	}
	return fmt.Sprintf("This folder may be another project than %s, so it has its own memory. "+
		"To share one, a person can run `mesh init --namespace %s` here; plain `mesh init` keeps them apart.",
		guard.OneLine(other.Folder()), other.Namespace), nil
}

// sharingNote is what `mesh init` says where nobody chose whether a place shares another's memory.
func (e *Engine) sharingNote(place Place) (string, error) {
	if !place.Clone.Matched {
		return e.ApartNote(place)
	}
	return fmt.Sprintf("This clone shares the namespace %s with another that has the same origin. "+
		"If it begins a new project, give it its own origin, or run `mesh init --namespace NEW_NAME`.", place.Clone.Namespace), nil
}
