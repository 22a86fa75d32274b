//go:build release

package main

import (
	"os"
	"testing"
)

func TestReleaseLongMemoryIsFoundByItsEnd(t *testing.T) {
	const minutes = "The meeting began late because the projector was broken. Two people joined by phone from the train. " +
		"Everyone liked the new logo, although the green is a little dark. The summer party will be in the park again. " +
		"Someone asked for better coffee in the kitchen. The plants by the window need more water than they get. " +
		"A visitor from the university is expected in autumn. The bicycle shed has a new lock. " +
		"Passwords must be changed every ninety days."
	m := joinTeam(t, newOrigin(t), "one", *released)
	m.world = m.world.With("MESH_MODELS=" + os.Getenv("MESH_MODELS"))
	m.add("Images are served from a bucket")
	m.add(minutes)

	m.upgrade()
	wantAll(t, m.world, "ask how often do I have to rotate my login secret?", "1. The meeting")
}
