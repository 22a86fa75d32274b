package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"mesh/cmd/internal/scratch"
)

// locations says where Mesh's binary is, and where the peers are installed.
type locations struct{ mesh, cache string }

// peerEnv is a peer with a scratch home and repository.
type peerEnv struct {
	peer
	world scratch.World
	bin   string // empty for Mesh, which the world knows
}

// open uses a root as it is, without setting the peer up.
func (l locations) open(p peer, root string) (peerEnv, error) {
	world, err := scratch.New(root, l.mesh, os.Getenv("MESH_MODELS"))
	if err != nil {
		return peerEnv{}, err
	}
	if p.isMesh() {
		return peerEnv{peer: p, world: world}, nil
	}

	bin := p.programs(l.cache)
	path := bin + string(os.PathListSeparator) + os.Getenv("PATH")
	world = world.With("PATH="+path, "ORT_DISABLE_TELEMETRY=1", "HF_HUB_OFFLINE=1", "DO_NOT_TRACK=1")
	for _, variable := range p.env {
		world = world.With(strings.ReplaceAll(variable, "$HOME", world.Home))
	}
	return peerEnv{peer: p, world: world, bin: bin}, nil
}

// create sets a peer up in an empty root.
func (l locations) create(p peer, root string) (peerEnv, error) {
	env, err := l.open(p, root)
	if err != nil {
		return peerEnv{}, err
	}
	if p.model != "" {
		model := os.DirFS(filepath.Join(l.cache, "model"))
		if err := os.CopyFS(filepath.Join(env.world.Home, p.model), model); err != nil {
			return peerEnv{}, fmt.Errorf("copying the model: %w", err)
		}
	}
	if p.chosenModel != "" {
		if _, err := env.run("", "mesh", "setup", "--model", p.chosenModel); err != nil {
			return peerEnv{}, err
		}
	}
	if p.setUp != nil {
		if _, err := env.run("", p.setUp...); err != nil {
			return peerEnv{}, err
		}
	}
	return env, nil
}

// withEmpty runs work against a server with a new store, which is then thrown away.
func (l locations) withEmpty(ctx context.Context, p peer, work func(*session) error) error {
	root, err := os.MkdirTemp("", "mesh-eval-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(root)
	s, err := l.create(p, root)
	if err != nil {
		return err
	}
	return s.untimed().with(ctx, work)
}

// untimed keeps the model to one thread, since several that wait for each other crawl on a busy machine.
func (s peerEnv) untimed() peerEnv {
	s.world = s.world.With("ORT_INTRA_OP_NUM_THREADS=1")
	return s
}

func (s peerEnv) run(stdin string, command ...string) (string, error) {
	return s.world.Feed(stdin, filepath.Join(s.bin, command[0]), command[1:]...)
}

// importFile runs `mesh import`, which this Mesh and the Python one both have.
func (s peerEnv) importFile(name string, content []byte) error {
	path := filepath.Join(s.world.Home, name)
	defer os.Remove(path)
	if err := os.WriteFile(path, content, 0o600); err != nil {
		return err
	}
	_, err := s.run("", "mesh", "import", path)
	return err
}

// session is a peer's running server.
type session struct {
	*scratch.Agent
	peer peer
}

func (s peerEnv) start(ctx context.Context) (*session, error) {
	// A file, since the client closes its own pipe at the end while some servers still write to it.
	log, err := os.Create(filepath.Join(s.world.Home, "..", "server.log"))
	if err != nil {
		return nil, err
	}
	defer log.Close()
	server := s.world.Command(filepath.Join(s.bin, s.server[0]), s.server[1:]...)
	server.Stderr = log
	agent, err := scratch.Start(ctx, "meshbench", server)
	if err != nil {
		said, _ := os.ReadFile(log.Name()) // it only adds to the error
		return nil, fmt.Errorf("%w: %s", err, said)
	}
	return &session{agent, s.peer}, nil
}

func (s peerEnv) with(ctx context.Context, work func(*session) error) error {
	running, err := s.start(ctx)
	if err != nil {
		return err
	}
	return errors.Join(work(running), running.Close())
}

// Close does not mind how a peer ends: the client sends it a signal after two seconds, which a busy machine can need.
func (s *session) Close() error {
	err := s.Agent.Close()
	if _, ended := errors.AsType[*exec.ExitError](err); ended && !s.peer.isMesh() {
		return nil
	}
	return err
}

func (s *session) learn(ctx context.Context, text string) (learnResult, error) {
	return s.peer.learn(ctx, s, text)
}

func (s *session) recall(ctx context.Context, query string, n int) (recallResult, error) {
	return s.peer.recall(ctx, s, query, n)
}

// The probe shares no word with its paraphrase, whose words are too short to be in the made-up text.
const probe, paraphrase = "A kitten is sleeping upon the couch", "cat naps sofa"

// checkProbe fails unless the stored probe is found by meaning, or by its words where there is no model.
func (s *session) checkProbe(ctx context.Context) error {
	query := paraphrase
	if s.peer.keywordsOnly {
		query = probe
	}
	result, err := s.recall(ctx, query, 5)
	if err != nil {
		return err
	}
	if len(result.keys) == 0 || !strings.Contains(result.reply, probe) {
		return fmt.Errorf("%q did not find %q, so its model or its store is not in use: %s", query, probe, result.reply)
	}
	return nil
}
