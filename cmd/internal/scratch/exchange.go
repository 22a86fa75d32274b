package scratch

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"golang.org/x/sync/errgroup"
)

// Mail is the arguments of mesh_message.
type Mail struct {
	Action      string `json:"action"`
	Recipient   string `json:"recipient,omitempty"`
	Payload     string `json:"payload,omitempty"`
	Key         string `json:"idempotency_key,omitempty"`
	Correlation string `json:"correlation_id,omitempty"`
	Cursor      string `json:"cursor,omitempty"`
	WaitMS      int    `json:"wait_ms,omitempty"`
	MessageID   string `json:"message_id,omitempty"`
}

// Polled is the reply to a poll.
type Polled struct {
	Events []struct {
		ID          string `json:"message_id"`
		Sender      string `json:"sender"`
		Correlation string `json:"correlation_id"`
	}
	Cursor string `json:"next_cursor"`
}

// Exchange has an even number of sessions of an agent exchange mail. Each of one half sends some messages to each of the other, which
// checks that it gets them all, once and in order. Now and then a sender is killed in mid-call, and its successor repeats that send.
func (w World) Exchange(ctx context.Context, agent string, sessions, each int) error {
	group, ctx := errgroup.WithContext(ctx)
	half := sessions / 2
	for i := range half {
		reader, err := w.Connect(ctx, fmt.Sprint("reader-", i))
		if err != nil {
			return err
		}
		defer reader.Close()
		if err := reader.Call(ctx, "mesh_agents", struct{}{}, nil); err != nil { // so that its name is known
			return err
		}
		group.Go(func() error { return reader.readInOrder(ctx, half*each) })
	}
	for i := range half {
		group.Go(func() error { return w.sendDespiteKills(ctx, i, agent, half, each) })
	}
	return group.Wait()
}

func (w World) sendDespiteKills(ctx context.Context, number int, agent string, readers, each int) error {
	name := fmt.Sprint("sender-", number)
	sender, err := w.Connect(ctx, name)
	for n := 0; n < readers*each && err == nil; n++ {
		mail := Mail{Action: "send", Recipient: fmt.Sprintf("%s/reader-%d", agent, n%readers), Payload: "Progress", Key: strconv.Itoa(n), Correlation: strconv.Itoa(n / readers)}
		if (n+number)%(readers*each/3) == 1 {
			doomed, cancel := context.WithCancel(ctx)
			go sender.Call(doomed, "mesh_message", mail, nil)    //nolint:errcheck // it may or may not get through
			_ = sender.Call(ctx, "mesh_agents", struct{}{}, nil) // for the send to get under way
			err = sender.Server.Process.Kill()
			cancel()
			_ = sender.Close() // it reports the kill
			if err == nil {
				sender, err = w.Connect(ctx, name)
			}
		}
		if err == nil {
			err = sender.Call(ctx, "mesh_message", mail, nil)
		}
	}
	if sender == nil {
		return err
	}
	return errors.Join(err, sender.Close())
}

func (a *Agent) readInOrder(ctx context.Context, total int) error {
	next := map[string]int{}
	var polled Polled
	for got := 0; got < total; got += len(polled.Events) {
		if err := a.Call(ctx, "mesh_message", Mail{Action: "poll", Cursor: polled.Cursor, WaitMS: 30_000}, &polled); err != nil {
			return err
		}
		if len(polled.Events) == 0 {
			return fmt.Errorf("only %d of %d messages came", got, total)
		}
		for _, event := range polled.Events {
			if event.Correlation != strconv.Itoa(next[event.Sender]) {
				return fmt.Errorf("from %s came message %s, in place of %d", event.Sender, event.Correlation, next[event.Sender])
			}
			next[event.Sender]++
			if err := a.Call(ctx, "mesh_message", Mail{Action: "ack", MessageID: event.ID}, nil); err != nil {
				return err
			}
		}
	}
	return nil
}
