package archive

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"mesh/engine/caller"
	"mesh/engine/memory"
)

func TestNotesKeepTheirContext(t *testing.T) {
	for _, c := range []struct {
		name, notes string
		want        []string
	}{
		{"nested headings", "# Notes\n## Never\n### On Fridays\n- Deploy\n## Always\n- Deploy", []string{"Never > On Fridays: Deploy", "Always: Deploy"}},
		{"underlined headings", "Staging\n=======\nPorts\n-----\n- 5433\n\nIt is reset.\n---\nNightly", []string{"Staging > Ports: 5433", "Staging > Ports: It is reset.", "Staging > Ports: Nightly"}},
		{"bold lines", "**Do**\n- Rebase\n**Don't:**\n- Rebase main\n\n**Keep it green.**", []string{"Do: Rebase", "Don't: Rebase main", "Don't: **Keep it green.**"}},
		{"a bold line alone", "**Never force-push**\n\n## Cache\n\nIt is Redis", []string{"**Never force-push**", "Cache: It is Redis"}},
		{"a list with its lead-in", "Ship only if:\n\n- CI is green\n- it is Monday\n\nTea is at four.", []string{"Ship only if:\n- CI is green\n- it is Monday", "Tea is at four."}},
		{"a wrapped lead-in", "Whatever happens, do\nnone of this:\n\n- Drop a table", []string{"Whatever happens, do none of this: Drop a table"}},
		{"a lead-in without a colon", "Avoid the following.\n\n- Global state", []string{"Avoid the following.", "Avoid the following: Global state"}},
		{"a lead-in after an item", "- Use pnpm\nNever:\n- Use npm", []string{"Use pnpm", "Never:\n- Use npm"}},
		{"an item as a label", "- Rejected:\n- Kafka\n- Chosen:\n- Redis\n\nIt is fast.", []string{"Rejected:", "Rejected: Kafka", "Chosen:", "Chosen: Redis", "It is fast."}},
		{"a heading added to an export", markdownStart + "\n# shop\n## Memories\n- One\n## Never\n- Two\n" + markdownEnd, []string{"One", "Never: Two"}},
		{"prose that looks like columns", "A post has\ncontent, tags\n", []string{"A post has\ncontent, tags"}},
		{"no-break spaces", "##\u00a0Never\n- Seed\n\u00a0\u00a0- live", []string{"Never: Seed\n\u00a0\u00a0- live"}},
		{"labels", "Staging:\n\nPort 1.\n\nHost a.\n\nProduction:\n\nPort 2.", []string{"Staging: Port 1.", "Staging: Host a.", "Production: Port 2."}},
		{"a parent item", "## Hosts\n\n  - Staging\n    - port 1\n  - Live\n    - port 2", []string{"Hosts: Staging\n    - port 1", "Hosts: Live\n    - port 2"}},
		{"a table", "## Retired\n\n| host | port |\n|---|---|\n| a | 1 |", []string{"Retired:\n| host | port |\n|---|---|\n| a | 1 |"}},
		{"details", "<details>\n<summary>Old setup</summary>\n\nRun vagrant\n\n</details>\n\nRun make", []string{"Old setup: Run vagrant", "Run make"}},
		{"a status after the decision", "# Use Mongo\n## Decision\nOrders go in Mongo.\n## Status\nRejected",
			[]string{"Use Mongo (status: Rejected) > Decision: Orders go in Mongo.", "Use Mongo (status: Rejected) > Status: Rejected"}},
		{"a status in front matter", "---\nstatus: superseded by 7\n---\nOrders go in Mongo.", []string{"(status: superseded by 7): Orders go in Mongo."}},
		{"a log of decisions", "## A\n- **Status:** deprecated\n- Use FTP\n## B\nStatus: accepted\n\n### Rejected options\n- Use mail",
			[]string{"A (status: deprecated): **Status:** deprecated", "A (status: deprecated): Use FTP", "B: Status: accepted", "B > Rejected options: Use mail"}},
		{"options with headings of their own", "# Queue\n## Pros and Cons of the Options\n### Kafka\n* Good, because it replays", []string{"Queue > Pros and Cons of the Options > Kafka: Good, because it replays"}},
		{"a status as a field", "Queue\n=====\n\n:Status: Withdrawn\n\nUse Kafka.", []string{"Queue (status: Withdrawn): :Status: Withdrawn", "Queue (status: Withdrawn): Use Kafka."}},
		{"a status in a column", "# Queue\n| Date | Status |\n|---|---|\n| May | Rejected |\n\nUse Kafka.",
			[]string{"Queue (status: Rejected):\n| Date | Status |\n|---|---|\n| May | Rejected |", "Queue (status: Rejected): Use Kafka."}},
		{"an index of decisions", "# Log\n| Name | Status |\n|---|---|\n| A | Rejected |\n| B | Accepted |", []string{"Log:\n| Name | Status |\n|---|---|\n| A | Rejected |\n| B | Accepted |"}},
		{"globs and names that look bold", "## __tests__\n- One\n## **/dist/**\n- Two\n\n**/*.snap and gen/**", []string{"__tests__: One", "**/dist/**: Two", "**/dist/**: **/*.snap and gen/**"}},
		{"struck-out text", "- ~~Use MySQL~~\n- <del>Use FTP</del>\n- The port is ~~1~~ 2\n- `~~a~~` is markup", []string{"The port is ~~1~~ (struck out) 2", "`~~a~~` is markup"}},
		{"comments and code", "<!--\n- Old rule\n-->\nRun\n````\n```\n# no heading\n````", []string{"Run\n````\n```\n# no heading\n````"}},
		{"text between rules", "---\nThe cache is Redis\n\n---\n", []string{"The cache is Redis"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := contentsOf(mustRead(t, write(t, "a.md", c.notes)).memories); !slices.Equal(got, c.want) {
				t.Errorf("got  %q\nwant %q", got, c.want)
			}
		})
	}
}

func TestCheckboxesAreToldApart(t *testing.T) {
	const notes = "# TODO\n## Web\n- [ ] Test\n## Worker\n- Queue\n  - [ ] Test\n- [ ] Mail\n  by SMTP\n  - [x] Test\n\nLater:\n- [ ] Test\n- [ ] ~~Fax~~\n"
	folder := writeFolder(t, map[string]string{"a.md": notes, "b.md": notes})
	batch := mustRead(t, filepath.Join(folder, "a.md"))
	want := []string{"Web: Test", "Worker > Queue: Test", "Worker: Mail", "Worker > Mail: Test", "Worker > Later: Test", "Worker > Later: ~~Fax~~"}
	if got := contentsOf(batch.tasks); !slices.Equal(got, want) || len(batch.memories) > 0 {
		t.Errorf("got %q and %d memories", got, len(batch.memories))
	}

	target := newTarget(t)
	for i, name := range []string{"a.md", "b.md", "a.md"} {
		if got := importInto(t, target, filepath.Join(folder, name), Options{}).Tasks.Added; got != []int{6, 6, 0}[i] {
			t.Errorf("import %d added %d tasks", i+1, got)
		}
	}
	mustContain(t, exported(t, target, JSON), `"description":"by SMTP"`, `"status":"cancelled"`, `"status":"done"`, `"parent_id"`)
}

func TestLinkedNotes(t *testing.T) {
	outer := writeFolder(t, map[string]string{
		"outside.md": "Not to be read",
		"notes/CLAUDE.md": "## Retired\n- [Old](old%20way.md#top)\n\n## General\nSee [[Cache]], [[gone]] and [this](../outside.md).\n\n" +
			"@rules/staging.md\n\n@CLAUDE.local.md\n\n- [Trap](trap.md)\n- `@code.md` and https://example.com/a.md are no links",
		"notes/old way.md":       "# FTP\nUpload by hand. [Back](CLAUDE.md)",
		"notes/deep/cache.md":    "It is Redis",
		"notes/rules/staging.md": "- The port is 1",
		"notes/CLAUDE.local.md":  "# Me\nI use vim",
		"notes/code.md":          "Not linked",
	})
	check(t, os.Symlink(filepath.Join(outer, "outside.md"), filepath.Join(outer, "notes", "trap.md")))

	batch := mustRead(t, filepath.Join(outer, "notes", "CLAUDE.md"))
	all := strings.Join(contentsOf(batch.memories), "\n")
	mustContain(t, all, "Retired > FTP: Upload by hand", "deep > cache: It is Redis", "rules > staging: The port is 1", "Me: I use vim")
	if strings.Contains(all, "Not ") || !batch.memories[len(batch.memories)-1].IsPrivate() {
		t.Errorf("a wrong note was read, or the local one is public:\n%s", all)
	}
	want := []Omission{
		{What: "index entries, whose notes were read instead", Names: []string{"CLAUDE.md:2", "CLAUDE.md:7", "CLAUDE.md:9"}},
		{What: "linked notes that were not found", Names: []string{"gone.md"}},
		{What: "linked notes outside the folder", Names: []string{filepath.FromSlash("../outside.md")}},
		{What: "linked notes that are symbolic links, or not plain files", Names: []string{"trap.md"}},
	}
	if !reflect.DeepEqual(batch.omitted.list, want) {
		t.Errorf("omitted %+v", batch.omitted.list)
	}

	whole := strings.Join(contentsOf(mustRead(t, filepath.Join(outer, "notes")).memories), "\n")
	if !strings.Contains(whole, "code: Not linked") || strings.Contains(whole, "Not to be read") {
		t.Errorf("the folder gave:\n%s", whole)
	}
}

// Format 1 stored a note's bare text, tagged with its heading, as it does a row of this table.
func TestNotesImportedInFormat1(t *testing.T) {
	const stored = "kind,content,tags,author\n,Seed the database,Never,notes\n,Skip CI,Never,notes\n,Force-push,Never,notes\n" +
		",Hotfix live,Never,notes\ntask,Add tests,Web,notes\n"
	const notes = "## Staging\n- Skip CI\n## Never\n- Seed the database\n- Skip CI\n- Force-push\n- Hotfix live\n" +
		"## Demo\n- Seed the database\n## Web\n- [ ] Add tests\n## Worker\n- [ ] Add tests\n"
	target, person := newTarget(t), caller.Caller{}
	importInto(t, target, write(t, "stored.csv", stored), Options{})
	_, err := target.Memories.Forget(person, memory.Ref{MemoryID: memory.IDOf("Skip CI")})
	check(t, err)
	_, err = target.Memories.Update(t.Context(), person, memory.Edit{MemoryID: memory.IDOf("Force-push"), Content: new("Do not force-push")})
	check(t, err)
	_, err = target.Memories.Update(t.Context(), person, memory.Edit{MemoryID: memory.IDOf("Hotfix live"), LocalOnly: new(true)})
	check(t, err)

	path := write(t, "notes.md", notes)
	preview := importInto(t, target, path, Options{DryRun: true})
	got := importInto(t, target, path, Options{})
	if got.Memories != (Counts{Added: 1, Corrected: 2, Present: 1, Forgotten: 2, Private: 1}) || got.Tasks != (Counts{Added: 1, Present: 1}) {
		t.Errorf("imported %+v", got)
	}
	if preview.Memories != got.Memories || preview.Tasks != got.Tasks {
		t.Errorf("the preview was %+v", preview)
	}
	table := exported(t, target, CSV)
	mustContain(t, table, memory.IDOf("Seed the database")+",memory,Never: Seed the database", "Demo: Seed", "Do not force-push", "Worker: Add tests")
	if strings.Contains(table, "Skip CI") || strings.Contains(table, "Hotfix") {
		t.Errorf("what was forgotten or private is in:\n%s", table)
	}
	again := importInto(t, target, path, Options{})
	if again.Memories != (Counts{Present: 4, Forgotten: 2}) || again.Tasks != (Counts{Present: 2}) {
		t.Errorf("importing again gave %+v", again)
	}
}
