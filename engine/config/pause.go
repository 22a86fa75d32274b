package config

import (
	"os"
	"path/filepath"
)

func (s Settings) pauseFile() string {
	return filepath.Join(s.Home, "paused")
}

// Paused reports whether the user has silenced the hooks.
func (s Settings) Paused() bool {
	_, err := os.Stat(s.pauseFile())
	return err == nil
}

// SetPaused silences every hook, or lets them work again.
func (s Settings) SetPaused(paused bool) error {
	if !paused {
		return os.RemoveAll(s.pauseFile())
	}
	if err := os.MkdirAll(s.Home, 0o700); err != nil {
		return err
	}
	return os.WriteFile(s.pauseFile(), nil, 0o600)
}
