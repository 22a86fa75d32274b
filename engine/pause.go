package engine

import (
	"os"
	"path/filepath"
)

func (e *Engine) pauseFile() string { return filepath.Join(e.Settings.Home, "paused") }

// Paused reports whether the user has silenced the hooks.
func (e *Engine) Paused() bool {
	_, err := os.Stat(e.pauseFile())
	return err == nil
}

// Pause silences every hook, or lets them work again.
func (e *Engine) Pause(paused bool) error {
	if !paused {
		return os.RemoveAll(e.pauseFile())
	}
	if err := os.MkdirAll(e.Settings.Home, 0o700); err != nil {
		return err
	}
	return os.WriteFile(e.pauseFile(), nil, 0o600)
}
