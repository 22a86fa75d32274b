package main

import (
	"context"
	"errors"
	"time"

	"mesh/cmd/internal/scratch"
)

// postOffice is a repository that is one agent, with nothing else in its home.
func postOffice(w scratch.World) error {
	_, err := w.Run("mesh", "agents", "add", "--name", "bench")
	return err
}

func (b *bench) mail(recipient string) scratch.Mail {
	text := b.fresh.memory()
	return scratch.Mail{Action: "send", Recipient: recipient, Payload: text, Key: text[:min(len(text), 200)]}
}

// sendMail times a send or, if a session is waiting, from the send's start until its poll returns.
func sendMail(waiting bool) history {
	return func(b *bench, pair [2]scratch.World) ([]float64, error) {
		ctx := context.Background()
		if err := postOffice(pair[0]); err != nil {
			return nil, err
		}
		sender, err := pair[0].Connect(ctx, "claude-code")
		if err != nil {
			return nil, err
		}
		defer sender.Close()
		send := func() error { return sender.Call(ctx, "mesh_message", b.mail("bench/codex"), nil) }
		if !waiting {
			return b.sample(func() (float64, error) { return milliseconds(send) })
		}
		reader, err := pair[0].Connect(ctx, "codex")
		if err != nil {
			return nil, err
		}
		defer reader.Close()
		var polled scratch.Polled
		return b.sample(func() (float64, error) {
			done := make(chan error)
			go func() {
				done <- reader.Call(ctx, "mesh_message", scratch.Mail{Action: "poll", Cursor: polled.Cursor, WaitMS: 30_000}, &polled)
			}()
			time.Sleep(30 * time.Millisecond) // for it to fall asleep
			took, err := milliseconds(func() error { return errors.Join(send(), <-done) })
			return took, errors.Join(err, expect(len(polled.Events) == 1, "one message", polled))
		})
	}
}

func exchangeMail(b *bench, pair [2]scratch.World) ([]float64, error) {
	if err := postOffice(pair[0]); err != nil {
		return nil, err
	}
	took, err := milliseconds(func() error { return pair[0].Exchange(context.Background(), "bench", max(4, b.scaled(50)), 16) })
	return []float64{took}, err
}
