package anchor

import (
	"strings"
	"testing"
)

// edit is a fact about one file, a change to that file, and the verdict that should follow.
type edit struct {
	fact     string
	old, new string
	want     Level
	reason   string
}

func judgeEdits(t *testing.T, path, source string, edits []edit) {
	t.Helper()
	r := newRepository(t, files{path: source})
	for _, e := range edits {
		if !strings.Contains(source, e.old) {
			t.Fatalf("%s does not have %q", path, e.old)
		}
		r.write(files{path: source})
		fact := r.anchor(Fact{Text: e.fact})
		if len(fact.Set.Anchors) == 0 {
			t.Errorf("%q has no anchor", e.fact)
			continue
		}
		if v := r.judge(fact); v.Level != Holds {
			t.Errorf("%q is marked before any change: %s", e.fact, v.Reason)
		}
		r.write(files{path: strings.Replace(source, e.old, e.new, 1)})
		if v := r.judge(fact); v.Level != e.want || !strings.Contains(v.Reason, e.reason) {
			t.Errorf("%q, after %q became %q: got level %d, %q; want level %d, %q", e.fact, e.old, e.new, v.Level, v.Reason, e.want, e.reason)
		}
	}
}

func TestPythonEdits(t *testing.T) {
	judgeEdits(t, "mail/send.py", `BATCH_SIZE = 250
WORKERS = 250
SAMPLE_RATE = 0.5

class Mailer:
    def deliver(self, message, retries=4):
        # Slow on Mondays.
        body = render_body(message)
        return self.smtp.send(body)

def render_body(message):
    return message.text.strip()
`, []edit{
		{"BATCH_SIZE is 250", "BATCH_SIZE = 250", "BATCH_SIZE = 100", Stale, "BATCH_SIZE in mail/send.py is now 100"},
		{"BATCH_SIZE is 250", "WORKERS = 250", "WORKERS = 2", Holds, ""},
		{"BATCH_SIZE is 250", "BATCH_SIZE = 250", "BATCH_SIZE: int = 250", Holds, ""},
		{"BATCH_SIZE is 250", "BATCH_SIZE = 250", "BATCH_SIZE = size_for(WORKERS)", Doubtful, "no longer has 250"},
		{"Never set BATCH_SIZE above 250", "BATCH_SIZE = 250", "BATCH_SIZE = 100", Doubtful, "is now 100"},
		{"BATCH_SIZE allows at most 250 messages", "BATCH_SIZE = 250", "BATCH_SIZE = 100", Stale, "is now 100"},
		{"SAMPLE_RATE is 0.5", "0.5", "0.50", Holds, ""},
		{"SAMPLE_RATE is 0.5", "0.5", "0.05", Stale, "is now 0.05"},
		{"Mailer.deliver defaults to retries=4", "retries=4", "retries=1", Stale, "is now 1"},
		{"Mailer.deliver defaults to retries=4", "send(body)", "send(body, urgent=True)", Holds, ""},
		{"Mailer.deliver calls render_body", "render_body(message)\n        return", "message.text\n        return", Doubtful, "no longer calls render_body"},
		{"Mailer.deliver calls render_body", "send(body)", "queue(body)", Holds, ""},
		{"Mailer.deliver has no `timeout` argument", "retries=4", "retries=4, timeout=9", Doubtful, "now takes timeout"},
		{"Mailer.deliver has no `timeout` argument", "retries=4", "retries=4, sender=None", Holds, ""},
		{"render_body trims the blank lines around a message", ".strip()", "", Doubtful, "render_body in mail/send.py has changed"},
		{"Mailer.deliver blocks until the server has answered", "# Slow on Mondays.", "# Quick now.", Holds, ""},
		{"Mailer.deliver blocks until the server has answered", "send(body)", "send(\n            body,\n        )", Holds, ""},
		{"Use render_body for previews", "def render_body", "@deprecated('use preview')\ndef render_body", Stale, "is deprecated"},
		{"Use render_body for previews", "def render_body", "def preview", Stale, "render_body is gone"},
	})
}

func TestPythonIndentation(t *testing.T) {
	const loop = "    for row in rows:\n        session.add(row)\n        session.commit()\n"
	const long = "    log.info('imported', count=len(rows), source=source.name, took=clock.since(source.opened))\n"
	const fact = "import_rows does a session commit for each row"
	for _, source := range []string{"def import_rows(rows):\n" + loop, "def import_rows(rows):\n" + loop + long} {
		judgeEdits(t, "load.py", source, []edit{
			{fact, "        session.commit()", "    session.commit()", Doubtful, "has changed"},
			{fact, source, strings.ReplaceAll(source, "    ", "\t"), Holds, ""},
			{fact, "session.add(row)", "session.add(\n  row\n)", Holds, ""},
		})
	}
}

func TestGoEdits(t *testing.T) {
	judgeEdits(t, "lease/lease.go", `package lease

const DefaultTTL = 30 * time.Second

type Lease struct {
	Owner     string
	ExpiresAt time.Time
}

// RenewLease extends a lease.
func RenewLease(l *Lease) {
	l.ExpiresAt = time.Now().Add(DefaultTTL)
}
`, []edit{
		{"DefaultTTL is 30 seconds", "30 *", "45 *", Stale, "is now 45 * time.Second"},
		{"DefaultTTL is 30 seconds", "time.Second", "time.Minute", Doubtful, "DefaultTTL"},
		{"DefaultTTL is kept short for the sake of failover", "const DefaultTTL = 30 * time.Second", "const (\n\tDefaultTTL = 30 * time.Second\n)", Holds, ""},
		{"Lease.ExpiresAt is in local time", "\tExpiresAt time.Time\n", "", Stale, "is gone"},
		{"Lease.ExpiresAt is in local time", "Owner     string", "Owner     []byte", Holds, ""},
		{"Use RenewLease before a long upload", "a lease.\n", "a lease.\n//\n// Deprecated: use Keep.\n", Stale, "is deprecated"},
		{"RenewLease counts from the present, not from the old expiry", "time.Now()", "l.ExpiresAt", Doubtful, "has changed"},
	})
}

func TestAdditionsToWhatIsListed(t *testing.T) {
	judgeEdits(t, "hooks.ts", `export type Hooks = {
  beforeSave: Hook[];
  afterSave: Hook[];
  onFailure: Hook[];
};
export function cloneValue(value: unknown) {
  if (isPlainObject(value)) return { ...value, copiedAt: Date.now(), origin: "clone" };
  if (Array.isArray(value)) return [...value];
  return value;
}
`, []edit{
		{"The hooks are beforeSave, afterSave and onFailure", "  onFailure", "  beforeDelete: Hook[];\n  onFailure", Doubtful, "Hooks"},
		{"afterSave is a list", "  onFailure", "  beforeDelete: Hook[];\n  onFailure", Holds, ""},
		{"cloneValue copies only plain objects and arrays", "  return value;", "  if (value.size) return new Set(value);\n  return value;", Doubtful, "has changed"},
		{"cloneValue copies plain objects and arrays", "  return value;", "  if (value.size) return new Set(value);\n  return value;", Holds, ""},
	})
}

func TestEachLanguage(t *testing.T) {
	// Each has a constant of 40, and a function that adds it.
	for path, source := range map[string]string{
		"cart.ts":    "export const MAX_ITEMS = 40;\nexport function roomLeft(n: number) {\n  return MAX_ITEMS - n;\n}\n",
		"cart.js":    "export const MAX_ITEMS = 40\nexport const roomLeft = (n) => MAX_ITEMS - n\n",
		"cart.rs":    "pub const MAX_ITEMS: u32 = 40;\npub fn roomLeft(n: u32) -> u32 {\n    MAX_ITEMS - n\n}\n",
		"Cart.java":  "class Cart {\n  static final int MAX_ITEMS = 40;\n  int roomLeft(int n) {\n    return MAX_ITEMS - n;\n  }\n}\n",
		"Cart.kt":    "const val MAX_ITEMS = 40\nfun roomLeft(n: Int): Int {\n    return MAX_ITEMS - n\n}\n",
		"Cart.scala": "object Cart {\n  val MAX_ITEMS = 40\n  def roomLeft(n: Int): Int = MAX_ITEMS - n\n}\n",
		"Cart.cs":    "class Cart {\n  const int MAX_ITEMS = 40;\n  int roomLeft(int n) {\n    return MAX_ITEMS - n;\n  }\n}\n",
		"cart.rb":    "MAX_ITEMS = 40\ndef roomLeft(n)\n  MAX_ITEMS - n\nend\n",
		"cart.php":   "<?php\nconst MAX_ITEMS = 40;\nfunction roomLeft($n) {\n  return MAX_ITEMS - $n;\n}\n",
		"cart.c":     "#define MAX_ITEMS 40\nint roomLeft(int n) {\n  return MAX_ITEMS - n;\n}\n",
		"cart.cpp":   "constexpr int MAX_ITEMS = 40;\nint roomLeft(int n) {\n  return MAX_ITEMS - n;\n}\n",
	} {
		t.Run(path, func(t *testing.T) {
			judgeEdits(t, path, source, []edit{
				{"MAX_ITEMS is 40", "40", "64", Stale, "is now 64"},
				{"MAX_ITEMS is 40", "MAX_ITEMS - ", "MAX_ITEMS / ", Holds, ""},
				{"roomLeft goes negative for an overfull cart", "MAX_ITEMS - ", "MAX_ITEMS / ", Doubtful, "has changed"},
				{"roomLeft goes negative for an overfull cart", "40", "40 ", Holds, ""},
				{"roomLeft goes negative for an overfull cart", "roomLeft", "spare", Stale, "roomLeft is gone"},
			})
		})
	}
}

func TestConfigFilesAndManifests(t *testing.T) {
	t.Run("package.json", func(t *testing.T) {
		const manifest = `{"scripts": {"test:e2e": "playwright test", "lint": "eslint ."}, "dependencies": {"react": "^18.2.0", "zod": "3.22.4"}}`
		judgeEdits(t, "package.json", manifest, []edit{
			{"Run `pnpm test:e2e` before a release", "test:e2e", "e2e", Stale, "test:e2e"},
			{"Run `pnpm test:e2e` before a release", "eslint", "biome", Holds, ""},
			{"We are on React 18", "^18.2.0", "^19.0.0", Stale, "19.0.0"},
			{"We are on React 18", "^18.2.0", "^18.3.1", Holds, ""},
			{"We are on React 18", `, "dependencies": {`, ",\r\n\t\"dependencies\":\r\n{", Holds, ""},
		})
	})
	t.Run("Makefile", func(t *testing.T) {
		judgeEdits(t, "Makefile", "seed:\n\tpsql -f seed.sql\n\nlint:\n\truff check\n", []edit{
			{"`make seed` fills the local database", "seed:", "fixtures:", Stale, "seed"},
			{"`make seed` fills the local database", "psql -f seed.sql", "echo nothing", Doubtful, "has changed"},
			{"`make seed` fills the local database", "ruff check", "flake8", Holds, ""},
		})
	})
	t.Run("YAML", func(t *testing.T) {
		judgeEdits(t, "deploy/values.yaml", "api:\n  replicaCount: 3\n  logLevel: debug\nworker:\n  threads: 3\n", []edit{
			{"replicaCount is 3", "replicaCount: 3", "replicaCount: 5", Stale, "is now 5"},
			{"replicaCount is 3", "threads: 3", "threads: 8", Holds, ""},
			{"logLevel is debug in deploy/values.yaml", "debug", "warn", Stale, "is now warn"},
		})
	})
	t.Run("go.mod", func(t *testing.T) {
		judgeEdits(t, "go.mod", "module shop\n\ngo 1.22\n\nrequire github.com/jackc/pgx/v5 v5.5.0\n", []edit{
			{"The build needs Go 1.22", "go 1.22", "go 1.24", Stale, "1.24"},
			{"Queries go through github.com/jackc/pgx/v5", "pgx/v5 v5.5.0", "pgx/v4 v4.1.0", Doubtful, ""},
			{"The build needs Go 1.22", "v5.5.0", "v5.6.0", Holds, ""},
		})
	})
}

func TestMovesAndLosses(t *testing.T) {
	const parse = "def parse_amount(text):\n    return int(text.replace(',', ''))\n"
	const others = "def one():\n    return 1\n\ndef two():\n    return 2\n"
	start := files{"money.py": parse + others, "jobs/a.py": "@audited_job\ndef a(): pass\n", "jobs/b.py": "@audited_job\ndef b(): pass\n"}
	moved := files{"money.py": others, "parsing.py": parse}
	for name, test := range map[string]struct {
		fact   Fact
		change files
		want   Level
	}{
		"moved":                         {Fact{Text: "parse_amount ignores thousands separators"}, moved, Holds},
		"moved from where it's said":    {Fact{Text: "parse_amount lives in money.py"}, moved, Stale},
		"named with its file":           {Fact{Text: "money.py:parse_amount has two quirks"}, files{"money.py": parse}, Holds},
		"named on a variable":           {Fact{Text: "helpers.parse_amount ignores separators"}, files{"money.py": others}, Doubtful},
		"its file gains what it lacks":  {Fact{Text: "Amounts cannot be parsed from percentages", Files: []string{"money.py"}}, files{"money.py": parse + others + "def from_percentage(): pass\n"}, Doubtful},
		"its file gains something else": {Fact{Text: "Amounts cannot be parsed from percentages", Files: []string{"money.py"}}, files{"money.py": parse + others + "def three(): pass\n"}, Holds},
		"left only in a test":           {Fact{Text: "parse_amount ignores separators"}, files{"money.py": others, "tests/test_a.py": "def parse_amount(): pass\n"}, Stale},
		"left only in a string":         {Fact{Text: "parse_amount ignores separators"}, files{"money.py": "REMOVED = ['parse_amount']\n"}, Stale},
		"half written":                  {Fact{Text: "parse_amount ignores separators"}, files{"money.py": parse + "def one(:\n"}, Holds},
		"saved on Windows":              {Fact{Text: "parse_amount ignores separators"}, files{"money.py": "\ufeff" + strings.ReplaceAll(parse, "\n", "\r\n")}, Holds},
		"unnamed, and changed":          {Fact{Text: "Amounts are parsed as whole numbers", Files: []string{"money.py"}}, files{"money.py": strings.Replace(parse, "int", "float", 1) + others}, Doubtful},
		"unnamed, another changed":      {Fact{Text: "Amounts are parsed as whole numbers", Files: []string{"money.py"}}, files{"money.py": parse}, Holds},
		"a glob gains an exception":     {Fact{Text: "Each of jobs/*.py is an audited_job"}, files{"jobs/c.py": "def c(): pass\n"}, Doubtful},
		"a glob gains a like file":      {Fact{Text: "Each of jobs/*.py is an audited_job"}, files{"jobs/c.py": "@audited_job\ndef c(): pass\n"}, Holds},
		"a glob matches nothing":        {Fact{Text: "Each of jobs/*.py is an audited_job"}, files{"jobs/a.py": "", "jobs/b.py": ""}, Stale},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepository(t, start)
			fact := r.anchor(test.fact)
			r.write(test.change)
			if v := r.judge(fact); v.Level != test.want {
				t.Errorf("before the commit: got level %d, %q; want %d", v.Level, v.Reason, test.want)
			}
			r.commit("Rework", nil)
			if v := r.judge(fact); v.Level != test.want {
				t.Errorf("after the commit: got level %d, %q; want %d", v.Level, v.Reason, test.want)
			}
		})
	}
}

func TestAnchorsHoldNoTextOfTheRepository(t *testing.T) {
	r := newRepository(t, files{"vault/keys.py": "ROTATION_DAYS = 90\n"})
	fact := r.anchor(Fact{Text: "ROTATION_DAYS is 90"})
	stored := fact.Set.Encode()
	if len(fact.Set.Anchors) != 1 || strings.Contains(stored, "vault") || strings.Contains(stored, "ROTATION") {
		t.Errorf("got %s", stored)
	}
	if _, ok := Decode(stored, Fact{Text: "ROTATION_DAYS is 30"}); ok {
		t.Error("the anchors were taken for those of another text")
	}
}
