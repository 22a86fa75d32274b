package words

import (
	"cmp"
	"fmt"
	"strings"

	"mesh/engine/network"
	"mesh/engine/ops/agents"
)

// New is the health shown for an agent that has had no session yet. The engine calls that stale.
const New network.Health = "new"

// Health is an agent's health as a person is shown it.
func Health(health network.Health, unseen bool) network.Health {
	if unseen && health == network.Stale {
		return New
	}
	return health
}

// HealthCounts sums some agents up, as in "3 agents: 2 active, 1 new".
func HealthCounts(agents []agents.Peer) string {
	counts := map[network.Health]int{}
	for _, agent := range agents {
		counts[Health(agent.Health, agent.Unseen)]++
	}
	var parts []string
	for _, health := range []network.Health{network.Active, network.Inactive, network.Stale, network.Unreachable, New} {
		if n := counts[health]; n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, health))
		}
	}
	return Count(len(agents), "agent") + ": " + strings.Join(parts, ", ")
}

// MailState puts a message's state in everyday words.
func MailState(state string) string {
	switch state {
	case "queued":
		return "waiting"
	case "intake":
		return "taken up"
	case "ack":
		return "acknowledged"
	case network.ErrUnavailable.Error():
		return "its session is gone"
	}
	return state
}

// ReceiptState is the state that a receipt put its message in.
func ReceiptState(r network.Receipt) string { return cmp.Or(string(r.Disposition), string(r.Kind)) }
