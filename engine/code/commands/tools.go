package commands

// ecosystem is a language's family of tools.
type ecosystem int

const (
	anyLanguage ecosystem = iota // make and its kin, which may cover them all
	golang
	rust
	python
	javascript
	jvm
	ruby
	php
	dotnet
	elixir
	swift
	dart
	zig
	haskell
	cLanguages
)

// tool is a program, or one of its subcommands, that does one kind of work.
// The lists in these tables are words with spaces between them.
type tool struct {
	name      string
	kind      Kind
	ecosystem ecosystem
	narrowing string // flags that select a part, or a special build
}

const (
	cargoNarrowing = "-p --package --lib --doc --bin --bins --test --example --examples --bench --benches --target " +
		"--manifest-path --no-default-features --ignored -E --partition --archive-file -Z"
	goNarrowing     = "-run -bench -fuzz -c -C -exec"
	pytestNarrowing = "-k -m --doctest-glob --codspeed --benchmark-only --memray --splits --lf"
	jestNarrowing   = "-t --project --selectProjects --shard --testPathPattern --grep --browser --config -c"
)

func tools() []tool {
	return []tool{
		{"go test", Test, golang, goNarrowing},
		{"gotestsum", Test, golang, goNarrowing},
		{"go build", Build, golang, "-C"},
		{"go vet", Lint, golang, "-C"},
		{"golangci-lint run", Lint, golang, ""},
		{"staticcheck", Lint, golang, ""},
		{"cargo test", Test, rust, cargoNarrowing},
		{"cargo nextest run", Test, rust, cargoNarrowing},
		{"cargo build", Build, rust, cargoNarrowing},
		{"cargo clippy", Lint, rust, cargoNarrowing},
		{"pytest", Test, python, pytestNarrowing},
		{"py.test", Test, python, pytestNarrowing},
		{"unittest discover", Test, python, "-k"},
		{"unittest", Test, python, "-k"},
		{"manage.py test", Test, python, "-k --tag"},
		{"hatch test", Test, python, pytestNarrowing},
		{"python -m build", Build, python, ""},
		{"uv build", Build, python, "--package"},
		{"poetry build", Build, python, ""},
		{"hatch build", Build, python, ""},
		{"pdm build", Build, python, ""},
		{"ruff check", Lint, python, "--select"},
		{"flake8", Lint, python, "--select"},
		{"pylint", Lint, python, ""},
		{"pre-commit run", Lint, anyLanguage, "--files --from-ref"},
		{"jest", Test, javascript, jestNarrowing},
		{"vitest run", Test, javascript, jestNarrowing},
		{"vitest", Test, javascript, jestNarrowing},
		{"mocha", Test, javascript, jestNarrowing},
		{"node --test", Test, javascript, ""},
		{"bun test", Test, javascript, jestNarrowing},
		{"deno test", Test, javascript, "--filter --doc"},
		{"deno lint", Lint, javascript, ""},
		{"eslint", Lint, javascript, ""},
		{"biome ci", Lint, javascript, ""},
		{"rspec", Test, ruby, "--tag -t -e"},
		{"rails test", Test, ruby, "-n"},
		{"rubocop", Lint, ruby, "--only"},
		{"phpunit", Test, php, "--group --filter --testsuite"},
		{"pest", Test, php, "--group --filter --testsuite --type-coverage"},
		{"artisan test", Test, php, "--group --filter --testsuite"},
		{"phpstan analyse", Lint, php, ""},
		{"phpcs", Lint, php, ""},
		{"dotnet test", Test, dotnet, "--filter"},
		{"dotnet build", Build, dotnet, ""},
		{"mix test", Test, elixir, "--only"},
		{"mix compile", Build, elixir, ""},
		{"mix credo", Lint, elixir, ""},
		{"swift test", Test, swift, "--filter --package-path"},
		{"swift build", Build, swift, "--target --package-path"},
		{"dart test", Test, dart, "-n -t"},
		{"flutter test", Test, dart, "--name -t"},
		{"dart analyze", Lint, dart, ""},
		{"flutter analyze", Lint, dart, ""},
		{"zig build test", Test, zig, ""},
		{"zig build", Build, zig, ""},
		{"cabal test", Test, haskell, ""},
		{"stack test", Test, haskell, ""},
		{"ctest", Test, cLanguages, "-R -L -S"},
		{"meson test", Test, cLanguages, "--suite"},
		{"bazel test", Test, anyLanguage, ""},
		{"bazel build", Build, anyLanguage, ""},
	}
}

// runner is a program whose operands name tasks.
type runner struct {
	name      string
	ecosystem ecosystem
	tasks     taskFile // where a project declares them, if Mesh can read that
	taskFlags string   // flags whose value names the tasks
	narrowing string
}

const npmNarrowing = "-w --workspace --filter -F --prefix -C --dir --cwd " + jestNarrowing

func runners() []runner {
	return []runner{
		{"make", anyLanguage, taskFile{format: makefile}, "", "-C -f --directory --file"},
		{"just", anyLanguage, taskFile{format: justfile}, "", "-f --justfile -d"},
		{"task", anyLanguage, taskFile{format: taskfile}, "", "-d --dir -t"},
		{"mise run", anyLanguage, taskFile{}, "", ""},
		{"npm run", javascript, taskFile{format: packageJSON}, "", npmNarrowing},
		{"npm run-script", javascript, taskFile{format: packageJSON}, "", npmNarrowing},
		{"npm", javascript, taskFile{format: packageJSON}, "", npmNarrowing},
		{"pnpm run", javascript, taskFile{format: packageJSON}, "", npmNarrowing},
		{"pnpm", javascript, taskFile{format: packageJSON}, "", npmNarrowing},
		{"yarn run", javascript, taskFile{format: packageJSON}, "", npmNarrowing},
		{"yarn", javascript, taskFile{format: packageJSON}, "", npmNarrowing},
		{"bun run", javascript, taskFile{format: packageJSON}, "", npmNarrowing},
		{"bun", javascript, taskFile{format: packageJSON}, "", npmNarrowing},
		{"turbo run", javascript, taskFile{}, "", "--filter -F"},
		{"turbo", javascript, taskFile{}, "", "--filter -F"},
		{"deno task", javascript, taskFile{format: denoJSON}, "", ""},
		{"composer run-script", php, taskFile{format: composerJSON}, "", ""},
		{"composer run", php, taskFile{format: composerJSON}, "", ""},
		{"composer", php, taskFile{format: composerJSON}, "", ""},
		{"rake", ruby, taskFile{format: rakefile}, "", ""},
		{"tox run", python, taskFile{}, "-e", "-f -m -c"},
		{"tox", python, taskFile{}, "-e", "-f -m -c"},
		{"nox", python, taskFile{}, "-s --session --sessions -e", "-k -t -f"},
		{"hatch run", python, taskFile{}, "", ""},
		{"pdm run", python, taskFile{}, "", ""},
		{"poe", python, taskFile{}, "", ""},
		{"gradle", jvm, taskFile{}, "", "-p --tests"},
		{"gradlew", jvm, taskFile{}, "", "-p --tests"},
		{"mvn", jvm, taskFile{}, "", "-pl --projects -Dtest -P --activate-profiles"},
		{"mvnw", jvm, taskFile{}, "", "-pl --projects -Dtest -P --activate-profiles"},
		{"sbt", jvm, taskFile{}, "", ""},
	}
}

// launchers run the program that follows them and their flags.
func launchers() []string {
	return []string{
		"uv run", "uv tool run", "uvx", "poetry run", "pipenv run", "pipx run", "pdm run", "hatch run", "coverage run", "python", "python3",
		"npx", "bunx", "npm exec", "pnpm exec", "pnpm", "yarn", "bundle exec", "composer exec", "php", "bash", "sh", "time", "xvfb-run",
	}
}

const (
	// switches are the common flags that take no value. The word after any other flag is taken for its value.
	switches = "-- -v -vv -vvv --verbose -q --quiet -x -s -r -B -V -U -ntp -race -cover -short --all --workspace --release --locked " +
		"--frozen --all-features --all-targets --all-extras --all-groups --dev --no-dev --no-sync --no-default-groups --isolated " +
		"--batch-mode --no-transfer-progress --show-version --no-daemon --stacktrace --info --continue --scan --build-cache " +
		"--parallel --no-build --no-restore --silent --if-present --recursive --coverage --all-files --no-fail-fast --yes -y -a"

	// changingWords mark a command that does more than check: it publishes, rewrites files or never ends.
	changingWords = "deploy publish upload push release sonar sonarqube coveralls codecov fix write update watch autocorrect"
	// idleFlags keep a tool from doing its work.
	idleFlags = "--help -h --version --no-run --collect-only --co --list -l --dry-run --notest --install-only --listenvs"

	// wholePaths are the operands that stand for all of a project, or all of its tests.
	wholePaths = ". ... //... all src lib test tests spec testing test/unit tests/unit"
)
