package risks

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"

	"mesh/engine/guard"
)

// Pattern is a project's own rule.
type Pattern struct {
	Rule  Rule
	regex *regexp.Regexp
}

// A stranger may have written a pattern. Go's regular expressions take time in proportion to their size and the text's, and both are bounded.
const (
	longestName  = 80
	longestRegex = 500
	largestRegex = 2000 // compiled steps
	longestLine  = 2000
)

// NewPattern checks a project's rule. Its errors quote none of it, since a pattern for a secret may hold that secret.
func NewPattern(name, regex string) (Pattern, error) {
	label := guard.Bounded(name, longestName)
	if name == "" || guard.OneLine(label.String()) != name || label.GivesOrders() {
		return Pattern{}, fmt.Errorf("name must be one line of up to %d characters, with no secret in it and no order to its reader", longestName)
	}
	if len(regex) > longestRegex {
		return Pattern{}, fmt.Errorf("regex is longer than the limit of %d characters: split it", longestRegex)
	}
	parsed, err := syntax.Parse(regex, syntax.Perl)
	if fault, found := errors.AsType[*syntax.Error](err); found {
		return Pattern{}, fmt.Errorf("regex has an error (%s): write it in RE2's syntax", fault.Code)
	}
	program, err := syntax.Compile(parsed.Simplify())
	if err != nil || len(program.Inst) > largestRegex {
		return Pattern{}, errors.New("regex repeats too much: use * or + in place of a large count")
	}
	compiled, err := regexp.Compile(regex)
	if err != nil || compiled.MatchString("") {
		return Pattern{}, errors.New("regex matches an empty line: give it something to find")
	}
	return Pattern{Rule: Rule(name), regex: compiled}, nil
}

// Scan finds the lines that match. It stops early if ctx is done.
func (p Pattern) Scan(ctx context.Context, text string) (found []Finding) {
	number := 0
	for line := range strings.Lines(text) {
		number++
		if ctx.Err() != nil {
			break
		}
		if p.regex.MatchString(strings.TrimRight(line[:min(len(line), longestLine)], "\r\n")) {
			found = append(found, Finding{Rule: p.Rule, Line: number, EndLine: number})
		}
	}
	return found
}
