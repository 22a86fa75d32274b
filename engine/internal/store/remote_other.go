//go:build !linux && !darwin && !windows

package store

func remoteFileSystem(string) string { return "" }
