package memory

import (
	"fmt"
	"math"
	"time"

	"mesh/engine/internal/store"
)

const (
	day = 24 * time.Hour
	// staleBelow is the confidence under which a memory is stale.
	staleBelow = 0.3
	// halfLife is how fast a memory that nobody repeats loses its place in the brief.
	halfLife = 14 * day
)

// effectiveConfidence is fade in SQL. It takes the time as its argument.
const effectiveConfidence = "confidence * iif(ttl_days > 0 AND NOT pinned, 1 - max(0, ? - confirmed_at) / (ttl_days * 86400000), 1)"

// selectFaded selects the numbers of the memories that are under staleBelow. It takes the time.
// The limit is spelled out, since SQLite uses the index memories_fading only for that index's own condition.
func selectFaded() string {
	return fmt.Sprintf("SELECT num FROM memories WHERE (confidence < %[1]v OR ttl_days > 0) AND %[2]s < %[1]v", staleBelow, effectiveConfidence)
}

// fade works out the memory's confidence now. A TTL lowers it linearly to nothing.
func (m *Memory) fade(now store.Time) {
	left := 1.0
	if m.TTLDays > 0 && !m.Pinned {
		left = min(1, max(0, 1-now.Sub(m.confirmedAt).Hours()/24/m.TTLDays))
	}
	m.EffectiveConfidence = Share(m.confidence * left)
	m.IsStale = m.EffectiveConfidence < staleBelow
	switch {
	case left == 0:
		m.StaleReason = "expired"
	case m.confidence < staleBelow:
		m.StaleReason = "low confidence"
	case m.IsStale:
		m.StaleReason = "nearly expired"
	}
}

// A memory's standing is whether time can push it out of the brief.
const (
	passing = iota
	lasting
	pinned
)

func (m Memory) standing() int {
	switch {
	case m.Pinned:
		return pinned
	case m.Type == Decision || m.Type == Preference:
		return lasting
	}
	return passing
}

func (t Type) importance() float64 {
	switch t {
	case Decision, Preference, Instruction, Error:
		return 1
	case Fact, Process:
		return 0.8
	case Context, SecretRef:
		return 0.5
	}
	return 0.3
}

// warmth orders memories by importance, repetition, use and age. All cool at one rate, so
// their order never changes with time and can be indexed: it is the time of the last
// confirmation, moved later by a half-life for each doubling of worth.
func (m Memory) warmth() store.Time {
	worth := m.Type.importance() * max(m.confidence, 0.01) * float64(1+m.Repeats) * (1 + math.Log1p(float64(m.uses))/4)
	return m.confirmedAt.Add(time.Duration(math.Log2(worth) * float64(halfLife)))
}

// Tier is how much of a claim a memory has on the brief. Recall ignores it.
type Tier string

const (
	Hot  Tier = "hot"
	Warm Tier = "warm"
	Cold Tier = "cold" // shown only if there is room to spare
)

func (m Memory) tier() Tier {
	age := store.Now().Sub(m.warmth())
	switch {
	case m.standing() != passing || age < 2*halfLife:
		return Hot
	case age < 8*halfLife:
		return Warm
	}
	return Cold
}
