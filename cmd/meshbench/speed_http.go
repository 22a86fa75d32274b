package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/shirou/gopsutil/v4/process"
	"golang.org/x/sync/errgroup"

	"mesh/cmd/internal/scratch"
)

func overHTTP(do func(context.Context, *bench, *scratch.Server) ([]float64, error)) measure {
	return func(ctx context.Context, b *bench) ([]float64, error) {
		server, err := b.Serve("http", "--port", "0")
		if err != nil {
			return nil, err
		}
		samples, err := do(ctx, b, server)
		return samples, errors.Join(err, server.Close())
	}
}

// timeRecall gives the milliseconds of a recall's round trip, and how many of them the server says were the engine's.
func timeRecall(ctx context.Context, server *scratch.Server, query string) (whole, engine float64, err error) {
	body, _ := json.Marshal(map[string]string{"query": query}) // strings always marshal
	start := time.Now()
	reply, err := server.Ask(ctx, "POST /recall", string(body))
	if err != nil {
		return 0, 0, err
	}
	whole = millisecondsSince(start)

	if err := expect(reply.Status == http.StatusOK, "a recall", reply); err != nil {
		return 0, 0, err
	}
	if _, err := fmt.Sscanf(reply.Header.Get("Server-Timing"), "engine;dur=%f", &engine); err != nil {
		return 0, 0, fmt.Errorf("reading Server-Timing: %w", err)
	}
	var recalled recallReply
	if err := json.Unmarshal([]byte(reply.Body), &recalled); err != nil {
		return 0, 0, fmt.Errorf("reading the recall: %w", err)
	}
	return whole, engine, recalled.check(query)
}

func httpRecall(ctx context.Context, b *bench, server *scratch.Server) ([]float64, error) {
	return b.sample(func() (float64, error) {
		whole, _, err := timeRecall(ctx, server, b.newQuery())
		return whole, err
	})
}

func httpOverhead(ctx context.Context, b *bench, server *scratch.Server) ([]float64, error) {
	return b.sample(func() (float64, error) {
		whole, engine, err := timeRecall(ctx, server, b.newQuery())
		return (whole - engine) * 1000, err
	})
}

// growthUnderLoad has 64 clients call without a pause, and fails at any error. It gives how much the
// server's median memory grew from the second quarter of the time, when all is warm, to the last.
func growthUnderLoad(ctx context.Context, b *bench, server *scratch.Server) ([]float64, error) {
	const (
		clients      = 64
		keptSessions = 512
		readings     = 120
	)
	for range keptSessions {
		if err := askOK(ctx, server, "POST /mcp", initialize); err != nil {
			return nil, err
		}
	}
	var generatorLock sync.Mutex
	newQuery := func() string {
		generatorLock.Lock()
		defer generatorLock.Unlock()
		return b.newQuery()
	}

	var finished atomic.Bool
	group, ctx := errgroup.WithContext(ctx)
	for range clients {
		group.Go(func() error {
			for {
				if err := visit(ctx, server, newQuery()); err != nil {
					return err
				}
				if finished.Load() {
					return nil
				}
			}
		})
	}
	var sizes []float64
	group.Go(func() (err error) {
		defer finished.Store(true)
		sizes, err = watchRSS(ctx, processOf(server.Cmd), readings, b.load/readings)
		return err
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}

	quarters := slices.Collect(slices.Chunk(sizes, readings/4))
	return []float64{upperMedian(quarters[3]) - upperMedian(quarters[1])}, nil
}

// watchRSS reads a process's resident memory at intervals.
func watchRSS(ctx context.Context, p *process.Process, readings int, interval time.Duration) ([]float64, error) {
	var sizes []float64
	for range readings {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		time.Sleep(interval)
		size, err := megabytes(p)
		if err != nil {
			return nil, err
		}
		sizes = append(sizes, size)
	}
	return sizes, nil
}

const initialize = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"meshbench","version":"1"}}}`

// visit reads, writes without adding a row that would be held in memory, and leaves an MCP session behind.
func visit(ctx context.Context, server *scratch.Server, query string) error {
	if _, _, err := timeRecall(ctx, server, query); err != nil {
		return err
	}
	requests := []struct{ route, body string }{
		{"GET /tasks", ""},
		{"GET /brief", ""},
		{"POST /learn", `{"content":"The load test repeats this fact"}`},
		{"POST /mcp", initialize},
	}
	for _, r := range requests {
		if err := askOK(ctx, server, r.route, r.body); err != nil {
			return err
		}
	}
	return nil
}

func askOK(ctx context.Context, server *scratch.Server, route, body string) error {
	reply, err := server.Ask(ctx, route, body)
	if err != nil {
		return err
	}
	return expect(reply.Status == http.StatusOK, "an answer to "+route, reply)
}
