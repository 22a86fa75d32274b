package rank

import (
	"slices"
	"strings"
	"testing"

	"mesh/engine/embed"
)

// textIndex is an Index over a few texts. The first is document 1.
type textIndex []string

func (x textIndex) Postings(terms []string) ([][]Posting, error) {
	lists := make([][]Posting, len(terms))
	for i, term := range terms {
		for doc, text := range x {
			tokens := Tokens(text)
			if slices.ContainsFunc(tokens, func(t Token) bool { return t.Term() == term }) {
				lists[i] = append(lists[i], Posting{Doc: int32(doc + 1), Count: 1, Length: uint8(len(tokens))})
			}
		}
	}
	return lists, nil
}

func (x textIndex) Words(initial rune) ([]string, error) {
	var words []string
	for _, token := range Tokens(strings.Join(x, "\n")) {
		if token.Spellable() && strings.HasPrefix(token.Text, string(initial)) {
			words = append(words, token.Text)
		}
	}
	return words, nil
}

func (x textIndex) LongWords() ([]string, error) {
	var words []string
	for _, token := range Tokens(strings.Join(x, "\n")) {
		if token.Spellable() && len(token.Text) >= ShortestCompound {
			words = append(words, token.Text)
		}
	}
	return words, nil
}

func (x textIndex) corpus() Corpus {
	admitted := slices.Repeat([]bool{true}, len(x)+1)
	admitted[0] = false
	return Corpus{Admitted: admitted, Size: len(x)}
}

func mustMatch(t *testing.T, x textIndex, corpus Corpus, query string) *Keywords {
	t.Helper()
	keywords, err := Match(x, corpus, query, embed.DefaultCalibration())
	if err != nil {
		t.Fatal(err)
	}
	return keywords
}

func docsOf(candidates []Candidate) (docs []int32) {
	for _, c := range candidates {
		docs = append(docs, c.Doc)
	}
	return docs
}

func TestOrder(t *testing.T) {
	for _, c := range []struct {
		rule    string
		query   string
		texts   textIndex
		cosines []float32 // by document number
		want    []int32
	}{
		{rule: "of equals, the newer", query: "cache", texts: textIndex{"cache size", "cache keys"}, want: []int32{2, 1}},
		{rule: "a rare word counts more", query: "red kettle", texts: textIndex{"old kettle", "red door", "red van"}, want: []int32{1, 3, 2}},
		{rule: "an ending does not matter", query: "deploying", texts: textIndex{"it deploys", "it builds"}, want: []int32{1}},
		{rule: "the word beats its synonym", query: "db", texts: textIndex{"the db", "the database"}, want: []int32{1, 2}},
		{rule: "a role finds its tools", query: "database", texts: textIndex{"we run MySQL", "we run Jest"}, want: []int32{1}},
		{rule: "a typo is corrected", query: "ketle", texts: textIndex{"old kettle", "red door"}, want: []int32{1}},
		{rule: "a word in use is no typo", query: "settle", texts: textIndex{"we settle", "we seattle"}, want: []int32{1}},
		{
			rule: "meaning needs no shared word", query: "vehicle", texts: textIndex{"red van", "old kettle"},
			cosines: []float32{0, 0.6, 0.1}, want: []int32{1, 2},
		},
		{
			rule: "an exact code beats a closer meaning", query: "ERR_4821", texts: textIndex{"ERR_4821 is a full disk", "ERR_4812"},
			cosines: []float32{0, 0.3, 0.9}, want: []int32{1, 2},
		},
	} {
		got := docsOf(mustMatch(t, c.texts, c.texts.corpus(), c.query).Best(c.cosines, 10))
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.rule, got, c.want)
		}
	}
}

func TestVerdicts(t *testing.T) {
	for _, c := range []struct {
		rule, query, text string
		cosine            float32
		want              Verdict
	}{
		{rule: "close in meaning", query: "how do we ship?", text: "Tag main on Fridays", cosine: 0.5, want: Likely},
		{rule: "merely the nearest", query: "how do we ship?", text: "Tabs, not spaces", cosine: 0.1, want: Unrelated},
		{rule: "words alone", query: "session timeout", text: "The session timeout is an hour", want: Likely},
		{rule: "a rival tool", query: "which port does MySQL use?", text: "Postgres listens on port 5433", cosine: 0.7, want: Possible},
		{rule: "an unknown name", query: "how do we ship to Norway?", text: "Tag main on Fridays", cosine: 0.5, want: Possible},
		{rule: "another code", query: "E4821", text: "E4812 is a full disk", cosine: 0.9, want: Possible},
		{rule: "a script that the model cannot read", query: "как дела, Bob", text: "порт базы", cosine: 0.9, want: Unrelated},
	} {
		texts := textIndex{c.text}
		keywords := mustMatch(t, texts, texts.corpus(), c.query)
		got := keywords.Judge(keywords.Best([]float32{0, c.cosine}, 1), texts)
		if !slices.Equal(got, []Verdict{c.want}) {
			t.Errorf("%s: got %v, want %v", c.rule, got, c.want)
		}
	}
}

func TestAFewSharedWordsAnswerOnlyInASmallCorpus(t *testing.T) {
	for others, want := range map[int]Verdict{2: Likely, 100: Possible} {
		texts := append(textIndex{"Product pages are cached"}, slices.Repeat([]string{"something else"}, others)...)
		cosines := make([]float32, len(texts)+1)
		cosines[1] = 0.25
		keywords := mustMatch(t, texts, texts.corpus(), "how are product reviews moderated?")
		if got := keywords.Judge(keywords.Best(cosines, 1), texts); got[0] != want {
			t.Errorf("among %d others: got %v, want %v", others, got, want)
		}
	}
}

func TestWordsInOtherLanguages(t *testing.T) {
	texts := textIndex{
		"Die Netzwerkeinstellung liegt im Wiki.", "Die Vorlage für den Vertrag ist veraltet.", "Der Kundenbrief ist im Archiv.",
		"Мы платим за часы работы.", "Код лежит в ветке.", "Логин совпадает с почтой.",
		"为什么构建失败：我们应该先清理缓存。", "設定ファイルを変更してから再起動してください。",
		"Der Zeitplan nennt den Support.", "Об ошибках узнаём из чата.", "如果需要，自己重启。", "障害の場合は連絡する。",
	}
	for query, want := range map[string][]int32{
		"Wo ist die Einstellung?": {1}, "Netzwerk": {1}, "Einstellungen": {1}, "Angebotsvorlage": {2}, "Wo ist die Kantine?": nil,
		"час": {4}, "часами": {4}, "кодами": {5}, "ветки": {5}, "кожа": nil, "логами": nil,
		"缓存怎么清理": {7}, "为什么我们应该早睡": nil, "再起動はいつしますか": {8}, "窓を開けてください": nil,
		"Wo ist der Plan?": {9}, "Was ist der Port?": nil, "plan": nil, "ошибок": {10},
		"如果下雨需要自己带伞吗": nil, "如果": {11}, "雪の場合は": nil,
	} {
		keywords := mustMatch(t, texts, texts.corpus(), query)
		if got := docsOf(keywords.Best(nil, 10)); !slices.Equal(got, want) {
			t.Errorf("%q gave %v, want %v", query, got, want)
		}
	}
}

func TestAGermanNounIsNoNameToAModelThatReadsGerman(t *testing.T) {
	texts := textIndex{"Tag main on Fridays"}
	for latinOnly, want := range map[bool]Verdict{false: Likely, true: Possible} {
		model := embed.DefaultCalibration()
		model.LatinOnly = latinOnly
		keywords, err := Match(texts, texts.corpus(), "Wann ist die Auslieferung?", model)
		if err != nil {
			t.Fatal(err)
		}
		if got := keywords.Judge(keywords.Best([]float32{0, 0.5}, 1), texts); got[0] != want {
			t.Errorf("with LatinOnly %v: got %v, want %v", latinOnly, got, want)
		}
	}
}

func TestTheSurerTheModelTheLessWordsCount(t *testing.T) {
	texts := textIndex{"a red van", "a crimson lorry"}
	for closest, want := range map[float32]int32{0.4: 1, 0.9: 2} {
		best := mustMatch(t, texts, texts.corpus(), "red van").Best([]float32{0, closest - 0.1, closest}, 1)
		if best[0].Doc != want {
			t.Errorf("with a cosine of %v, document %d came first", closest, best[0].Doc)
		}
	}
}

func TestContextCountsOnlyWhereSubjectsRunOn(t *testing.T) {
	filler := slices.Repeat([]string{"something else"}, 30)
	run := slices.Repeat([]string{"the invoice"}, 5)
	inARun := textIndex(slices.Concat(filler, run, []string{"it is due in a month"}, filler))
	scattered := textIndex(slices.Repeat(slices.Concat(run[:1], filler[:12]), 5))

	for _, c := range []struct {
		texts textIndex
		want  int
	}{{inARun, 9}, {scattered, 5}} {
		keywords := mustMatch(t, c.texts, c.texts.corpus(), "invoice")
		keywords.AddContext()
		best := keywords.BestByKeyword(20)
		if len(best) != c.want || c.texts[best[4].Doc-1] != "the invoice" {
			t.Errorf("got %v, want %d with the invoices first", docsOf(best), c.want)
		}
	}
}

func TestADocumentOutsideTheCorpusChangesNoScore(t *testing.T) {
	public := textIndex{"the launch date", "the launch party"}
	withHidden := append(slices.Clone(public), "the secret launch date")
	hiding := Corpus{Admitted: []bool{false, true, true, false}, Size: 2}

	want := mustMatch(t, public, public.corpus(), "secret launch date").Best(nil, 10)
	got := mustMatch(t, withHidden, hiding, "secret launch date").Best(nil, 10)
	same := func(a, b Candidate) bool { return a.Doc == b.Doc && a.Score == b.Score && a.Coverage == b.Coverage }
	if len(got) != 2 || !slices.EqualFunc(got, want, same) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
