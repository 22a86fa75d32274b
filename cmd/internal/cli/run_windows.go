package cli

import (
	"os"
	"os/exec"
	"os/signal"
)

// replaceProcess runs the child and exits as it does. It returns only if the child cannot be started.
func replaceProcess(child *exec.Cmd) error {
	signal.Notify(make(chan os.Signal, 1), os.Interrupt) // the console sends it to the child too
	child.Stdin = os.Stdin
	child.Stdout = os.Stdout
	child.Stderr = os.Stderr
	err := child.Run()
	if child.ProcessState != nil {
		os.Exit(child.ProcessState.ExitCode())
	}
	return err
}
