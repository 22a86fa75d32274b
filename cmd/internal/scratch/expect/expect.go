// Package expect has the assertions that the tests of the packages and of the Windows build share.
package expect

import (
	"strings"
	"testing"
)

// NoError stops the test if there is an error.
func NoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Contains fails the test for each wanted string that a text lacks. what names the text.
func Contains(t *testing.T, what, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%s lacks %q:\n%.2000s", what, want, text)
		}
	}
}
