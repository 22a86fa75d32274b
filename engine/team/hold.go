package team

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"mesh/engine/choice"
	"mesh/engine/git"
	"mesh/engine/internal/store"
)

// Hold is what a team has wait for a person's yes before it is shared.
type Hold string

const (
	HoldNothing      Hold = "nothing"
	HoldInstructions Hold = "instructions" // an agent's instructions and pins
	HoldAgents       Hold = "agents"       // all that an agent writes
	HoldEverything   Hold = "everything"
)

// Choices lists them, from the least to the most.
func (Hold) Choices() []Hold {
	return []Hold{HoldNothing, HoldInstructions, HoldAgents, HoldEverything}
}

// Describe says what waits.
func (h Hold) Describe() string {
	switch h {
	case HoldInstructions:
		return "agents' instructions and pins"
	case HoldAgents:
		return "all that agents write"
	case HoldEverything:
		return "everything"
	}
	return "nothing"
}

// settingsRef has the team's settings in its latest commit. It is apart from the log, since a sync must know them before it stages anything.
const settingsRef = "settings"

type teamSettings struct {
	Hold Hold `json:"hold"`
}

// readHold reads the team's settings from a copy of its refs. It returns "" if the team has none.
func readHold(archive *git.Archive, tip string) (Hold, error) {
	if tip == "" {
		return "", nil
	}
	data, err := archive.Batch(tip)
	if err != nil {
		return "", err
	}
	var settings teamSettings
	if err := json.Unmarshal(data, &settings); err != nil {
		return "", err
	}
	if choice.Pick("hold", &settings.Hold, "") != nil || settings.Hold == "" {
		return "", fmt.Errorf("hold is none of %s", choice.Join[Hold]())
	}
	return settings.Hold, nil
}

// followHold takes on the team's setting. A remote that has none, because it is new or has lost it, gets this store's.
func (s *syncer) followHold(ctx context.Context) error {
	if s.teamTips[settingsRef] == "" {
		if s.status.Hold == "" {
			return nil
		}
		if err := s.pushHold(ctx, s.status.Hold); err != nil {
			s.warn("teammates could not be told what waits for a yes, and the next sync tries again: %v", err)
		}
		return nil
	}
	hold, err := readHold(s.archive, s.teamTips[settingsRef])
	if err != nil {
		s.warn("the team's settings cannot be read (%v), so everything waits for a yes: `mesh team hold` sets them again", err)
		hold = HoldEverything
	} else if hold != s.status.Hold && s.status.SyncedAt != 0 {
		s.warn("a teammate has changed what waits for a yes before it is shared, to %s", hold.Describe())
	}
	return s.saveHold(hold)
}

// saveHold first stores what waits by the old setting, so that it goes on waiting.
func (s *syncer) saveHold(hold Hold) error {
	if hold == s.status.Hold {
		return nil
	}
	err := s.db.Write(func(tx *store.Tx) error {
		if err := noteApprovals(tx, s.status); err != nil {
			return err
		}
		return tx.Exec("UPDATE team SET hold = ?", hold)
	})
	if err != nil {
		return fmt.Errorf("storing what waits for a yes: %w", err)
	}
	s.status.Hold = hold
	return nil
}

func (s *syncer) pushHold(ctx context.Context, hold Hold) error {
	data, err := json.Marshal(teamSettings{Hold: hold})
	if err != nil {
		return err
	}
	return s.pushTeamRef(ctx, settingsRef, s.teamTips[settingsRef], data)
}

// SetHold changes what waits, for the whole team. What waits already goes on waiting.
func (t *Team) SetHold(ctx context.Context, hold Hold) error {
	_, err := t.asSyncer(ctx, func(s *syncer) error {
		if s.status.Unattended {
			return errors.New("a cloud agent or a CI job cannot change what waits: a person can, on their own machine")
		}
		if err := s.connect(ctx); err != nil {
			return err
		}
		if err := s.pushHold(ctx, hold); err != nil {
			return fmt.Errorf("%w; nothing was changed", err)
		}
		return s.saveHold(hold)
	})
	return err
}
