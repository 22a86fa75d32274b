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

// Exchange splits an agent's sessions into senders and readers, and each sender mails each reader some messages.
// A reader checks that it gets them all, once and in order. Now and then a sender is killed in mid-call,
// and its successor repeats that send.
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
	if err != nil {
		return err
	}
	total := readers * each
	for n := range total {
		mail := Mail{
			Action:      "send",
			Recipient:   fmt.Sprintf("%s/reader-%d", agent, n%readers),
			Payload:     "Progress",
			Key:         strconv.Itoa(n),
			Correlation: strconv.Itoa(n / readers),
		}
		// Each sender is killed about three times, at other moments than its neighbours.
		if (n+number)%(total/3) == 1 {
			if err := sender.killWhileSending(ctx, mail); err != nil {
				return err
			}
			sender, err = w.Connect(ctx, name)
			if err != nil {
				return err
			}
		}
		if err := sender.Call(ctx, "mesh_message", mail, nil); err != nil {
			return errors.Join(err, sender.Close())
		}
	}
	return sender.Close()
}

// killWhileSending starts a send, kills the server, and closes the agent.
func (a *Agent) killWhileSending(ctx context.Context, mail Mail) error {
	sendCtx, cancel := context.WithCancel(ctx)
	go a.Call(sendCtx, "mesh_message", mail, nil)   //nolint:errcheck // it may or may not get through
	_ = a.Call(ctx, "mesh_agents", struct{}{}, nil) // gives the send time to start
	err := a.Server.Process.Kill()
	cancel()
	_ = a.Close() // its error is the kill
	return err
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
