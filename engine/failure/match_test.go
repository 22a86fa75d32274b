package failure

import (
	"fmt"
	"strings"
	"testing"
)

type knownError struct{ command, output, fix string }

func knownErrors() []knownError {
	return []knownError{
		{"npm run build", "Error: error:0308010C:digital envelope routines::unsupported\n  code: 'ERR_OSSL_EVP_UNSUPPORTED'",
			"When the build fails with ERR_OSSL_EVP_UNSUPPORTED, switch to Node 16 with nvm"},
		{"npm run dev", "Error: listen EADDRINUSE: address already in use :::3000", "Port 3000 is already in use while the storybook runs; start with PORT=3001"},
		{"npm install", "npm ERR! code ERESOLVE\nnpm ERR! ERESOLVE unable to resolve dependency tree\nnpm ERR! peer react@\"^17\" from react-dates",
			"npm install needs --legacy-peer-deps, because react-dates has an old peer dependency"},
		{"npm run build", "FATAL ERROR: Reached heap limit Allocation failed - JavaScript heap out of memory",
			"If webpack runs out of heap memory, set NODE_OPTIONS=--max-old-space-size=8192"},
		{"go test ./...", "--- FAIL: TestOpen (0.00s)\n    store_test.go:12: no such module: fts5\nFAIL", "Tests fail with no such module: fts5 unless you pass -tags sqlite_fts5"},
		{"go build ./...", "pay.go:4:2: missing go.sum entry for module providing package x", `On "missing go.sum entry", run go mod tidy in tools too`},
		{"pytest", "E   ModuleNotFoundError: No module named 'psycopg2'", "ModuleNotFoundError for psycopg2 means that the venv is not active"},
		{"python manage.py migrate", "bash: python: command not found", "There is no python here, only python3"},
		{"pnpm test", "sh: 1: pnpm: not found", "pnpm isn't on PATH until you run corepack enable"},
		{"pip install -r requirements.txt", "error: externally-managed-environment\n× This environment is externally managed",
			"pip refuses to install into the externally managed system Python; use uv"},
		{"docker ps", "Cannot connect to the Docker daemon at unix:///var/run/docker.sock. Is the docker daemon running?",
			"When docker cannot reach its daemon, run colima start"},
		{"git push", "! [remote rejected] main -> main (protected branch hook declined)", "Pushes to main are rejected, since the branch is protected. Open a pull request"},
		{"git commit -m x", "error: gpg failed to sign the data\nfatal: failed to write commit object", "If gpg fails to sign a commit, export GPG_TTY first"},
		{"cargo build", "error: failed to run custom build command for `openssl-sys v0.9.90`\n  Could not find directory of OpenSSL installation",
			"openssl-sys does not build without libssl-dev"},
		{"./gradlew build", "* What went wrong:\nUnsupported class file major version 65", "Gradle 7 gives Unsupported class file major version on JDK 21; use JDK 17"},
		{"npx playwright test", "Error: browserType.launch: Executable doesn't exist at /ms-playwright/chromium-1091/chrome",
			"Run npx playwright install chromium first, or the browser's executable is missing"},
		{"terraform plan", "Error: Error acquiring the state lock", "A cancelled run leaves the state lock held, and terraform force-unlock frees it"},
		{"gh pr reviews 46", `unknown command "reviews" for "gh pr"`, "There is no gh pr reviews; ask gh api for them"},
		{"make db", `psql: error: FATAL:  role "shop" does not exist`, `'role "shop" does not exist' means createuser shop was not run`},
	}
}

func TestEachErrorMatchesOnlyItsOwnFix(t *testing.T) {
	for _, failed := range knownErrors() {
		f := Read(failed.command, failed.output)
		for _, stored := range knownErrors() {
			if match := f.Match(stored.fix, false); (match >= 1) != (stored == failed) {
				t.Errorf("%q matches %q by %.2f", failed.output, stored.fix, match)
			}
		}
	}
}

func TestAnotherErrorOfTheSameCommandMatchesNothing(t *testing.T) {
	texts := []string{
		"The tests run with pytest -x, and live in tests/unit", "src/pay.ts must never round half-up", "Docker images are built by the release workflow",
		"pytest fails without a database", "The main branch is deployed by git push",
		"Never fall back to the mock database", "The Vercel CLI won't prompt, so deploy needs --yes",
		`make seed fails with "No such file or directory" until the fixtures are unpacked`, `"Permission denied" from gradlew needs chmod +x`,
	}
	for _, known := range knownErrors() {
		texts = append(texts, known.fix)
	}
	for command, output := range map[string]string{
		"npm run build":     "src/pay.ts(4,2): error TS2339: Property 'total' does not exist on type 'Cart'.",
		"npm install left":  "npm ERR! code E404\nnpm ERR! 404 Not Found - GET left",
		"pytest":            "E   ModuleNotFoundError: No module named 'yaml'",
		"pytest tests/unit": "FAILED tests/unit/test_pay.py::test_total - assert 3 == 4\n1 failed in 0.1s",
		"pytest -x":         "zsh: command not found: pytest",
		"go test ./...":     "--- FAIL: TestPay (0.00s)\n    pay_test.go:9: got 3\nFAIL",
		"git push":          "fatal: The current branch cart has no upstream branch.",
		"docker rm web":     "Error response from daemon: No such container: web",
		"cargo build":       "error[E0308]: mismatched types\n --> src/main.rs:2:5",
		"ls nowhere":        "ls: cannot access 'nowhere': No such file or directory",
		"cat /etc/shadow":   "cat: /etc/shadow: Permission denied",
		"bun test":          "(fail) paths > falls back to the mock database when unset\n1 fail",
		"vercel env ls":     "Vercel CLI 48.2.0\nError: The token is not valid",
		"grep -r gpg .":     "",
	} {
		f := Read(command, output)
		for _, text := range texts {
			if match := f.Match(text, true); match >= 1 {
				t.Errorf("%q matches %q by %.2f", output, text, match)
			}
		}
	}
}

func TestTheErrorIsFoundInALongOutput(t *testing.T) {
	var noise strings.Builder
	for i := range 300 {
		fmt.Fprintf(&noise, "bundled chunk %c%c\n✓ gpg fails to sign a commit %d\n", 'a'+i%26, 'a'+i/26, i)
	}
	known := knownErrors()[0]
	f := Read(known.command, noise.String()+"\x1b[31m"+known.output+"\x1b[0m\n"+strings.ToUpper(noise.String()))
	for _, stored := range knownErrors() {
		if match := f.Match(stored.fix, true); (match >= 1) != (stored == known) {
			t.Errorf("%q matches by %.2f", stored.fix, match)
		}
	}
}

func FuzzAnyOutputCanBeRead(f *testing.F) {
	for _, known := range knownErrors() {
		f.Add(known.command, known.output, known.fix)
	}
	f.Add("", "a\n:1\nc:(\n\xff: not found\n「", `" " 'a b`)
	f.Fuzz(func(t *testing.T, command, output, text string) {
		if match := Read(command, output).Match(text, false); !(match >= 0) {
			t.Errorf("the match is %f", match)
		}
	})
}

func TestOnlyAShellLacksAProgram(t *testing.T) {
	for output, want := range map[string]bool{
		"building\nsh: 1: pnpm: not found\r\n":           true,
		"sh: jq: not found":                              true,
		"./run: line 3: jq: not found":                   true,
		"./run: 3: exec: jq: not found":                  true,
		"zsh: command not found: jq":                     true,
		`exec: "jq": executable file not found in $PATH`: true,
		"ERROR: docker.io/library/shop:1: not found":     false,
		"order 7: not found":                             false,
	} {
		if LacksProgram(output) != want {
			t.Errorf("%q: want %t", output, want)
		}
	}
}
