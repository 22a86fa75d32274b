package commands

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// plainTasks are the names that are taken from a manifest without CI's word for them, the likeliest first.
const plainTasks = "test tests spec test:unit test-unit unit-test unit-tests unittest check build lint"

// manifests collects the commands that the files at the top of a work tree declare or imply.
type manifests struct {
	*tree
	candidates []candidate
}

func fromManifests(t *tree) []candidate {
	m := manifests{tree: t}
	if t.first(".", "GNUmakefile", "makefile", "Makefile") != "" {
		m.declare(anyLanguage, "make ", t.taskList(taskFile{makefile, "."}))
	}
	m.declare(anyLanguage, "just ", t.taskList(taskFile{justfile, "."}))
	m.declare(anyLanguage, "task ", t.taskList(taskFile{taskfile, "."}))
	m.python()
	m.ruby()
	m.declare(php, "composer ", t.taskList(taskFile{composerJSON, "."}))
	m.declare(javascript, "deno task ", t.taskList(taskFile{denoJSON, "."}))
	m.npm()
	m.cargo()
	m.gradle()
	m.maven()
	m.dotnet()
	for _, s := range standards() {
		m.imply(s.ecosystem, s.kind, s.command, t.first(".", strings.Fields(s.files)...))
	}
	return m.candidates
}

// standard is a command that works wherever one of some files is.
type standard struct {
	files     string
	ecosystem ecosystem
	kind      Kind
	command   string
}

func standards() []standard {
	return []standard{
		{"go.mod", golang, Test, "go test ./..."},
		{"go.mod", golang, Build, "go build ./..."},
		{".golangci.yml .golangci.yaml .golangci.toml", golang, Lint, "golangci-lint run"},
		{"build.sbt", jvm, Test, "sbt test"},
		{"phpunit.xml phpunit.xml.dist phpunit.dist.xml", php, Test, "vendor/bin/phpunit"},
		{"mix.exs", elixir, Test, "mix test"},
		{"mix.exs", elixir, Build, "mix compile"},
		{"Package.swift", swift, Test, "swift test"},
		{"Package.swift", swift, Build, "swift build"},
		{".pre-commit-config.yaml", anyLanguage, Lint, "pre-commit run --all-files"},
	}
}

// declare adds the plainly named tasks of a list. Their command is the prefix and the name.
func (m *manifests) declare(e ecosystem, prefix string, list taskList) {
	for name := range strings.FieldsSeq(plainTasks) {
		recipe, ok := list.recipes[name]
		if !ok {
			continue
		}
		kind, _ := kindOfTask(name, recipe)
		if kind != "" && !m.isOutdated(recipe) {
			m.add(declared, e, Command{Kind: kind, Text: prefix + name, Source: list.source})
		}
	}
}

// imply adds a tool's standard command, unless source is "".
func (m *manifests) imply(e ecosystem, kind Kind, text, source string) {
	if source != "" {
		m.add(implied, e, Command{Kind: kind, Text: text, Source: source})
	}
}

func (m *manifests) add(r rank, e ecosystem, c Command) {
	m.candidates = append(m.candidates, candidate{Command: c, rank: r, ecosystem: e, folder: "."})
}

// mentioning gives the first of some files whose text has a phrase, or "".
func (m *manifests) mentioning(phrase string, files ...string) string {
	for _, file := range files {
		if strings.Contains(m.text(file), phrase) {
			return file
		}
	}
	return ""
}

func (m *manifests) npm() {
	manager := m.packageManager()
	first := len(m.candidates)
	m.declare(javascript, manager+" run ", m.taskList(taskFile{packageJSON, "."}))
	for i := first; i < len(m.candidates); i++ {
		// These have a short form for the tests. `bun test` is Bun's own runner, and not the script.
		if c := &m.candidates[i]; manager != "bun" && c.Text == manager+" run test" {
			c.Text = manager + " test"
		}
	}
}

func (m *manifests) packageManager() string {
	named, _, _ := strings.Cut(gjson.Get(m.text("package.json"), "packageManager").String(), "@")
	switch {
	case isIn("npm pnpm yarn bun", named):
		return named
	case m.has("pnpm-lock.yaml") || m.has("pnpm-workspace.yaml"):
		return "pnpm"
	case m.has("yarn.lock"):
		return "yarn"
	case m.has("bun.lock") || m.has("bun.lockb"):
		return "bun"
	}
	return "npm"
}

func (m *manifests) cargo() {
	// A crate that only makes a Python or Node module is built and tested from that side.
	for _, builder := range []string{"maturin", "setuptools-rust", "@napi-rs/cli"} {
		if m.mentioning(builder, pyprojectFile, "package.json") != "" {
			return
		}
	}
	scope := ""
	if m.mentioning("[workspace]", "Cargo.toml") != "" {
		scope = " --workspace"
	}
	source := m.first(".", "Cargo.toml")
	m.imply(rust, Test, "cargo test"+scope, source)
	m.imply(rust, Build, "cargo build"+scope, source)
	m.imply(rust, Lint, "cargo clippy"+scope, m.first(".", "clippy.toml", ".clippy.toml"))
}

func (m *manifests) gradle() {
	source := m.first(".", "build.gradle.kts", "build.gradle", "settings.gradle.kts", "settings.gradle")
	if source == "" {
		return
	}
	program := m.wrapped("gradle", "gradlew")
	task := " test"
	if m.mentioning("multiplatform", source, "gradle/libs.versions.toml") != "" {
		task = " check" // such a build has no task called test
	}
	m.imply(jvm, Test, program+task, source)
	m.imply(jvm, Build, program+" build", source)
}

func (m *manifests) maven() {
	program := m.wrapped("mvn", "mvnw")
	source := m.first(".", "pom.xml")
	m.imply(jvm, Test, program+" test", source)
	m.imply(jvm, Build, program+" package", source)
}

// wrapped prefers the project's wrapper script, which pins the program's version.
func (m *manifests) wrapped(program, wrapper string) string {
	if m.has(wrapper) {
		return "./" + wrapper
	}
	return program
}

// dotnet takes a lone solution, since the tool refuses to choose among several.
func (m *manifests) dotnet() {
	solutions := slices.Concat(m.glob("*.sln"), m.glob("*.slnx"), m.glob("*proj"))
	if len(solutions) == 1 && !strings.HasSuffix(solutions[0], "proj") {
		m.imply(dotnet, Test, "dotnet test", solutions[0])
		m.imply(dotnet, Build, "dotnet build", solutions[0])
	}
}

func (m *manifests) ruby() {
	prefix := ""
	if m.has("Gemfile") {
		prefix = "bundle exec "
	}
	m.declare(ruby, prefix+"rake ", m.taskList(taskFile{rakefile, "."}))
	m.imply(ruby, Test, prefix+"rspec", m.first(".", ".rspec"))
	if m.has("test") && m.has("config/application.rb") {
		m.imply(ruby, Test, "bin/rails test", m.first(".", "bin/rails"))
	}
	m.imply(ruby, Lint, prefix+"rubocop", m.first(".", ".rubocop.yml"))
}
