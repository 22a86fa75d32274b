package commands

import (
	"slices"
	"strings"
	"unicode"

	"mesh/engine/lazy"
)

// The words of which task names are made.
const (
	testWords  = "test tests spec specs unittest unittests unit pytest phpunit rspec jest vitest mocha"
	lintWords  = "lint lints linter linting clippy vet eslint rubocop flake8 ruff pylint phpstan"
	buildWords = "build compile"
	// wholeWords leave a task as wide as it was: test:ci still runs the tests.
	wholeWords = "all ci run only once cov cover coverage race verbose check"
	// sideWords name work beside the project's own, whatever else a name says.
	sideWords = "doc docs documentation website site www example examples demo demos sample samples playground bench benchmark benchmarks " +
		"fuzz e2e integration acceptance smoke browser types type typing typecheck docker image fixtures storybook " +
		"setup install deps clean prepare data server format fmt github vendor third bindings"
	// broadNames may stand for the tests, the linters or both. Only their recipe tells.
	broadNames = "check ci verify default"
)

var (
	// pythonVersion is the name that tox gives to the tests under one interpreter.
	pythonVersion = lazy.Regexp(`^py(3\.?\d*)?$`)
	// runsTests finds a test runner or a test task in a recipe. The word alone would not do, since linters are given the folder tests.
	runsTests = lazy.Regexp(`\b(pytest|unittest|jest|vitest|mocha|rspec|phpunit|ctest|nextest|gotestsum)($|[\s"'])|"@test"|` +
		`\b(go|cargo|npm|pnpm|yarn|bun|deno|run|make|MAKE\)|just|rake|mix|swift|dotnet) (\w+[-_])?(test|spec)`)
	// stillWatching finds a recipe that waits for changes, and so never ends.
	stillWatching = lazy.Regexp(`(?i)(^|[\s(:]|\s--)watch(all)?($|[\s'"])|\b(tsc|rollup|webpack|mocha)\b[^&;|\n]* -w($|\s)`)
	// publishing finds a recipe that sends something out, or depends on a task that does.
	publishing = lazy.Regexp(`\b((docker|git) push|(npm|pnpm|yarn|cargo|poetry|uv) publish|twine upload|run (deploy|publish))($|\s)`)
	// rewriting finds a linter that is told to change the files.
	rewriting = lazy.Regexp(`\s--(fix|write|autocorrect(-all)?)($|[\s'"])|\b(gofmt|goimports|gofumpt)\b[^&;|\n]* -w\s|\brubocop\b[^&;|\n]* -[aA]($|\s)`)
	// placeholder is a recipe that does nothing, as the one that `npm init` writes.
	placeholder = lazy.Regexp(`^(\s*[@-]*(echo|exit|true|false|:)(\s("[^"]*"|'[^']*'|[^&;|\n"'])*)?(&&|;|\n|$))+\s*$`)
)

// isIn reports whether a list of words with spaces between them has a word.
func isIn(list, word string) bool {
	for item := range strings.FieldsSeq(list) {
		if item == word {
			return true
		}
	}
	return false
}

// nameParts splits a name such as test:unit or unit-tests into its words.
func nameParts(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func hasPart(name, list string) bool {
	return slices.ContainsFunc(nameParts(name), func(part string) bool { return isIn(list, part) })
}

// kindOfTask tells what a task is for, by its name and by its recipe, if that is known. It is "" for any other task.
func kindOfTask(name, recipe string) (kind Kind, isPartial bool) {
	if hasPart(name, sideWords) || hasPart(name, changingWords) {
		return "", false
	}
	const enough = 1000 // a recipe is judged once for each step that runs it
	recipe = recipe[:min(len(recipe), enough)]
	if recipe != "" && (placeholder().MatchString(recipe) || stillWatching().MatchString(recipe)) {
		return "", false
	}
	if publishing().MatchString(recipe) && !strings.Contains(recipe, "--dry-run") {
		return "", false
	}
	if pythonVersion().MatchString(name) {
		return Test, false
	}

	isBroad := isIn(broadNames, name)
	var own string
	switch {
	case isBroad && runsTests().MatchString(recipe):
		return Test, false
	case hasPart(name, lintWords) || isBroad && hasPart(recipe, lintWords):
		if rewriting().MatchString(recipe) {
			return "", false
		}
		kind, own = Lint, lintWords
	case hasPart(name, buildWords):
		kind, own = Build, buildWords
	case hasPart(name, testWords):
		kind, own = Test, testWords
	default:
		return "", false
	}
	isOther := func(part string) bool { return !isIn(own, part) && !isIn(wholeWords, part) }
	return kind, slices.ContainsFunc(nameParts(name), isOther)
}
