package main

import (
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

// peerBench is one run of Mesh beside its peers.
type peerBench struct {
	locations
	servers       []peer // Mesh first
	names, models []string
	python, keep  string
	isolated      bool
	sizes         []int
	budget        time.Duration
	runs, starts  int
	vocabulary    []string
	texts         []string // what is stored: the probe, and then made-up notes
	out, progress io.Writer
}

func peersCommand() *cobra.Command {
	var c peerBench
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
	shared.StringSliceVar(&c.models, "models", nil, "Mesh also takes part with each of these models, which MESH_MODELS must have")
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

// prepared installs the peers, and then does the work in a network namespace. The whole command
// starts again in there, since wrapping each server would add to the time of its start.
func (c *peerBench) prepared(work func(context.Context, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		if err := c.configure(cmd); err != nil {
			return err
		}
		if c.isolated {
			return work(cmd.Context(), args)
		}
		if err := c.install(cmd.Context()); err != nil {
			return err
		}
		if err := offline("true").Run(); err != nil {
			fmt.Fprintf(c.progress, "The peers run without a network namespace: unshare: %v\n", err)
			return work(cmd.Context(), args)
		}
		return c.restartOffline()
	}
}

func (c *peerBench) configure(cmd *cobra.Command) error {
	cache, err := filepath.Abs(c.cache)
	if err != nil {
		return err
	}
	servers, err := chooseServers(c.names)
	if err != nil {
		return err
	}
	for _, model := range c.models {
		servers = append(servers, meshWith(model))
	}
	c.cache = cache
	c.servers = servers
	c.mesh = meshBinary(cmd)
	c.out = cmd.OutOrStdout()
	c.progress = cmd.ErrOrStderr()
	return nil
}

func (c *peerBench) restartOffline() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	restarted := offline(slices.Concat([]string{self}, os.Args[1:], []string{"--isolated"})...)
	restarted.Stdout = c.out
	restarted.Stderr = c.progress
	return restarted.Run()
}

func offline(command ...string) *exec.Cmd {
	return exec.Command("unshare", append([]string{"--map-root-user", "--net"}, command...)...)
}

func chooseServers(names []string) ([]peer, error) {
	servers := []peer{meshItself()}
	known := peers()
	for _, name := range names {
		i := slices.IndexFunc(known, func(p peer) bool { return p.name == name })
		if i < 0 {
			return nil, fmt.Errorf("%q is not a peer, or is named twice: --help lists them", name)
		}
		servers = append(servers, known[i])
		known = slices.Delete(known, i, i+1)
	}
	return servers, nil
}

func (c *peerBench) compare(ctx context.Context, _ []string) error {
	slices.Sort(c.sizes)
	if c.sizes[0] < 2 || c.runs < 0 || c.starts < 1 {
		return errors.New("--sizes must be at least 2, --starts at least 1, and --runs not negative")
	}
	if err := c.makeTexts(); err != nil {
		return err
	}
	dir, cleanUp, err := workFolder(c.keep, "mesh-peers-")
	if err != nil {
		return err
	}
	defer cleanUp()
	c.keep = dir

	lock := flock.New(filepath.Join(c.keep, "lock"))
	locked, err := lock.TryLock()
	if err != nil {
		return err
	}
	if !locked {
		return fmt.Errorf("another run is using %s: wait for it to end", c.keep)
	}
	defer lock.Close()

	if err := c.fill(ctx); err != nil {
		return err
	}
	if c.runs == 0 {
		return nil
	}
	for _, p := range c.servers[1:] {
		c.printSettings(p)
	}
	for _, size := range c.sizes {
		if err := c.compareAtSize(ctx, size); err != nil {
			return fmt.Errorf("at %d memories: %w", size, err)
		}
	}
	return nil
}

func (c *peerBench) makeTexts() error {
	vocabulary, err := readVocabulary(os.Getenv("MESH_MODELS"))
	if err != nil {
		return err
	}
	c.vocabulary = vocabulary
	notes := project{vocabulary: vocabulary}
	c.texts = []string{probe}
	for i := 1; i < slices.Max(c.sizes); i++ {
		c.texts = append(c.texts, notes.stored(i))
	}
	return nil
}

func (c *peerBench) printSettings(p peer) {
	fmt.Fprintf(c.out, "%s %s: %s\n", p.name, p.version, p.settings)
}

// evaluate leaves Mesh to `meshbench eval`, which runs the same code.
func (c *peerBench) evaluate(ctx context.Context, args []string) error {
	for _, p := range c.servers[1:] {
		c.printSettings(p)
		if err := c.evaluatePeer(ctx, p, args[0], args[1:]); err != nil {
			return fmt.Errorf("%s: %w", p.name, err)
		}
	}
	return nil
}

func (c *peerBench) evaluatePeer(ctx context.Context, p peer, dir string, sets []string) error {
	err := c.withEmpty(ctx, p, func(s *session) error {
		if _, err := s.learn(ctx, probe); err != nil {
			return err
		}
		return s.checkProbe(ctx)
	})
	if err != nil {
		return err
	}
	e := evaluation{locations: c.locations, subject: p, split: "dev", out: c.out}
	return e.run(ctx, dir, sets)
}
