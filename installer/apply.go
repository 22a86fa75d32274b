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

const patience = 10 // tries at a file that its host is writing

func (s Site) install(ctx context.Context, pieces []piece) error {
	for try := 1; ; try++ {
		c, err := s.combine(pieces)
		if err == nil {
			_, err = s.write(c, pieces...)
		}
		if err == nil && c.kind == Rules && c.base == inTree && s.CloneID != "" {
			return s.markIntact(ctx, c.file, rulesIntact(c.data))
		}
		if !errors.Is(err, disk.ErrBusy) || try == patience {
			return err
		}
		time.Sleep(QuietPeriod / 3)
	}
}
