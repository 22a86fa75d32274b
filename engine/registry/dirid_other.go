//go:build !unix

package registry

// dirID is unknown here, so a copy whose original is gone counts as a move.
func dirID(string) string { return "" }
