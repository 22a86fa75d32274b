package main

import (
	"context"
	"time"

	"mesh/cmd/internal/scratch"
)

// addAgent makes a repository the only agent of its home.
func addAgent(w scratch.World) error {
	_, err := w.Run("mesh", "agents", "add", "--name", "bench")
	return err
}

func (b *bench) mail(recipient string) scratch.Mail {
	text := b.fresh.memory()
	return scratch.Mail{Action: "send", Recipient: recipient, Payload: text, Key: text[:min(len(text), 200)]}
}

func connectSender(ctx context.Context, w scratch.World) (*scratch.Agent, error) {
	if err := addAgent(w); err != nil {
		return nil, err
	}
	return w.Connect(ctx, "claude-code")
}

func (b *bench) send(ctx context.Context, sender *scratch.Agent) error {
	return sender.Call(ctx, "mesh_message", b.mail("bench/codex"), nil)
}

func sendMail(b *bench, repos repoPair) ([]float64, error) {
	ctx := context.Background()
	sender, err := connectSender(ctx, repos.withMesh)
	if err != nil {
		return nil, err
	}
	defer sender.Close()
	return b.sample(func() (float64, error) {
		return milliseconds(func() error { return b.send(ctx, sender) })
	})
}

// deliverMail times from the start of a send until a waiting session's poll returns.
func deliverMail(b *bench, repos repoPair) ([]float64, error) {
	ctx := context.Background()
	sender, err := connectSender(ctx, repos.withMesh)
	if err != nil {
		return nil, err
	}
	defer sender.Close()
	reader, err := repos.withMesh.Connect(ctx, "codex")
	if err != nil {
		return nil, err
	}
	defer reader.Close()

	var polled scratch.Polled
	return b.sample(func() (float64, error) {
		poll := scratch.Mail{Action: "poll", Cursor: polled.Cursor, WaitMS: 30_000}
		done := make(chan error, 1)
		go func() { done <- reader.Call(ctx, "mesh_message", poll, &polled) }()
		time.Sleep(30 * time.Millisecond) // so that the poll is waiting

		start := time.Now()
		if err := b.send(ctx, sender); err != nil {
			return 0, err
		}
		if err := <-done; err != nil {
			return 0, err
		}
		took := millisecondsSince(start)
		return took, expect(len(polled.Events) == 1, "one message", polled)
	})
}

func exchangeMail(b *bench, repos repoPair) ([]float64, error) {
	if err := addAgent(repos.withMesh); err != nil {
		return nil, err
	}
	took, err := milliseconds(func() error {
		return repos.withMesh.Exchange(context.Background(), "bench", max(4, b.scaled(50)), 16)
	})
	return []float64{took}, err
}
