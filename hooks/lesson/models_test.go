//go:build models

package lesson

import (
	"testing"

	"mesh/engine/embed"
)

func TestEachFurtherModelHasItsClassifier(t *testing.T) {
	for _, name := range embed.Names()[1:] {
		t.Run(name, func(t *testing.T) { checkClassifier(t, embedderOf(t, name)) })
	}
}
