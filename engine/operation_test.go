package engine

import (
	"context"
	"testing"

	"mesh/engine/caller"
)

func TestAPanicIsAFaultOfOneCall(t *testing.T) {
	broken := func(context.Context, caller.Caller, struct{}) (struct{}, error) { panic("a bug") }
	op := Operation{Name: "broken", Handler: handle(broken, "Nothing")}
	if _, err := op.Call(t.Context(), caller.Caller{}, nil, nil); FailureOf(err) != Fault {
		t.Errorf("got %v", err)
	}
}
