package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"mesh/engine"
	"mesh/engine/guard"
	"mesh/engine/network"
)

// readText joins the arguments. With none, or with "-", it reads what is piped in.
func (a *app) readText(args []string) (string, error) {
	isDash := len(args) == 1 && args[0] == "-"
	if len(args) > 0 && !isDash {
		return strings.Join(args, " "), nil
	}
	if len(args) == 0 && isTerminal(a.stdin) {
		return "", errors.New("no text was given: pass it as an argument, or pipe it in")
	}

	// PowerShell pipes UTF-16, which starts with a byte order mark.
	decoded := transform.NewReader(a.stdin, unicode.BOMOverride(transform.Nop))
	data, err := io.ReadAll(io.LimitReader(decoded, engine.MaxRequest+1))
	if err != nil {
		return "", err
	}
	if len(data) > engine.MaxRequest {
		return "", fmt.Errorf("the input is over %d MiB, and a memory may have %d characters, a message %d KiB: split it up",
			engine.MaxRequest>>20, guard.MaxText, network.MaxPayload>>10)
	}
	return string(data), nil
}
