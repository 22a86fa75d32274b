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

// timeRecall gives the milliseconds of a recall's round trip, and those of them that the server says were the engine's.
func timeRecall(ctx context.Context, server *scratch.Server, query string) (whole, engine float64, err error) {
	body, _ := json.Marshal(map[string]string{"query": query}) // strings always marshal
	var reply scratch.Reply
	if whole, err = milliseconds(func() (err error) {
		reply, err = server.Ask(ctx, "POST /recall", string(body))
		return err
	}); err != nil {
		return 0, 0, err
	}
	var recalled recallReply
	_, err = fmt.Sscanf(reply.Header.Get("Server-Timing"), "engine;dur=%f", &engine)
	return whole, engine, errors.Join(err, expect(reply.Status == http.StatusOK, "a recall", reply), json.Unmarshal([]byte(reply.Body), &recalled), recalled.check(query))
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

// crowd has 64 clients call without a pause, and fails at any error. It gives how much the
// server's median memory grew from the second quarter of the time, when all is warm, to the last.
func crowd(ctx context.Context, b *bench, server *scratch.Server) ([]float64, error) {
	const clients, keptSessions, readings = 64, 512, 120
	for range keptSessions {
		if err := askOK(ctx, server, "POST /mcp", initialize); err != nil {
			return nil, err
		}
	}
	var over atomic.Bool
	var writing sync.Mutex
	newQuery := func() string {
		writing.Lock()
		defer writing.Unlock()
		return b.newQuery()
	}
	group, ctx := errgroup.WithContext(ctx)
	for range clients {
		group.Go(func() (err error) {
			for more := true; more; more = err == nil && !over.Load() {
				err = visit(ctx, server, newQuery())
			}
			return err
		})
	}
	sizes := make([]float64, readings)
	group.Go(func() (err error) {
		defer over.Store(true)
		for i := 0; i < readings && err == nil && ctx.Err() == nil; i++ {
			time.Sleep(b.load / readings)
			sizes[i], err = megabytes(&process.Process{Pid: int32(server.Cmd.Process.Pid)})
		}
		return err
	})
	err := group.Wait()
	quarter := func(n int) float64 {
		return slices.Sorted(slices.Values(sizes[(n-1)*readings/4 : n*readings/4]))[readings/8]
	}
	return []float64{quarter(4) - quarter(2)}, err
}

const initialize = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"meshbench","version":"1"}}}`

// visit reads, writes without adding a row that would be held in memory, and leaves an MCP session behind.
func visit(ctx context.Context, server *scratch.Server, query string) error {
	_, _, err := timeRecall(ctx, server, query)
	return errors.Join(err, askOK(ctx, server, "GET /tasks", ""), askOK(ctx, server, "GET /brief", ""),
		askOK(ctx, server, "POST /learn", `{"content":"The load test repeats this fact"}`), askOK(ctx, server, "POST /mcp", initialize))
}

func askOK(ctx context.Context, server *scratch.Server, route, body string) error {
	reply, err := server.Ask(ctx, route, body)
	return errors.Join(err, expect(reply.Status == http.StatusOK, "an answer to "+route, reply))
}
