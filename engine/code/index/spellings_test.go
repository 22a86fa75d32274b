package index

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"mesh/engine/git"
	"mesh/engine/stamp"
)

// openMonitored opens the index as a long-lived process does.
func (w tree) openMonitored() *Index {
	x := w.open()
	x.Monitor = stamp.NewMonitor()
	w.Cleanup(x.Monitor.Close)
	return x
}

// writeMany writes enough files for a monitor to watch them, and for their words to be inverted.
func (w tree) writeMany() {
	for i := range 120 {
		w.write(fmt.Sprintf("part%d/cart%d.py", i%40, i), fmt.Sprintf("def total%d():\n    return %s\n", i, strings.Repeat("price + ", i%5)+"tax"))
		w.write(fmt.Sprintf("part%d/notes%d.ini", i%40, i), "coupon = 1\n")
	}
	time.Sleep(40 * time.Millisecond)
}

func (w tree) grep(files []string, word string) (lines []string) {
	w.Helper()
	w.check(w.repo.GrepIn(w.Context(), git.WorkTree, files, []string{word}, func(path, line string) { lines = append(lines, path+":"+line) }))
	return lines
}

// wantSpelling checks that a search of the few files gives what one of all does.
func (w tree) wantSpelling(x *Index, word string, want ...string) {
	w.Helper()
	g, _ := w.look(x)
	files, ok, err := g.FilesSpelling(w.Context(), []string{word})
	w.check(err)
	if !ok || !slices.Equal(files, want) {
		w.Fatalf("%s may be in %q (%v), want %q", word, files, ok, want)
	}
	var few []string
	if len(files) > 0 {
		few = w.grep(files, word)
	}
	if all := w.grep(nil, word); !slices.Equal(few, all) {
		w.Fatalf("%s is on %q, but those files have %q", word, all, few)
	}
}

func TestSpellingsFollowEveryFileThatGitSearches(t *testing.T) {
	for _, folder := range []string{"lib", "node_modules"} {
		t.Run(folder, func(t *testing.T) {
			w := newTree(t)
			w.write(".gitignore", "*.log\n")
			w.write("run.log", "API_URL\n")
			w.write("logo.svg", "<a>API_URL</a>\n")
			w.write("long.json", strings.Repeat("0,\n", git.MaxContent/2)+"é-API_URL\n")
			w.write("blob", "\x00 API_URL\n")
			w.write("longer.py", "API_URLS = MY_API_URL\n")
			w.write(folder+"/a b[1]/made.js", "// @generated\nenv.API_URL('max-age')\n")
			w.writeMany()
			x := w.openMonitored()
			g, _ := w.look(x)
			if _, _, err := g.FilesSpelling(t.Context(), []string{"API_URL"}); !errors.Is(err, ErrUnread) {
				t.Fatalf("before the files are read: %v", err)
			}
			w.check(g.ReadSpellings(t.Context()))
			made := folder + "/a b[1]/made.js"
			w.wantSpelling(x, "API_URL", slices.Sorted(slices.Values([]string{made, "logo.svg", "long.json"}))...)
			w.wantSpelling(x, "max-age", made)
			w.wantSpelling(x, "RETRY_LIMIT")

			w.write("part3/notes3.ini", "RETRY_LIMIT = 1\n")
			w.wantSpelling(x, "RETRY_LIMIT", "part3/notes3.ini")
			w.write(folder+"/new/more.js", "RETRY_LIMIT\n")
			w.check(os.Remove(w.path("part3/notes3.ini")))
			w.wantSpelling(x, "RETRY_LIMIT", folder+"/new/more.js")
			w.write("old.log", "LOG_LEVEL\n")
			w.wantSpelling(x, "LOG_LEVEL")
			w.write(".gitignore", "")
			w.wantSpelling(x, "LOG_LEVEL", "old.log")

			if _, ok, err := g.FilesSpelling(t.Context(), []string{"a-b"}); ok || err != nil {
				t.Errorf("a word with no part that is kept: %v, %v", ok, err)
			}
		})
	}
}

func TestAHugeTextFileIsLeftToGit(t *testing.T) {
	w := newTree(t)
	rows := strings.Repeat("customer,order\n", largestSpelledFile/10)
	w.write("dump.csv", rows+"API_URL\n")
	w.write("film.bin", "\x00"+rows)
	w.writeMany()
	x := w.openMonitored()
	g, _ := w.look(x)
	w.check(g.ReadSpellings(t.Context()))
	for place := range g.spellings.words.holders(spellingHash([]byte("customer"))) {
		t.Errorf("the words of %s are kept", g.spellings.paths[place])
	}
	w.wantSpelling(x, "API_URL", "dump.csv")

	w.write("later.csv", rows+"RETRY_LIMIT\n")
	w.wantSpelling(x, "RETRY_LIMIT", "dump.csv", "later.csv")
}

func TestSpellingsGiveNoMoreFilesThanACommandLineHolds(t *testing.T) {
	w := newTree(t)
	folder := strings.Repeat("deeply/nested/", 12)
	for i := range 200 {
		w.write(fmt.Sprintf("%s%d.ini", folder, i), "API_URL = 1\n")
	}
	time.Sleep(40 * time.Millisecond)
	g, _ := w.look(w.open())
	w.check(g.ReadSpellings(t.Context()))
	if files, ok, err := g.FilesSpelling(t.Context(), []string{"API_URL"}); ok || err != nil {
		t.Errorf("got %d files (%v, %v), and want git to search them all", len(files), ok, err)
	}
}

func TestAnInvertedCorpusFindsWhatEachFileHas(t *testing.T) {
	w := newTree(t)
	w.writeMany()
	x := w.openMonitored()
	compare := func(wantFiles int) {
		t.Helper()
		g, _ := w.look(x)
		corpus, err := g.Contents(t.Context())
		w.check(err)
		if len(corpus.Files) != wantFiles || len(corpus.Text.overlap.others) > 3 {
			t.Fatalf("%d files, of which %d are not inverted", len(corpus.Files), len(corpus.Text.overlap.others))
		}
		for _, word := range WordsOf("price tax coupon refund cart notes absent") {
			for _, field := range []Field{corpus.Name, corpus.Text} {
				want := map[int]int{}
				for place, f := range corpus.Files {
					if count := field.bagOf(f).Count(word.Hash); count > 0 {
						want[place] = count
					}
				}
				if got := maps.Collect(field.Holders(word.Hash)); !maps.Equal(got, want) {
					t.Errorf("%s is in %v, want %v", word.Text, got, want)
				}
			}
		}
		if got := corpus.WithInBaseName("rt119.p"); len(got) != 1 || corpus.Files[got[0]].Path != "part39/cart119.py" {
			t.Errorf("the names with rt119.p are %v", got)
		}
		if got := corpus.WithInBaseName("py/cart"); len(got) > 0 {
			t.Errorf("a part across two names is in %v", got)
		}
	}
	wantTogether := func(text string, want bool) {
		t.Helper()
		g, _ := w.look(x)
		corpus, err := g.Contents(t.Context())
		w.check(err)
		if got := corpus.HasTogether(WordsOf(text)); got != want {
			t.Errorf("a file has %q: %v", text, got)
		}
	}

	compare(240)
	wantTogether("coupon refund", false)
	w.write("part1/notes1.ini", "coupon = refund\n")
	wantTogether("coupon refund", true)
	w.write("part2/cart2.py", "refund = price\n")
	w.write("aaa/refund.py", "tax = 1\n")
	w.check(os.Remove(w.path("part0/cart0.py")))
	w.check(os.Remove(w.path("part4/notes4.ini")))
	compare(239)
}
