package concurrent

import (
	"errors"
	"testing"
)

func panicOf(work func()) (cause any) {
	defer func() { cause = recover() }()
	work()
	return nil
}

func TestStartPanicsInWhoeverWaits(t *testing.T) {
	begun := make(chan struct{})
	wait := Start(func() (int, error) {
		close(begun)
		panic("damaged")
	})
	<-begun
	if cause := panicOf(func() { _, _ = wait() }); cause != "damaged" {
		t.Errorf("the wait ended with %v", cause)
	}
}

func TestGroup(t *testing.T) {
	var group Group
	failure := errors.New("failed")
	group.Go(func() error { return failure })
	if err := group.Wait(); !errors.Is(err, failure) {
		t.Errorf("the wait returned %v", err)
	}

	group.Go(func() error { panic("damaged") })
	if cause := panicOf(func() { _ = group.Wait() }); cause != "damaged" {
		t.Errorf("the wait ended with %v", cause)
	}
}
