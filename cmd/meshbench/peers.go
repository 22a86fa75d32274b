package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
	"github.com/spf13/cobra"
)

// contest is one run of Mesh beside its peers.
type contest struct {
	lab
	field        []peer // Mesh first
	names        []string
	python, keep string
	isolated     bool
	sizes        []int
	budget       time.Duration
	runs, starts int
	vocabulary   []string
	texts        []string // what is stored: the probe, and then made-up notes
	out, talk    io.Writer
}

func peersCommand() *cobra.Command {
	var c contest
	cmd := &cobra.Command{
		Use:   "peers",
		Short: "Time Mesh beside other memory servers, in turns",
		Long: `Installs pinned versions of the peers with pip and npm, fills each with the same made-up notes, and times
them without a network. Each must find a paraphrase first, to show that its model is on. Figures are
medians, with their ratio to Mesh's. Remove KEEP/mesh after a change to the format of Mesh's store.`,
		Args: cobra.NoArgs,
		RunE: c.prepared(c.compare),
	}
	var names []string
	for _, p := range peers() {
		names = append(names, p.name)
	}
	cache, _ := os.UserCacheDir() // without one, the folder is made here
	shared := cmd.PersistentFlags()
	shared.StringSliceVar(&c.names, "peers", names, "which peers take part")
	shared.StringVar(&c.cache, "cache", filepath.Join(cache, "mesh-test", "peers"), "where the peers and their model are installed")
	shared.StringVar(&c.python, "python", "python3", "Python 3.10 or later, whose sqlite3 can load extensions")
	shared.BoolVar(&c.isolated, "isolated", false, "all is installed and the network is cut off already")
	flags := cmd.Flags()
	flags.IntSliceVar(&c.sizes, "sizes", []int{1000, 10000, 100000}, "how many memories")
	flags.DurationVar(&c.budget, "budget", 20*time.Minute, "how long a peer may take to fill to the next size; 0 uses only what is kept")
	flags.StringVar(&c.keep, "keep", "", "keep the filled stores in this folder, or reuse them")
	flags.IntVar(&c.runs, "runs", 100, "how many recalls and learns are timed; 0 only fills")
	flags.IntVar(&c.starts, "starts", 7, "how many starts and briefs are timed")
	cmd.AddCommand(&cobra.Command{
		Use:   "eval DIR [SET...]",
		Short: "Measure the peers' recall on the retrieval sets of `meshbench eval`",
		Args:  cobra.MinimumNArgs(1),
		RunE:  c.prepared(c.evaluate),
	})
	return cmd
}

// prepared installs the peers, and then has the work done in a network namespace. The whole command
// starts again in there, since wrapping each server would add to the time of its start.
func (c *contest) prepared(work func(context.Context, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) (err error) {
		c.out, c.talk = cmd.OutOrStdout(), cmd.ErrOrStderr()
		if c.mesh, err = cmd.Flags().GetString("mesh"); err != nil {
			return err
		}
		if c.cache, err = filepath.Abs(c.cache); err != nil {
			return err
		}
		if c.field, err = chooseField(c.names); err != nil {
			return err
		}
		if c.isolated {
			return work(cmd.Context(), args)
		}
		self, err := os.Executable()
		if err := errors.Join(err, c.install(cmd.Context())); err != nil {
			return err
		}
		if err := offline("true").Run(); err != nil {
			fmt.Fprintf(c.talk, "The peers run without a network namespace: unshare: %v\n", err)
			return work(cmd.Context(), args)
		}
		again := offline(slices.Concat([]string{self}, os.Args[1:], []string{"--isolated"})...)
		again.Stdout, again.Stderr = c.out, c.talk
		return again.Run()
	}
}

func offline(command ...string) *exec.Cmd {
	return exec.Command("unshare", append([]string{"--map-root-user", "--net"}, command...)...)
}

func chooseField(names []string) ([]peer, error) {
	field, known := []peer{meshItself()}, peers()
	for _, name := range names {
		i := slices.IndexFunc(known, func(p peer) bool { return p.name == name })
		if i < 0 {
			return nil, fmt.Errorf("%q is not a peer, or is named twice: --help lists them", name)
		}
		field = append(field, known[i])
		known = slices.Delete(known, i, i+1)
	}
	return field, nil
}

func (c *contest) compare(ctx context.Context, _ []string) (err error) {
	slices.Sort(c.sizes)
	if c.sizes[0] < 2 || c.runs < 0 || c.starts < 1 {
		return errors.New("--sizes must be at least 2, --starts at least 1, and --runs not negative")
	}
	if c.vocabulary, err = readVocabulary(os.Getenv("MESH_MODELS")); err != nil {
		return err
	}
	notes := project{vocabulary: c.vocabulary}
	for c.texts = []string{probe}; len(c.texts) < slices.Max(c.sizes); {
		c.texts = append(c.texts, notes.stored(len(c.texts)))
	}
	if c.keep == "" {
		c.keep, err = os.MkdirTemp("", "mesh-peers-")
		defer os.RemoveAll(c.keep)
	} else if c.keep, err = filepath.Abs(c.keep); err == nil {
		err = os.MkdirAll(c.keep, 0o700)
	}
	if err != nil {
		return err
	}
	lock := flock.New(filepath.Join(c.keep, "lock"))
	if free, err := lock.TryLock(); !free {
		return cmp.Or(err, fmt.Errorf("another run is using %s: wait for it to end", c.keep))
	}
	defer lock.Close()
	if err := c.fill(ctx); err != nil || c.runs == 0 {
		return err
	}
	for _, p := range c.field[1:] {
		fmt.Fprintf(c.out, "%s %s: %s\n", p.name, p.version, p.settings)
	}
	for _, size := range c.sizes {
		if err := c.race(ctx, size); err != nil {
			return fmt.Errorf("at %d memories: %w", size, err)
		}
	}
	return nil
}

// evaluate leaves Mesh to `meshbench eval`, which runs the same code.
func (c *contest) evaluate(ctx context.Context, args []string) error {
	for _, p := range c.field[1:] {
		fmt.Fprintf(c.out, "%s %s: %s\n", p.name, p.version, p.settings)
		err := c.withEmpty(ctx, p, func(s *session) error {
			_, err := s.learn(ctx, probe)
			return errors.Join(err, s.prove(ctx))
		})
		if err == nil {
			err = evaluation{lab: c.lab, subject: p, split: "dev", out: c.out}.run(ctx, args[0], args[1:])
		}
		if err != nil {
			return fmt.Errorf("%s: %w", p.name, err)
		}
	}
	return nil
}
