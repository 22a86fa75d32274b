package commands

import (
	"cmp"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"mesh/engine/lazy"
)

const pyprojectFile = "pyproject.toml"

// pyproject is the tools' part of pyproject.toml. A table is nil if the file does not have it.
type pyproject struct {
	Tool struct {
		Pytest, Ruff, Poetry *struct{}

		Poe   struct{ Tasks scripts }
		PDM   struct{ Scripts scripts }
		Hatch struct {
			Envs map[string]struct{ Scripts scripts }
		}
	}
}

// scripts maps a name to a command, a list of them or a table.
type scripts map[string]any

func (s scripts) list() taskList {
	list := taskList{source: pyprojectFile, recipes: map[string]string{}}
	for name, script := range s {
		list.recipes[name], _ = script.(string)
	}
	return list
}

var (
	noxSession = lazy.Regexp(`(?ms)^@(?:nox\.)?session\b(.*?)^def (\w+)\(`)
	noxName    = lazy.Regexp(`\bname\s*=\s*["']([\w-]+)`)
	// pytestRequirement is pytest itself in a list or a table of dependencies.
	pytestRequirement = lazy.Regexp(`(?m)(^|["'])pytest\s*($|["'=<>~\[;])`)
)

func (m *manifests) python() {
	var project pyproject
	if text := m.text(pyprojectFile); !mayNestDeeply(text) {
		_ = toml.Unmarshal([]byte(text), &project) // what precedes an error will do
	}
	tool := project.Tool

	run := ""
	switch {
	case m.has("uv.lock"):
		run = "uv run "
	case m.has("poetry.lock") || tool.Poetry != nil:
		run = "poetry run "
	case m.has("pdm.lock"):
		run = "pdm run "
	case m.has("Pipfile"):
		run = "pipenv run "
	}

	m.declare(python, run+"poe ", tool.Poe.Tasks.list())
	m.declare(python, "pdm run ", tool.PDM.Scripts.list())
	m.declare(python, "hatch run ", tool.Hatch.Envs["default"].Scripts.list())
	m.declare(python, "hatch run test:", tool.Hatch.Envs["test"].Scripts.list())
	m.declare(python, "nox -s ", noxSessions(m.text("noxfile.py")))

	_, hasHatchTests := tool.Hatch.Envs["hatch-test"]
	m.imply(python, Test, "hatch test", pyprojectIf(hasHatchTests))
	m.imply(python, Test, "tox", m.toxSource())
	m.imply(python, Test, run+"pytest", cmp.Or(pyprojectIf(tool.Pytest != nil), m.pytestSource()))
	m.imply(python, Lint, "tox -e lint", m.mentioning("[testenv:lint]", "tox.ini"))
	m.imply(python, Lint, run+"ruff check", cmp.Or(pyprojectIf(tool.Ruff != nil), m.first(".", "ruff.toml", ".ruff.toml")))
}

// toxSource gives the file that sets tox up, or "".
func (m *manifests) toxSource() string {
	return cmp.Or(m.mentioning("[testenv]", "tox.ini", "setup.cfg"), m.first(".", "tox.toml"), m.mentioning("[tool.tox", pyprojectFile))
}

// isOutdated reports whether a recipe calls a runner that the project, or Python itself, has dropped.
// A task that CI does not run can stay like that for years.
func (m *manifests) isOutdated(recipe string) bool {
	return strings.Contains(recipe, "setup.py test") || hasPart(recipe, "nosetests") || hasPart(recipe, "tox") && m.toxSource() == ""
}

// pytestSource gives a file that sets pytest up or requires it, or "".
func (m *manifests) pytestSource() string {
	settings := cmp.Or(
		m.first(".", "pytest.ini", "pytest.toml", "conftest.py", "tests/conftest.py"),
		m.mentioning("[pytest]", "tox.ini"),
		m.mentioning("[tool:pytest]", "setup.cfg"),
	)
	if settings != "" {
		return settings
	}
	for _, file := range append([]string{pyprojectFile}, m.glob("*requirements*.txt")...) {
		if text := m.text(file); text != "" && pytestRequirement().MatchString(text) {
			return file
		}
	}
	return ""
}

func pyprojectIf(says bool) string {
	if says {
		return pyprojectFile
	}
	return ""
}

func noxSessions(text string) taskList {
	if text == "" {
		return taskList{}
	}
	list := taskList{source: "noxfile.py", recipes: map[string]string{}}
	for _, session := range noxSession().FindAllStringSubmatch(text, -1) {
		name := session[2]
		if named := noxName().FindStringSubmatch(session[1]); named != nil {
			name = named[1]
		}
		list.recipes[name] = ""
	}
	return list
}
