package main

import (
	"context"

	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/shirou/gopsutil/v4/process"

	"mesh/cmd/internal/scratch"
)

// serverMemory takes a reading of a server's memory after each of its requests.
func serverMemory(do request, read func(*process.Process) (float64, error)) measure {
	return func(ctx context.Context, b *bench) ([]float64, error) {
		return b.sampleServer(ctx, func(agent *scratch.Agent) (float64, error) {
			if err := do(ctx, b, agent); err != nil {
				return 0, err
			}
			return read(processOf(agent.Server))
		})
	}
}

func (b *bench) sidecar() (*process.Process, error) {
	var state struct{ PID int32 }
	err := b.decode(&state, "watch", "status")
	if err != nil {
		return nil, err
	}
	return &process.Process{Pid: state.PID}, expect(state.PID > 0, "a running sidecar", state)
}

func sidecarRSS(_ context.Context, b *bench) ([]float64, error) {
	sidecar, err := b.sidecar()
	if err != nil {
		return nil, err
	}
	size, err := megabytes(sidecar)
	return []float64{size}, err
}

func sidecarIdleCPU(_ context.Context, b *bench) ([]float64, error) {
	sidecar, err := b.sidecar()
	if err != nil {
		return nil, err
	}
	percent, err := sidecar.Percent(b.idle)
	return []float64{percent}, err
}

func bytesPerMemory(_ context.Context, b *bench) ([]float64, error) {
	return []float64{float64(b.MemoryBytes) / float64(b.Memories)}, nil
}

// toolListBytes uses the transport directly, since the client would decode the list and lose its size.
func toolListBytes(ctx context.Context, b *bench) (samples []float64, err error) {
	err = b.session(ctx, func(agent *scratch.Agent) error {
		reply, err := agent.GetTransport().SendRequest(ctx, transport.JSONRPCRequest{
			JSONRPC: mcp.JSONRPC_VERSION,
			ID:      mcp.NewRequestId("list"),
			Method:  "tools/list",
		})
		if err != nil {
			return err
		}
		samples = []float64{float64(len(reply.Result))}
		return expect(reply.Error == nil, "a list of tools", reply.Error)
	})
	return samples, err
}
