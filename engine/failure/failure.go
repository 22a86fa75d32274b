// Package failure reads the output of commands that have failed, and tells whether a stored text is about the same error.
package failure

import (
	"slices"
	"strings"
)

// IsShown reports whether an output has a line by which tools say that they have failed.
// It stands in for an exit code that is unknown, so a mere mention of an error does not count.
func IsShown(output string) bool {
	const scanned = 32 << 10
	for line := range strings.Lines(output[max(0, len(output)-scanned):]) {
		if statesFailure(strings.TrimSpace(line)) {
			return true
		}
	}
	return false
}

func statesFailure(line string) bool {
	starts := []string{
		"error:", "error[", "Error:", "ERROR:", "[ERROR]", "fatal:", "panic:", "FAIL", "--- FAIL", "BUILD FAILED",
		"npm ERR!", "npm error", "make: ***", "Traceback (most recent call last)", "Exception in thread",
	}
	within := []string{
		": error:", ": error ", ": fatal error", "command not found", "is not recognized as",
		": No such file or directory", ": Permission denied",
	}
	first, _, _ := strings.Cut(line, " ")
	return strings.HasSuffix(first, "Error:") || strings.HasSuffix(first, "Exception:") ||
		slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(line, start) }) ||
		slices.ContainsFunc(within, func(part string) bool { return strings.Contains(line, part) })
}
