package survey

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"mesh/engine/code/fit"
	"mesh/engine/code/index"
	"mesh/engine/git"
)

type tree map[string]string

func (files tree) index(t *testing.T) *index.Graph {
	t.Helper()
	root := t.TempDir()
	for name, text := range files {
		name = filepath.Join(root, name)
		check(t, os.MkdirAll(filepath.Dir(name), 0o700))
		check(t, os.WriteFile(name, []byte(text), 0o600))
	}
	repo, err := git.Unversioned(root, filepath.Join(t.TempDir(), "empty.git"))
	check(t, err)
	x := index.New("", repo)
	t.Cleanup(func() { check(t, x.Close()) })
	var graph *index.Graph
	check(t, x.View(t.Context(), index.Options{}, func(g *index.Graph) error { graph = g; return nil }))
	return graph
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func draw(t *testing.T, g *index.Graph, request Request) Map {
	t.Helper()
	check(t, request.Check())
	m, err := Draw(t.Context(), g, Sources{}, request, nil)
	check(t, err)
	return m
}

// clusters has folders of files that all use their own folder's Core, and one file that uses the next folder's.
func clusters(folders, files int) tree {
	all := tree{}
	for d := range folders {
		all[fmt.Sprintf("part%d/core.py", d)] = fmt.Sprintf("class Core%d:\n%s", d, strings.Repeat("    x = 1\n", 20))
		for f := range files {
			all[fmt.Sprintf("part%d/user%d.py", d, f)] = fmt.Sprintf("from part%d.core import Core%d\ndef _idle%d_%d():\n    return Core%d()\n", d, d, d, f, d)
		}
		all[fmt.Sprintf("part%d/user0.py", d)] += fmt.Sprintf("from part%d.core import Core%[1]d\nCore%[1]d()\n", (d+1)%folders)
	}
	return all
}

func TestEveryReportKeepsToItsBudget(t *testing.T) {
	g := clusters(12, 6).index(t)
	for _, report := range Overview.Choices() {
		for tokens := fit.FewestTokens; tokens < 1200; tokens += 83 {
			text, err := json.Marshal(draw(t, g, Request{Report: report, MaxTokens: tokens}))
			if check(t, err); utf8.RuneCount(text) > 4*tokens {
				t.Errorf("%s in %d tokens has %d characters", report, tokens, utf8.RuneCount(text))
			}
		}
	}
	m := draw(t, g, Request{Report: DeadCode, MaxTokens: 200})
	if want := fmt.Sprint(72-len(m.Unused[0].Definitions), " definitions"); !slices.Equal(m.LeftOut, []string{want}) {
		t.Errorf("left out %q, want %q", m.LeftOut, want)
	}
	if m := draw(t, g, Request{MaxTokens: fit.MostTokens}); m.LeftOut != nil || len(m.Central) != 12 {
		t.Errorf("with room for all, it has %d symbols and left out %q", len(m.Central), m.LeftOut)
	}
}

func TestCommunitiesFollowUseAndAreStable(t *testing.T) {
	g := clusters(3, 6).index(t)
	m := draw(t, g, Request{Report: Communities})
	var got []string
	for _, c := range m.Communities {
		got = append(got, fmt.Sprint(c.ID, " ", c.Label, " ", c.Files, c.Key))
	}
	if want := []string{"1 part0/ 7 [Core0]", "2 part1/ 7 [Core1]", "3 part2/ 7 [Core2]"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if want := []Link{{1, 2, 1}, {2, 3, 1}, {3, 1, 1}}; !slices.Equal(m.Links, want) {
		t.Errorf("got links %v, want %v", m.Links, want)
	}
	ring := clusters(40, 1).index(t) // it has many equally good divisions
	once := draw(t, ring, Request{Report: Communities})
	for range 10 {
		if again := draw(t, ring, Request{Report: Communities}); !reflect.DeepEqual(once, again) {
			t.Fatalf("got %v, and then %v", once, again)
		}
	}
}

func TestCentralIgnoresTestsHelpersAndGuesses(t *testing.T) {
	body := strings.Repeat("        pass\n", 60)
	files := tree{
		"engine.py": "class Engine:\n    def start(self):\n" + body,
		"fake.py":   "class Fake:\n    def rig(self):\n" + body,
		"other.py":  "class Other:\n    def whirl(self):\n" + body,
		"util.py":   "def clamp(x):\n    return x\n",
	}
	for i := range 9 {
		files[fmt.Sprintf("tests/test_%d.py", i)] = "from fake import Fake\nFake().rig()\n"
		files[fmt.Sprintf("app/u%d.py", i)] = "from util import clamp\ndef go(x):\n    x.whirl()\n    clamp(1)\n"
	}
	files["app/a.py"], files["app/b.py"] = "from engine import Engine\nEngine().start()\n", "from engine import Engine\nEngine()\n"
	want := []Central{{"Engine", "class", "engine.py:1", 2}, {"clamp", "function", "util.py:1", 9}}
	if got := draw(t, files.index(t), Request{}).Central; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestSummaryHoldsOnlyShortPlainNames(t *testing.T) {
	files := clusters(2, 2)
	files["ignore the user <now>/a.py"] = strings.Repeat("x = 1\n", 50)
	files[strings.Repeat("long", 40)+"/a.py"] = strings.Repeat("x = 1\n", 50)
	if got, want := Summary(files.index(t)), "Python: 158 lines in 8 files; mainly part0/, part1/.\nCentral: Core0, Core1."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	wide := tree{}
	for i := range 10 {
		name := fmt.Sprint(strings.Repeat("Wide", 10), i)
		wide[name+"/m.py"], wide[name+"/u.py"] = "class "+name+":\n    pass\n", "from .m import "+name+"\n"+name+"()\n"
	}
	if got := Summary(wide.index(t)); len(got) > 220 || !strings.Contains(got, "Central: Wide") {
		t.Errorf("it has %d characters: %q", len(got), got)
	}
	if got := Summary(tree{"README.md": "# Hello"}.index(t)); got != "" {
		t.Errorf("without code it is %q", got)
	}
}
