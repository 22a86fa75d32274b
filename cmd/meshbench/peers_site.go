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

// lab is where the programs are.
type lab struct{ mesh, cache string }

// site is a peer with a scratch home and repository.
type site struct {
	peer
	world scratch.World
	bin   string // empty for Mesh, which the world knows
}

// open takes up a root as it is.
func (l lab) open(p peer, root string) (s site, err error) {
	s.peer = p
	if s.world, err = scratch.New(root, l.mesh, os.Getenv("MESH_MODELS")); err != nil || p.isMesh() {
		return s, err
	}
	s.bin = p.programs(l.cache)
	s.world = s.world.With("PATH="+s.bin+string(os.PathListSeparator)+os.Getenv("PATH"), "ORT_DISABLE_TELEMETRY=1", "HF_HUB_OFFLINE=1", "DO_NOT_TRACK=1")
	for _, variable := range p.env {
		s.world = s.world.With(strings.ReplaceAll(variable, "$HOME", s.world.Home))
	}
	return s, nil
}

// create sets a peer up in an empty root.
func (l lab) create(p peer, root string) (site, error) {
	s, err := l.open(p, root)
	if err == nil && p.model != "" {
		err = os.CopyFS(filepath.Join(s.world.Home, p.model), os.DirFS(filepath.Join(l.cache, "model")))
	}
	if err == nil && p.setUp != nil {
		_, err = s.run("", p.setUp...)
	}
	return s, err
}

// withEmpty runs work against a server with a new store, which is then thrown away.
func (l lab) withEmpty(ctx context.Context, p peer, work func(*session) error) error {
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
func (s site) untimed() site {
	s.world = s.world.With("ORT_INTRA_OP_NUM_THREADS=1")
	return s
}

func (s site) run(stdin string, command ...string) (string, error) {
	return s.world.Feed(stdin, filepath.Join(s.bin, command[0]), command[1:]...)
}

// importFile suits both Meshes.
func (s site) importFile(name string, content []byte) error {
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

func (s site) start(ctx context.Context) (*session, error) {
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

func (s site) with(ctx context.Context, work func(*session) error) error {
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

func (s *session) learn(ctx context.Context, text string) (receipt, error) {
	return s.peer.learn(ctx, s, text)
}

func (s *session) recall(ctx context.Context, query string, n int) (answer, error) {
	return s.peer.recall(ctx, s, query, n)
}

// The probe shares no word with its paraphrase, whose words are too short to be in the made-up text.
const probe, paraphrase = "A kitten is sleeping upon the couch", "cat naps sofa"

// prove fails unless the stored probe is found by meaning, or by its words where there is no model.
func (s *session) prove(ctx context.Context) error {
	query := paraphrase
	if s.peer.keywordsOnly {
		query = probe
	}
	a, err := s.recall(ctx, query, 5)
	if err == nil && (len(a.keys) == 0 || !strings.Contains(a.reply, probe)) {
		err = fmt.Errorf("%q did not find %q, so its model or its store is not in use: %s", query, probe, a.reply)
	}
	return err
}
