package memories

import (
	"cmp"
	"context"

	"mesh/engine/memory"
	"mesh/engine/project"
)

// FillVectors embeds the memories of a namespace that were stored without the model, or under another.
func (o *Ops) FillVectors(ctx context.Context, namespace string, progress func(filled int)) error {
	return o.fill(namespace, func(s *project.Store) error { return s.FillVectors(ctx, progress) })
}

// FillVectorsUnlessBusy is FillVectors, unless another process is at it.
func (o *Ops) FillVectorsUnlessBusy(ctx context.Context, namespace string) error {
	return o.fill(namespace, func(s *project.Store) error { return s.FillVectorsUnlessBusy(ctx) })
}

// fill runs work on a namespace's store, if there is one and it can be given vectors.
func (o *Ops) fill(namespace string, work func(*project.Store) error) error {
	if o.projects.Settings.ReadOnly || !o.projects.Stores.Has(namespace) || !o.embedder.Available() {
		return nil
	}
	s, err := o.projects.Stores.Open(namespace)
	if err != nil {
		return err
	}
	return work(s)
}

// backlogWarning goes with a weak answer, which would else pass for "nothing is known".
const backlogWarning = "some memories still wait for their vectors, so try other keywords too; `mesh setup` embeds them now"

// fillBacklogs sets to work on the sources whose search left memories without vectors, and reports whether there are any.
func (o *Ops) fillBacklogs(p *project.Project, sources []memory.Source) (found bool) {
	for _, source := range sources {
		if source.Store.HasBacklog() {
			o.projects.FillVectorsSoon(cmp.Or(source.Namespace, p.Namespace))
			found = true
		}
	}
	return found
}
