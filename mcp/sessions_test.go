package mcp

import (
	"testing"
	"time"
)

func TestTheLongestSilentSessionGoesWhenThereAreTooMany(t *testing.T) {
	s := &sessions{live: map[string]*session{}}
	inUse, silent := s.Generate(), s.Generate()
	s.live[inUse].seen = time.Now().Add(-2 * time.Hour)
	s.live[silent].seen = time.Now().Add(-time.Hour)
	for id, want := range map[string]bool{inUse: false, "unknown": true} {
		if ended, err := s.Validate(id); ended != want || err != nil {
			t.Errorf("%s has ended: %t, %v", id, ended, err)
		}
	}

	for len(s.live) < maxSessions {
		s.Generate()
	}
	if id, found := s.oldestOverLimit(); found {
		t.Errorf("%s goes at the limit", id)
	}
	s.Generate()
	if id, _ := s.oldestOverLimit(); id != silent {
		t.Errorf("%q goes, want %q", id, silent)
	}
}
