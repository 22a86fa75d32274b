package cli

import (
	"bufio"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/term"
)

// ask reads one answer from the terminal, which hands over a line at a time.
func (a *app) ask(question string) (string, error) {
	fmt.Fprint(a.stderr, question, " ")
	answer, err := bufio.NewReader(a.stdin).ReadString('\n')
	return strings.ToLower(strings.TrimSpace(answer)), err
}

func (a *app) askPassword(question string) (string, error) {
	fmt.Fprint(a.stderr, question, " ")
	answer, err := term.ReadPassword(int(a.stdin.Fd()))
	fmt.Fprintln(a.stderr)
	return string(answer), err
}

// confirm asks a question whose default is yes. Without a terminal only --yes agrees.
func (a *app) confirm(question string) bool { return a.askYesNo(question+" [Y/n]", true) }

// confirmRisky is confirm for what cannot be undone: the default is no.
func (a *app) confirmRisky(question string) bool { return a.askYesNo(question+" [y/N]", false) }

func (a *app) askYesNo(question string, byDefault bool) bool {
	if a.yes {
		return true
	}
	if !isTerminal(a.stdin) {
		return false
	}
	answer, err := a.ask(question)
	if err != nil {
		return false
	}
	if answer == "" {
		return byDefault
	}
	return answer == "y" || answer == "yes"
}

var errNotAgreed = errors.New("nothing was changed")

// mustConfirm is confirm for a command that fails if the answer is no.
func (a *app) mustConfirm(question string) error {
	if !a.confirm(question) {
		return a.notAgreedError()
	}
	return nil
}

// mustConfirmRisky is confirmRisky for a command that fails if the answer is no.
func (a *app) mustConfirmRisky(question string) error {
	if !a.confirmRisky(question) {
		return a.notAgreedError()
	}
	return nil
}

// notAgreedError also tells someone who could not be asked how to agree.
func (a *app) notAgreedError() error {
	if isTerminal(a.stdin) {
		return errNotAgreed
	}
	return fmt.Errorf("%w: answer yes at a terminal, or pass --yes", errNotAgreed)
}
