package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"time"
)

// A filled store is kept as KEEP/PEER/SIZE, and only ever used as a copy in KEEP/PEER/work. So no run
// meets what another wrote or asked, and a store that remembers its own path is always used at that path.

func (c *peerBench) kept(p peer, size int) string {
	return filepath.Join(c.keep, p.folder(), strconv.Itoa(size))
}

func (c *peerBench) work(p peer) string { return filepath.Join(c.keep, p.folder(), "work") }

// restore gives a copy of a kept store, or an empty one for size 0.
func (c *peerBench) restore(p peer, size int) (peerEnv, error) {
	work := c.work(p)
	if err := os.RemoveAll(work); err != nil {
		return peerEnv{}, err
	}
	if err := os.MkdirAll(work, 0o700); err != nil {
		return peerEnv{}, err
	}
	if size == 0 {
		return c.create(p, work)
	}
	if out, err := exec.Command("cp", "-a", c.kept(p, size)+"/.", work).CombinedOutput(); err != nil {
		return peerEnv{}, fmt.Errorf("cp: %w: %s", err, out)
	}
	return c.open(p, work)
}

var errTooSlow = errors.New("over budget")

// fill brings each server to each size that is not kept yet.
func (c *peerBench) fill(ctx context.Context) error {
	for _, p := range c.servers {
		if err := c.fillPeer(ctx, p); err != nil {
			return fmt.Errorf("filling %s: %w", p.name, err)
		}
	}
	return nil
}

// fillPeer grows each store from the size before, and stops at the first that is over budget.
func (c *peerBench) fillPeer(ctx context.Context, p peer) error {
	held := 0
	for _, size := range c.sizes {
		if !exists(c.kept(p, size)) {
			err := c.grow(ctx, p, held, size)
			if errors.Is(err, errTooSlow) {
				fmt.Fprintf(c.progress, "%s does not reach %d memories within a --budget of %v.\n", p.name, size, c.budget)
				return nil
			}
			if err != nil {
				return err
			}
		}
		held = size
	}
	return nil
}

func (c *peerBench) grow(ctx context.Context, p peer, held, size int) error {
	budget := c.budget
	if p.isMesh() {
		budget = 24 * time.Hour // the others are compared with it
	}
	if budget <= 0 {
		return errTooSlow
	}
	fmt.Fprintf(c.progress, "Filling %s from %d to %d memories.\n", p.name, held, size)
	s, err := c.restore(p, held)
	if err != nil {
		return err
	}
	start := time.Now()
	if err := s.untimed().add(ctx, c.texts[held:size], budget); err != nil {
		return err
	}
	if err := s.with(ctx, func(s *session) error { return s.checkProbe(ctx) }); err != nil {
		return err
	}
	fmt.Fprintf(c.progress, "That took %v.\n", time.Since(start).Round(time.Second))
	return os.Rename(c.work(p), c.kept(p, size))
}

func (s peerEnv) add(ctx context.Context, texts []string, budget time.Duration) error {
	if s.importAll != nil {
		return inBatches(texts, 10000, budget, func(batch []string) error { return s.importAll(ctx, s, batch) })
	}
	return s.with(ctx, func(s *session) error {
		refused := 0
		return inBatches(texts, 1, budget, func(batch []string) error {
			result, err := s.learn(ctx, batch[0])
			if err != nil {
				return err
			}
			refused += oneIf(!result.isNew)
			return expect(refused <= 1+len(texts)/20, "no more than 1 in 20 texts to be turned down", refused)
		})
	})
}

func inBatches(texts []string, each int, budget time.Duration, add func([]string) error) error {
	start := time.Now()
	done := 0
	for batch := range slices.Chunk(texts, each) {
		if overrunsBudget(time.Since(start), budget, done, len(texts)) {
			return errTooSlow
		}
		if err := add(batch); err != nil {
			return err
		}
		done += len(batch)
	}
	return nil
}

// overrunsBudget says whether the pace so far overruns the budget, once a tenth of it is spent. No store gets faster as it grows.
func overrunsBudget(spent, budget time.Duration, done, total int) bool {
	return done > 0 && spent > budget/10 && spent.Seconds()*float64(total) > budget.Seconds()*float64(done)
}

// diskMegabytes leaves out a model that is kept beside the data.
func diskMegabytes(store string) (total float64, err error) {
	err = filepath.WalkDir(store, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && entry.Name() == "models" {
			return fs.SkipDir
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		if info.Mode().IsRegular() {
			total += float64(info.Size()) / 1e6
		}
		return nil
	})
	return total, err
}
