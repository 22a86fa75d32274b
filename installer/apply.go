package installer

import (
	"context"
	"errors"
	"fmt"
	"time"

	"mesh/installer/internal/disk"
)

// Apply carries a plan out on the files as they are now. Call it even when there are no
// steps: it also records what is managed.
func (p *Plan) Apply(ctx context.Context, site Site) error {
	if !site.recording() && !p.undoes {
		return errors.New("cannot record what is installed: the project is not in the registry")
	}
	return site.locked(ctx, func() error {
		// A file that has broken since the plan was made stops it before the first write.
		for _, pieces := range p.files {
			if _, err := site.combine(pieces); err != nil {
				return fmt.Errorf("%w; run this again (nothing was written)", err)
			}
		}
		for _, pieces := range p.files {
			if err := site.install(ctx, pieces); err != nil {
				return fmt.Errorf("cannot write %s: %w; run this again to finish", site.name(pieces[0]), err)
			}
		}
		return nil
	})
}

const maxTries = 10 // at a file that its host is writing

// install writes the pieces of one file, and tries again for a while if another program is writing it.
func (s Site) install(ctx context.Context, pieces []piece) error {
	for try := 1; ; try++ {
		err := s.installOnce(ctx, pieces)
		if !errors.Is(err, disk.ErrBusy) || try == maxTries {
			return err
		}
		time.Sleep(QuietPeriod / 3)
	}
}

func (s Site) installOnce(ctx context.Context, pieces []piece) error {
	c, err := s.combine(pieces)
	if err != nil {
		return err
	}
	if _, err := s.write(c, pieces...); err != nil {
		return err
	}
	if c.kind == Rules && c.base == inTree && s.CloneID != "" {
		return s.markIntact(ctx, c.file, rulesIntact(c.data))
	}
	return nil
}
