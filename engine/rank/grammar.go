package rank

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// grammarOf returns a test for the tokens that only hold a query's sentence together. A small store cannot tell that they are common.
func grammarOf(query []Token) func(Token) bool {
	foreign := languageOf(query)
	isGrammar := func(t Token) bool {
		if t.Kind == Gram {
			return strings.ContainsFunc(t.Text, isGrammarCharacter)
		}
		return IsStopWord(t.Text) || t.Term() == "use" || t.Kind == Word && foreign.has(t.Text)
	}

	// Alone, "any" or "IT" is a name, and so is a word that is all in hiragana.
	isOneWord := len(query) == 1 || !slices.ContainsFunc(query, func(t Token) bool { return t.Kind != Gram || !isGrammar(t) })
	if isOneWord {
		return func(Token) bool { return false }
	}
	return isGrammar
}

// isGrammarCharacter reports hiragana, in which Japanese writes its particles and endings,
// and Chinese particles, pronouns, question words and auxiliaries.
func isGrammarCharacter(r rune) bool {
	const chinese = "的了着吗嗎呢吧啊是在有和与與或也都就还還很不没沒把被给給从從我你您他她它们們这這那哪谁誰什么麼怎为為何多少几幾个個些应應该該可以能会會要请請"
	return unicode.Is(unicode.Hiragana, r) || strings.ContainsRune(chinese, r)
}

// withoutLinkingWords blanks the Chinese and Japanese conjunctions, pronouns and auxiliaries of two characters, unless the
// query has nothing else. Their characters are part of other words too, so isGrammarCharacter cannot stand for them.
func withoutLinkingWords(query string) string {
	const (
		chinese = "如果 假如 如何 因为 因為 所以 但是 虽然 雖然 然后 然後 而且 并且 以及 或者 关于 關於 对于 對於 通过 通過 " +
			"自己 大家 其他 需要 必须 必須 使用 进行 進行 已经 已經 现在 現在 时候 時候 之前 之后 之後 以前 以后 以後 一个 一個 一下 一些"
		japanese = " 場合 必要 自分 方法 出来"
	)
	if !strings.ContainsFunc(query, isUnspaced) {
		return query
	}
	rest := query
	for word := range strings.FieldsSeq(chinese + japanese) {
		rest = strings.ReplaceAll(rest, word, " ")
	}
	hasSubject := strings.ContainsFunc(rest, func(r rune) bool { return unicode.IsLetter(r) && !isGrammarCharacter(r) })
	if !hasSubject {
		return query
	}
	return rest
}

// language is one other than English. The zero language stands for English, and for any that is not known.
type language struct {
	grammar          []string // its articles, pronouns, prepositions, auxiliaries and question words
	capitalisesNouns bool
}

func (l language) has(word string) bool { return slices.Contains(l.grammar, word) }

func (l language) isForeign() bool { return l.grammar != nil }

// languageOf tells a query's language by its grammar. Some of those words are English too,
// so it takes two of them, and more than there are of English. One in another alphabet counts twice.
func languageOf(query []Token) (found language) {
	count := func(has func(string) bool) (n int) {
		for _, t := range query {
			if t.Kind == Word && has(t.Text) {
				_, size := utf8.DecodeRuneInString(t.Text)
				n += size
			}
		}
		return n
	}
	most := max(1, count(IsStopWord))
	for _, l := range languages() {
		if n := count(l.has); n > most {
			most = n
			found = l
		}
	}
	return found
}

// languages has German, Spanish, French and Russian, as Tokens spells them: without accents.
var languages = sync.OnceValue(func() []language {
	return []language{
		{capitalisesNouns: true, grammar: strings.Fields(`aber als am an auch auf aus bei das dass dem den der des die du ein eine einem einen einer es fur gibt haben hat
			ich im in ist kann man mit muss nach nicht oder sich sie sind soll uber um und uns unser unsere vom von vor wann war warum
			was welche welcher welches wenn wer werden wie wir wird wo zu zum zur`)},
		{grammar: strings.Fields(`a al como con cual cuando cuanto cuantos cuantas de del donde el en es esta estan hay la las le lo los mi no
			nuestro o para podemos por puede puedo que quien se si son su un una y`)},
		{grammar: strings.Fields(`a au aux avec ce cette combien comment d dans de des du en est et il je l la le les ne notre nous on ou par pas
			peut pour pourquoi qu quand que quel quelle qui se sont sur un une`)},
		{grammar: strings.Fields(`а бы в во вы где для до если есть же за и из или к как какая какие какое какои когда кто куда ли можно мы на
			нас наш не нужно о об он она они от по почему при с сколько у чем что это я`)},
	}
})
