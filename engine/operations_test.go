package engine

import (
	"context"
	"testing"

	"mesh/engine/caller"
)

func TestAPanicIsAFaultOfOneCall(t *testing.T) {
	op := operation("broken", Reads, func(*Engine, context.Context, caller.Caller, struct{}) (Done, error) { panic("a bug") }, "")
	if _, err := op.Call(t.Context(), nil, caller.Caller{}, nil, nil); FailureOf(err) != Fault {
		t.Errorf("got %v", err)
	}
}
