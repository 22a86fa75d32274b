package cli

import (
	"bufio"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/term"
)

// ask reads one answer from the terminal, which hands over a line at a time.
func (a *app) ask(question string) (string, error) {
	fmt.Fprint(a.stderr, question, " ")
	answer, err := bufio.NewReader(a.stdin).ReadString('\n')
	return strings.ToLower(strings.TrimSpace(answer)), err
}

func (a *app) askUnseen(question string) (string, error) {
	fmt.Fprint(a.stderr, question, " ")
	answer, err := term.ReadPassword(int(a.stdin.Fd()))
	fmt.Fprintln(a.stderr)
	return string(answer), err
}

// agree asks a question whose default is yes. Without a terminal only --yes agrees.
func (a *app) agree(question string) bool { return a.confirm(question+" [Y/n]", "y", "yes", "") }

// insist is agree for what cannot be undone: the default is no.
func (a *app) insist(question string) bool { return a.confirm(question+" [y/N]", "y", "yes") }

func (a *app) confirm(question string, yeses ...string) bool {
	if a.yes || !isTerminal(a.stdin) {
		return a.yes
	}
	answer, err := a.ask(question)
	return err == nil && slices.Contains(yeses, answer)
}

var errNotAgreed = errors.New("nothing was changed")

// refusal is nil if a question was agreed to. Only someone who could not be asked is told how to agree.
func (a *app) refusal(agreed bool) error {
	switch {
	case agreed:
		return nil
	case isTerminal(a.stdin):
		return errNotAgreed
	}
	return fmt.Errorf("%w: answer yes at a terminal, or pass --yes", errNotAgreed)
}

func (a *app) mustAgree(question string) error { return a.refusal(a.agree(question)) }

func (a *app) mustInsist(question string) error { return a.refusal(a.insist(question)) }
