//go:build models

package main

import "testing"

// TestFurtherModels runs testdata/models, whose scripts need every model in $MODELS.
func TestFurtherModels(t *testing.T) { runScripts(t, "models") }
