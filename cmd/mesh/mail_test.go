package main

import (
	"encoding/json"
	"strconv"
	"strings"
	"testing"

	"mesh/cmd/internal/scratch"
)

func newAgentWorld(t *testing.T) scratch.World {
	w := newWorld(t)
	run(t, w, "mesh", "agents", "add", "--name", "shop")
	return w
}

func TestNoMailIsLostDoubledOrOutOfOrder(t *testing.T) {
	w := newAgentWorld(t)
	check(t, w.Exchange(t.Context(), "shop", 8, 20))
	var left scratch.Polled
	if check(t, json.Unmarshal([]byte(run(t, w, "mesh", "message", "poll", "--json")), &left)); len(left.Events) > 0 {
		t.Errorf("more came than was sent: %+v", left.Events)
	}
}

func TestWaitingPollsHoldUpNothing(t *testing.T) {
	w := newAgentWorld(t)
	client := dial(t, w.Command("mesh", "server")).greet("{}")
	poll := func(id int) {
		client.send(strings.Replace(toolCall("mesh_message", `{"action":"poll","wait_ms":30000}`), `"call"`, strconv.Itoa(id+1), 1))
	}
	const polls = 20
	for id := range polls {
		poll(id)
	}
	if first := client.ask(toolCall("mesh_task_list", `{}`)); string(first.ID) != `"call"` {
		t.Fatalf("the first reply was %+v", first)
	}
	run(t, w, "mesh", "message", "send", "shop", "Hello")
	for range polls {
		wantReply(t, client.receive(), false, `"sender":"shop/user"`)
	}

	// The end of stdin ends a wait, and the session with it.
	var polled scratch.Polled
	check(t, json.Unmarshal([]byte(run(t, w, "mesh", "message", "poll", "--json")), &polled))
	run(t, w, "mesh", "message", "ack", polled.Events[0].ID)
	poll(polls)
	check(t, client.stdin.Close())
	wantReply(t, client.receive(), false, `"events":[]`)
}
