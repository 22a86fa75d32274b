//go:build unix

package cli

import (
	"os/exec"
	"syscall"
)

// replaceProcess replaces this process, so that signals, the terminal and the exit status are the child's own.
// It returns only if the child cannot be started.
func replaceProcess(child *exec.Cmd) error {
	return syscall.Exec(child.Path, child.Args, child.Environ())
}
