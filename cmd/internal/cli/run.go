package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/spf13/cobra"

	"mesh/engine/secret"
)

func (a *app) runCommand() *cobra.Command {
	var assignments []string
	cmd := &cobra.Command{
		Use:     "run [--env KEY=URI]... -- COMMAND [ARG...]",
		Short:   "Run a command with secrets in its environment",
		Example: "  mesh run --env STRIPE_KEY=keyring://stripe/test --env DB_URL=op://dev/db/url -- npm test",
		Args:    atLeastOneArg,
		RunE: a.action(func(ctx context.Context, args []string) error {
			return a.runWithSecrets(ctx, assignments, args)
		}),
		DisableFlagsInUseLine: true,
	}
	cmd.Flags().SetInterspersed(false)
	cmd.Flags().StringArrayVarP(&assignments, "env", "e", nil, "set KEY to the secret at "+secret.Forms+" (repeatable)")
	return cmd
}

// runWithSecrets replaces this process with the command. It returns only on failure.
func (a *app) runWithSecrets(ctx context.Context, assignments, command []string) error {
	names, pointers, err := parseAssignments(assignments)
	if err != nil {
		return err
	}
	// Look for the program first, so that a typo does not make a keyring ask to be unlocked.
	program := command[0]
	if _, err := exec.LookPath(program); err != nil {
		return fmt.Errorf("cannot run %s: %w", program, errors.Unwrap(err))
	}
	values, err := a.engine.Memories.ResolveSecrets(ctx, a.caller, pointers)
	if err != nil {
		return err
	}

	child := exec.Command(program, command[1:]...)
	child.Env = os.Environ()
	for i, name := range names {
		if strings.ContainsRune(values[i], 0) {
			return fmt.Errorf("%s holds a NUL byte, which no variable can: store it as base64", pointers[i])
		}
		child.Env = append(child.Env, name+"="+values[i])
	}
	err = replaceProcess(child)
	return fmt.Errorf("cannot run %s: %w", program, err)
}

// parseAssignments never quotes what it refuses, which may be a secret that was given in place of its pointer.
func parseAssignments(assignments []string) (names []string, pointers []secret.Pointer, err error) {
	for i, assignment := range assignments {
		name, uri, _ := strings.Cut(assignment, "=")
		pointer, err := secret.Parse(uri)
		if name == "" || err != nil {
			return nil, nil, fmt.Errorf("--env number %d is not KEY=URI: give a name, then = and %s", i+1, secret.Forms)
		}
		names = append(names, name)
		pointers = append(pointers, pointer)
	}
	return names, pointers, nil
}
