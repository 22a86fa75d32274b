package engine

import (
	"context"
	"slices"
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

func TestRareArgumentsExistAndAreOptional(t *testing.T) {
	for _, op := range Unopened().Operations() {
		for _, name := range op.Rare {
			isOptional := func(p Parameter) bool { return p.Name == name && !p.Required }
			if !slices.ContainsFunc(op.Parameters(), isOptional) {
				t.Errorf("%s has no optional argument %s", op.Name, name)
			}
		}
	}
}
