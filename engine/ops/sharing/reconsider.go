package sharing

import (
	"context"

	"mesh/engine/caller"
	"mesh/engine/project"
	"mesh/engine/team"
)

// Reconsider takes back a verdict on what waited to be shared, by its whole id, unless a sync has acted on that.
func (o *Ops) Reconsider(ctx context.Context, c caller.Caller, id string) (err error) {
	if c.IsAgent() {
		return project.OnlyPerson("team review")
	}
	p, err := o.projects.Begin(ctx, c, "undo", project.Writes)
	if err != nil {
		return err
	}
	defer p.End(&err)

	p.Touched(id)
	return team.Of(p).Reconsider(id)
}
