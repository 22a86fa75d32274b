package memory

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestRecallByKeyword(t *testing.T) {
	eitherWay(t, func(t *testing.T, f fixture) {
		want(t, f.ask("anything at all"))
		cases := []struct{ text, queries string }{
			{"getUserById returns nil for deleted accounts", "get_user_by_id|user id"},
			{"Settings are parsed in src/config/loader.go", `loader.go|src\config`},
			{"ERR_4821 means the cart is locked", "ERR_4821|err-4821|^ERR_4821*"},
			{"ERR_4812 means the coupon expired", "4812"},
			{"数据库连接失败时重试三次", "连接|数据库"},
			{"デプロイは火曜日に行います", "デプロイ"},
			{"Резервные копии создаются каждую ночь", "резервная копия"},
			{"The codec is written in C++", "C++"},
			{"The plugin is written in C#", "C#"},
			{"Kubernetes manifests are generated", "kuberntes|k8s|(manifests*"},
			{"Café menus are cached", `cafe|"menus`},
			{strings.Repeat("This sentence only fills the page. ", 60) + "The zeppelin hangar opens at dawn.", "zeppelin"},
			{"🚀🚀", ""},
		}
		for _, c := range cases {
			f.add(c.text)
		}
		for _, c := range cases[:len(cases)-1] {
			for query := range strings.SplitSeq(c.queries, "|") {
				if got := f.ask(query); len(got) == 0 || got[0] != c.text {
					t.Errorf("%q gave %.40q", query, got)
				}
			}
		}
		want(t, f.ask("ERR_4821"), cases[2].text)
		want(t, f.ask("连接"), cases[4].text)
		for _, query := range []string{"ERR_9999", "天气怎么样", "какая сегодня погода", `"`, "*", "what is it"} {
			if got := f.ask(query); len(got) > 0 {
				t.Errorf("%q gave %.40q", query, got)
			}
		}
		want(t, []string{f.recall(Query{Query: "kuberntes"}).DidYouMean, f.recall(Query{Query: "резервная копия"}).DidYouMean}, "kubernetes", "")
	})
}

func TestAFirstFewFactsAnswerInOtherWords(t *testing.T) {
	f := open(t, t.TempDir(), model(t))
	for _, c := range []struct{ text, question string }{
		{"Production PostgreSQL runs on port 5432 behind pgBouncer", "which database do we run?"},
		{"We use pnpm, not npm", "how do I install dependencies?"},
		{"Deploys go out on Tuesdays after the standup", "what day do we ship"},
		{"The user prefers tabs over spaces", "how should I indent code?"},
		{"Images are stored in the S3 bucket shop-media", "where do uploaded photos go?"},
		{"Money is stored as integer cents", "how are prices represented?"},
	} {
		f.add(c.text)
		if got := f.ask(c.question); len(got) == 0 || got[0] != c.text {
			t.Errorf("%q gave %q", c.question, got)
		}
		for _, unknown := range []string{"what is the redis port?", "who is the CEO?", "what time zone do cron jobs use?", "dark mode toggle"} {
			if got := f.ask(unknown); len(got) > 0 {
				t.Errorf("%q gave %q", unknown, got)
			}
		}
	}
}

func TestFiltersApplyBeforeTheCut(t *testing.T) {
	eitherWay(t, func(t *testing.T, f fixture) {
		const needle = "Long ago, and for reasons of cost, a cache was ruled out"
		f.learn(person, Draft{Content: needle, Type: Decision, Tags: []string{"Old Times"}})
		for n := range 40 {
			f.learn(agent, Draft{Content: fmt.Sprintf("Cache shard%d", n), Confidence: new(0.9)})
		}
		if slices.Contains(f.ask("cache"), needle) {
			t.Fatal("it is found without a filter, so this proves nothing")
		}
		for _, q := range []Query{{Type: Decision}, {Tags: []string{"old times", "other"}}, {SourceAgent: "User"}, {MinConfidence: 0.95}} {
			q.Query = "cache"
			want(t, contents(f.recall(q).Results), needle)
		}
	})
}

func TestAGapIsAskedTwiceAndNeverAnswered(t *testing.T) {
	f := byKeyword(t)
	gaps := func() (all []string) {
		check(t, f.FlushUsage())
		p, err := f.Patterns(t.Context(), agent, nil)
		check(t, err)
		for _, gap := range p.MemoryGaps {
			all = append(all, gap.Query)
		}
		return all
	}
	for _, query := range []string{"who owns billing", "Who owns billing?", "asked once"} {
		f.NoteAnswer(agent, Query{Query: query}, Recalled{})
	}
	want(t, gaps(), "Who owns billing?")
	f.learn(person, Draft{Content: "Finance owns billing", LocalOnly: true})
	want(t, gaps())
}
