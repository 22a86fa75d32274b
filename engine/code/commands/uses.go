package commands

import (
	"path"
	"slices"
	"strings"
)

// use is one kind of work that a call does.
type use struct {
	kind      Kind
	ecosystem ecosystem
	isPartial bool
}

// usesOf tells what a call is for. Most calls are for something else than building, testing or linting.
func usesOf(t *tree, c call) []use {
	const maxWords = 40
	if len(c.words) > maxWords || slices.ContainsFunc(c.words, disqualifies) {
		return nil
	}
	for words := c.words; len(words) > 0; words = launched(words) {
		if uses := directUses(t, c.folder, words); len(uses) > 0 {
			return uses
		}
	}
	return nil
}

// disqualifies reports whether a word makes a command change something, or do nothing.
func disqualifies(word string) bool {
	name, value, _ := strings.Cut(word, "=")
	if name == "--release" || strings.EqualFold(name, "release") && name != "release" || value == "false" {
		return false // a build's profile, or a flag that is turned off
	}
	return isIn(idleFlags, name) || hasPart(name, changingWords) && !strings.HasPrefix(name, "--no-") || strings.HasPrefix(name, "publish")
}

// launched gives the command that a launcher such as `uv run` starts, or nothing.
func launched(words []string) []string {
	for _, launcher := range launchers() {
		rest, ok := cutProgram(words, launcher)
		if !ok {
			continue
		}
		for i, word := range rest {
			if i > 0 && rest[i-1] == "-m" || !isFlag(word) && isOperand(rest, i) {
				return rest[i:]
			}
		}
	}
	return nil
}

func directUses(t *tree, folder string, words []string) []use {
	for _, tool := range tools() {
		if arguments, ok := cutProgram(words, tool.name); ok {
			return tool.uses(t, folder, arguments)
		}
	}
	for _, runner := range runners() {
		if arguments, ok := cutProgram(words, runner.name); ok {
			return runner.uses(t, folder, arguments)
		}
	}
	return scriptUses(t, folder, words)
}

// cutProgram gives the arguments of a program or subcommand, wherever in the work tree the program is installed.
func cutProgram(words []string, name string) (arguments []string, ok bool) {
	program, subcommand, _ := strings.Cut(name, " ")
	if path.Base(words[0]) != program || path.IsAbs(words[0]) || strings.HasPrefix(words[0], "..") {
		return nil, false
	}
	arguments = words[1:]
	for word := range strings.FieldsSeq(subcommand) {
		if len(arguments) == 0 || arguments[0] != word {
			return nil, false
		}
		arguments = arguments[1:]
	}
	return arguments, true
}

func (tool tool) uses(t *tree, folder string, arguments []string) []use {
	isPartial := hasFlag(arguments, tool.narrowing)
	if tool.ecosystem == golang && !strings.HasPrefix(tool.name, "golangci") {
		// Without this pattern, Go's tools take only the package at the top.
		return []use{{tool.kind, golang, isPartial || !slices.Contains(arguments, "./...")}}
	}
	for i, word := range arguments {
		if isFlag(word) || !isOperand(arguments, i) || isWholePath(word) {
			continue
		}
		if tool.kind == Test && isSideProject(word) {
			return nil
		}
		// Linters are given the project's folders by name.
		isPartial = isPartial || tool.kind != Lint || !t.has(path.Join(folder, word))
	}
	return []use{{tool.kind, tool.ecosystem, isPartial}}
}

func isWholePath(word string) bool {
	return isIn(wholePaths, word) || isIn(wholePaths, path.Clean(word)) || isIn(".sln .slnx", path.Ext(word))
}

func (r runner) uses(t *tree, folder string, arguments []string) (uses []use) {
	isNarrowed := hasFlag(arguments, r.narrowing)
	if isNarrowed && r.ecosystem == anyLanguage {
		return nil // it reads another file than the one in this folder
	}
	if r.ecosystem == jvm {
		return lifecycleUses(arguments, isNarrowed)
	}
	names := r.taskNames(arguments)
	if len(names) == 0 && isIn("tox nox", strings.Fields(r.name)[0]) {
		return []use{{Test, python, isNarrowed}}
	}
	if len(names) == 0 && r.name == "rake" {
		names = []string{"default"}
	}

	r.tasks.folder = folder
	declared := t.taskList(r.tasks)
	inWorkspaces := isNarrowed || hasFlag(arguments, "-r --recursive --workspaces -ws")
	for _, name := range names {
		recipe, ok := declared.recipes[name]
		if !ok && !declared.isOpen && !inWorkspaces {
			return nil
		}
		kind, isPartial := kindOfTask(name, recipe)
		if kind == "" && name == "check" && r.name == "make" && recipe == "" {
			kind = Test // as the GNU standards name it
		}
		if kind == "" && !isIn("clean all", name) {
			return nil // it also does something unknown
		}
		if kind != "" {
			uses = append(uses, use{kind, r.ecosystem, isPartial || isNarrowed || r.selects(arguments)})
		}
	}
	return uses
}

// taskNames gives the tasks that a runner is asked for.
func (r runner) taskNames(arguments []string) (names []string) {
	for i, word := range arguments {
		flag, value, hasValue := strings.Cut(word, "=")
		switch {
		case word == "--":
			return names
		case r.taskFlags != "" && hasValue && isIn(r.taskFlags, flag):
			names = append(names, strings.Split(value, ",")...)
		case r.taskFlags != "" && i > 0 && isIn(r.taskFlags, arguments[i-1]):
			names = append(names, strings.Split(word, ",")...)
		case r.name == "tox" && strings.HasPrefix(word, "-e") && word != "-e":
			names = append(names, strings.Split(word[len("-e"):], ",")...)
		case r.taskFlags == "" && !isFlag(word) && !hasValue && isOperand(arguments, i) && strings.Trim(word, "0123456789") != "":
			names = append(names, word)
			if r.takesOneTask() {
				return names
			}
		}
	}
	return names
}

// takesOneTask reports whether the words after a task's name are its arguments.
func (r runner) takesOneTask() bool {
	return r.ecosystem == javascript && !strings.HasPrefix(r.name, "turbo") || r.ecosystem == php || r.ecosystem == python
}

// selects reports whether a task is handed the names of some files or tests.
func (r runner) selects(arguments []string) bool {
	operands := 0
	for i, word := range arguments {
		if !isFlag(word) && isOperand(arguments, i) && (operands == 0 || !isWholePath(word)) {
			operands++
		}
	}
	return r.takesOneTask() && r.taskFlags == "" && operands > 1
}

// lifecycleUses reads the goals of Maven, Gradle and sbt, whose builds run the tests unless told not to.
func lifecycleUses(arguments []string, isNarrowed bool) (uses []use) {
	skipsTasks := slices.ContainsFunc(arguments, func(word string) bool {
		return isIn("-x --exclude-task", word) || strings.Contains(strings.ToLower(word), "skip") && strings.Contains(strings.ToLower(word), "test")
	})
	hasGoal := func(list string) bool {
		return slices.ContainsFunc(arguments, func(word string) bool { return isIn(list, word) })
	}
	if hasGoal("test +test check verify build package install allTests") && !skipsTasks {
		uses = append(uses, use{Test, jvm, isNarrowed})
	}
	if hasGoal("build assemble compile package install verify") {
		uses = append(uses, use{Build, jvm, isNarrowed})
	}
	if !skipsTasks && hasGoal("lint spotlessCheck spotless:check ktlintCheck detekt checkstyle:check") {
		uses = append(uses, use{Lint, jvm, isNarrowed})
	}
	return uses
}

// scriptUses reads a call of one of the project's own scripts, such as scripts/test.sh.
func scriptUses(t *tree, folder string, words []string) []use {
	script := words[0]
	name := strings.TrimSuffix(path.Base(script), path.Ext(script))
	if name == "runtests" {
		name = "run-tests"
	}
	kind, isPartial := kindOfTask(name, "")
	isFile := isIn(".sh .bash .py", path.Ext(script)) || path.Ext(script) == "" && strings.Contains(script, "/")
	if kind == "" || isPartial || !isFile || isSideProject(path.Dir(script)) || !t.has(path.Join(folder, script)) {
		return nil
	}
	hasOperands := slices.ContainsFunc(words[1:], func(word string) bool { return !isFlag(word) })
	return []use{{kind, anyLanguage, hasOperands}}
}

func isFlag(word string) bool { return strings.HasPrefix(word, "-") }

// isOperand reports whether the word at i stands alone, and is not the value of the flag before it.
func isOperand(words []string, i int) bool {
	if i == 0 {
		return true
	}
	before := words[i-1]
	holdsItsValue := strings.Contains(before, "=") || len(before) > 2 && isIn("-j -D -P", before[:2]) || before == "-j"
	return !isFlag(before) || holdsItsValue || isIn(switches, before)
}

// hasFlag reports whether one of a list of flags is given. Maven's -P may be joined to its value.
func hasFlag(arguments []string, flags string) bool {
	return slices.ContainsFunc(arguments, func(word string) bool {
		name, _, hasValue := strings.Cut(word, "=")
		return isIn(flags, name) || !hasValue && strings.HasPrefix(word, "-P") && isIn(flags, "-P")
	})
}
