package lesson

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
)

type event func(*Progress)

func fails(command, output string) event {
	return func(p *Progress) { p.Ran(Command{Text: command, Output: output, Failed: true}) }
}

func runs(command string) event { return func(p *Progress) { p.Ran(Command{Text: command}) } }

func edits(file, before, after string) event {
	return func(p *Progress) { p.Edited([]Edit{{File: file, Old: before, New: after}}) }
}

func writes(file, text string) event {
	return func(p *Progress) { p.Edited([]Edit{{File: file, New: text, IsWhole: true}}) }
}

func nextTurn(p *Progress) {
	p.Answered()
	p.Prompted(Prompt{})
}

func hints(p *Progress) {
	nextTurn(p)
	p.Answered()
	p.Prompted(Prompt{evidence: weakEvidence})
}

func corrects(text string) event {
	return func(p *Progress) { p.Prompted(Prompt{evidence: enoughEvidence + 1, digest: digestOf(text)}) }
}

func times(n int, e event) []event { return slices.Repeat([]event{e}, n) }

// play passes the progress through JSON after each event, as hooks do, and returns the kinds of the requests.
func play(t *testing.T, events ...event) (asked []Kind) {
	t.Helper()
	kept := []byte("{}")
	for _, happen := range events {
		var p Progress
		err := json.Unmarshal(kept, &p)
		if err != nil {
			t.Fatal(err)
		}
		happen(&p)
		if kind := p.Waiting.Kind; p.Ask() != "" {
			asked = append(asked, kind)
		}
		kept, err = json.Marshal(p)
		if err != nil {
			t.Fatal(err)
		}
	}
	return asked
}

func wantSign(t *testing.T, kind Kind, sessions map[string][]event) {
	t.Helper()
	for name, events := range sessions {
		if early := play(t, events[:len(events)-1]...); len(early) > 0 {
			t.Errorf("%s: asked %v too early", name, early)
		}
		if asked := play(t, events...); !slices.Equal(asked, []Kind{kind}) {
			t.Errorf("%s: asked %v, not %v", name, asked, kind)
		}
	}
}

func wantNoSign(t *testing.T, sessions map[string][]event) {
	t.Helper()
	for name, events := range sessions {
		if asked := play(t, events...); len(asked) > 0 {
			t.Errorf("%s: asked %v", name, asked)
		}
	}
}

func TestACommandThatComesToWork(t *testing.T) {
	const refused, failedTest = "Error: connect ECONNREFUSED 127.0.0.1:5432", "FAILED test_pay.py::test_refund\n1 failed, 3 passed"
	wantSign(t, Fixed, map[string][]event{
		"another program":     {fails("python app.py", "zsh: command not found: python"), runs("ls"), runs("uv run app.py")},
		"in dash":             {fails("make", "sh: 1: make: not found\n"), runs("go build")},
		"on Windows":          {fails("make", "'make' is not recognized as an internal or external command"), runs("nmake")},
		"a service":           {fails("npm test", refused), runs("docker compose up -d"), runs("npm test")},
		"the person's remedy": {fails("npm test", refused), nextTurn, runs("npm test 2>&1 | tail")},
		"another version":     {fails("npm run build", "ERR_OSSL_EVP_UNSUPPORTED"), runs("nvm use 16 && npm run build")},
		"another folder":      {fails("npm test", "ENOENT: no such file or directory, open 'package.json'"), runs("cd web && npm test")},
		"a variable":          {fails("pytest", failedTest), runs("TZ=UTC pytest")},
		"a flag":              {fails("go test ./...", "FAIL store"), runs("go test -tags fts5 ./...")},
		"after a weak sign":   {hints, fails("pytest", failedTest), edits("pay.py", "a", "b"), runs("pytest")},
		"a migration":         {fails("pytest", failedTest), runs("python manage.py migrate"), runs("pytest")},
	})
	wantNoSign(t, map[string][]event{
		"a fixed test":       {fails("pytest", failedTest), edits("pay.py", "a", "b"), runs("pytest -q")},
		"fixed with sed":     {fails("go build", "pay.go:3:1: undefined: x"), runs("sed -i s/x/y/ pay.go"), runs("go build -v")},
		"a linter":           {fails("npm run lint", "Formatter would have printed"), runs("npm run lint:fix"), runs("npm run lint")},
		"a wrong path":       {fails("pytest a.py", "ERROR: file or directory not found: a.py"), runs("pytest b.py")},
		"a wrong folder":     {fails("cd api && npm test", "cd: no such file or directory: api\n"), runs("npm test")},
		"a search":           {fails("grep -r pay .", ""), runs("grep -r refund .")},
		"everyday git":       {fails("git checkout -b x", "fatal: exists"), runs("git checkout x")},
		"something else":     {fails("npm test", refused), runs("cargo build")},
		"two turns ago":      {fails("npm test", refused), nextTurn, nextTurn, runs("npm test")},
		"a weak sign alone":  {hints, runs("pytest"), nextTurn, fails("pytest", failedTest), edits("pay.py", "a", "b"), runs("pytest")},
		"still failing":      {fails("npm test", refused), fails("npm test", refused)},
		"long ago":           slices.Concat([]event{fails("npm test", refused)}, times(maxAge, runs("make")), []event{runs("npm test")}),
		"what is no command": {fails("", ""), fails("A=1", ""), fails("'", ""), runs(" "), runs("> x"), runs("(")},
	})
}

func TestAnApproachThatIsUndone(t *testing.T) {
	tried := edits("src/main/pay.go", "func pay() {\n\tround(x)\n", "func pay() {\n\tfloor(x)\n")
	wantSign(t, Undone, map[string][]event{
		"by an edit":    {tried, nextTurn, edits("src/main/pay.go", "floor(x)\n}", "round(x)\n}")},
		"by a write":    {writes("a.go", "one"), writes("a.go", "two"), writes("b.go", "one"), writes("a.go", "one")},
		"git restore":   {tried, runs("git restore src/main/pay.go")},
		"git checkout":  {tried, runs("cd src && git checkout main/pay.go")},
		"a folder":      {tried, runs("git -C . checkout HEAD -- src/")},
		"everything":    {tried, runs("git checkout .")},
		"a hard reset":  {tried, runs("git reset --hard")},
		"a last commit": {tried, runs("git commit -am x"), runs("git reset --hard HEAD~1")},
		"a revert":      {tried, runs("git commit -am x"), runs("git revert --no-edit HEAD")},
	})
	wantNoSign(t, map[string][]event{
		"a further edit":   {tried, edits("src/main/pay.go", "floor(x)", "ceil(x)")},
		"another file":     {tried, edits("tax.go", "floor(x)", "round(x)")},
		"a print":          {edits("a.go", "x()", "x()\nprint(1)"), edits("a.go", "x()\nprint(1)", "x()")},
		"the same write":   {writes("a.go", "one"), writes("a.go", "one")},
		"unknown text":     {edits("a.go", "", ""), edits("a.go", "", "")},
		"a branch":         {tried, runs("git checkout main")},
		"unstaging":        {tried, runs("git restore --staged src/main/pay.go")},
		"a file not ours":  {tried, runs("git restore go.sum")},
		"nothing written":  {runs("git checkout ."), runs("git revert HEAD")},
		"catching up":      {tried, runs("git commit -am x"), runs("git reset --hard origin/main")},
		"only a mention":   {tried, runs(`git commit -m "git restore pay.go"`)},
		"a failed restore": {tried, fails("git restore pay.go", "error: pathspec")},
	})
}

func TestLongWorkAndCompaction(t *testing.T) {
	edit := edits("a.go", "", "")
	wantSign(t, LongWork, map[string][]event{
		"a long turn": times(longTurn, edit),
		"a commit":    slices.Concat(times(longChange-1, edit), []event{nextTurn, edit, runs("git add . && git commit -m x")}),
	})
	filled := func(share float64) event { return func(p *Progress) { p.Filled(share) } }
	wantSign(t, Compacting, map[string][]event{"before": {filled(0.5), filled(0.8)}, "after": {(*Progress).Compacted}})
	wantNoSign(t, map[string][]event{
		"short turns": slices.Concat(times(longTurn-1, edit), []event{nextTurn}, times(longTurn-1, edit)),
	})
	if asked := play(t, filled(0.8), nextTurn, filled(0.9), (*Progress).Compacted); len(asked) != 1 {
		t.Errorf("one compaction was asked about %d times", len(asked))
	}
}

func TestRequestsAreFew(t *testing.T) {
	missing, works := fails("pip list", "pip: command not found"), runs("uv pip list")
	for name, c := range map[string]struct {
		events []event
		want   int
	}{
		"once for a correction": {[]event{corrects("a"), corrects("a")}, 1},
		"once for a program":    {[]event{missing, works, nextTurn, missing, works}, 1},
		"once in a turn":        {[]event{corrects("a"), missing, works}, 1},
		"three in a session":    {[]event{corrects("a"), corrects("b"), corrects("c"), corrects("d"), (*Progress).Compacted}, 3},
	} {
		if asked := play(t, c.events...); len(asked) != c.want {
			t.Errorf("%s: asked %v", name, asked)
		}
	}
}

func TestProgressStaysSmallAndHoldsNoText(t *testing.T) {
	var p Progress
	for i := range 1000 {
		fails(fmt.Sprint("mysql -phunter", i, strings.Repeat(fmt.Sprint(" hunter", i), 50)), "hunter")(&p)
		edits(fmt.Sprint("hunter/", i), "hunter", fmt.Sprint("hunter", i))(&p)
	}
	kept, err := json.Marshal(p)
	if err != nil || len(kept) > 4000 || strings.Contains(string(kept), "hunter") {
		t.Errorf("%d bytes are kept: %s, %v", len(kept), kept, err)
	}
}
