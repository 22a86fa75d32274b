package rules

import (
	"fmt"
	"slices"
	"testing"
)

func TestReferences(t *testing.T) {
	for _, c := range []struct {
		text string
		want []string
	}{
		{"See `src/db.go:12`, and [the guide](./docs/My%20Guide.md#top).", []string{"path src/db.go", "path docs/My Guide.md"}},
		{"Pages are `app/(shop)/[id]/page.tsx` or `src\\pages\\<name>.tsx`", []string{"path app/(shop)/[id]/page.tsx", "path src/pages"}},
		{"Test **lib/net/**/*.go** and `go test ./cmd/...`", []string{"path lib/net", "path cmd"}},
		{"Read @docs/style.md", []string{"path docs/style.md"}},
		{"Not https://example.com/a/b.md, ~/.config/x.toml, $HOME/y.md or /api/users", nil},
		{"Run `make -j4 lint && pnpm run build:web`", []string{"command lint", "command build:web"}},
		{"Run npm test, and make sure to just look", []string{"command test"}},
		{"`pnpm install`, `bun test`, `npm ci` and `npm run test:*`", nil},
		{"```sh\njust fmt # make it tidy\n```", []string{"command fmt"}},
		{"Call `openPool(size)`, `Store::flush` or max_retries on the JSON", []string{"symbol openPool", "symbol Store.flush", "symbol max_retries"}},
		{"```go\nopenPool(\"a/b.go\")\n```", nil},
		{"````md\n```\na/b.go\n```\n````\nc/d.go", []string{"path c/d.go"}},
		{"---\nglobs: a/b.go\n---\n<!--\nc/d.go\n-->\n<!-- mesh:begin v=2 -->\ne/f.go\n<!-- mesh:end -->\ng/h.go", []string{"path g/h.go"}},
		{"a/b.go <!-- c/d.go --> e/f.go <!-- once:\ng/h.go\n-->\nOpen one with `<!--`\ni/j.go", []string{"path a/b.go", "path e/f.go", "path i/j.go"}},
		{"`a/old.go` was removed. Use `a/new.go`.", []string{"path a/new.go"}},
		{"Call `new_pool` rather than opening a `pool`, and don't use `dial`.", []string{"symbol new_pool"}},
		{"## Naming\n- Functions: `listUsers`\n## Layout\n- `openPool`\n- Use kebab-case: `user-card.ts`", []string{"symbol openPool"}},
		{"We no longer\nhave `openPool`.", nil},
		{"Name them well, e.g. `UserCard`, as in `ui/Cart.tsx`.", []string{"path ui/Cart.tsx"}},
	} {
		var got []string
		for _, s := range statementsIn("AGENTS.md", c.text) {
			for _, r := range s.references() {
				if r.isClaimed() {
					got = append(got, fmt.Sprint(r.kind, " ", r.name))
				}
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%q names %q, want %q", c.text, got, c.want)
		}
	}
}

func TestDeclares(t *testing.T) {
	for _, c := range []struct {
		runner, manifest string
		want             bool
	}{
		{"make", "fmt lint: deps\r\n", true},
		{"make", "\ufefflint::\n", true},
		{"make", "li%:\n", true},
		{"make", ".PHONY: lint\nlint := 1\n%:\n\tlint: x\n", false},
		{"just", "@lint path='.' *flags:\n", true},
		{"just", "alias lint := check\n", true},
		{"just", "lint := 'x'\nall: lint\n", false},
		{"task", "tasks:\n  lint:\n", true},
		{"npm", `{"scripts":{"lint":"x"}}`, true},
		{"npm", `{"devDependencies":{"lint":"1"}}`, false},
		{"pnpm", `{"devDependencies":{"lint":"1"}}`, true},
		{"deno", "// a comment\n" + `{"tasks":{"lint":"x"}}`, true},
	} {
		if got := declares(c.runner, []byte(c.manifest), "lint"); got != c.want {
			t.Errorf("%s lint in %q: %v, want %v", c.runner, c.manifest, got, c.want)
		}
	}
}

func TestIsRulesFile(t *testing.T) {
	for name, want := range map[string]bool{
		"AGENTS.md": true, "web/claude.md": true, ".cursorrules": true, "web/.cursor/rules/ui/a.mdc": true, ".clinerules/a.txt": true,
		".github/instructions/go.instructions.md": true, ".roo/rules-code/a.md": true,
		"README.md": false, "docs/rules/a.md": false, ".cursor/rules/logo.png": false, "vendor/x/AGENTS.md": false,
	} {
		if got := IsRulesFile(name); got != want {
			t.Errorf("%s: %v, want %v", name, got, want)
		}
	}
}
