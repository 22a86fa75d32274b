package failure

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"mesh/engine/rank"
)

// word is a plain word, a whole name of code or a path, or two characters of a script without spaces.
type word struct {
	term  string
	worth float64 // how far sharing it shows that two texts are about the same error
	parts []word  // of a name or a path
}

const (
	fillerWorth = 0
	commonWorth = 0.25
	plainWorth  = 1
	nameWorth   = 1.75
	codeWorth   = 3.5
)

func (w word) isTelling() bool { return w.worth > commonWorth }

// wordsOf splits a text. It leaves out places in files, since an error that lies in a file is no reason to tell all about that file.
func wordsOf(text string) (words []word) {
	for field := range strings.FieldsSeq(text) {
		if isLocation(field) {
			continue
		}
		first := len(words)
		tokens := rank.Tokens(field)
		for end := len(tokens); end > 0; { // a name follows its parts
			token := tokens[end-1]
			start := end - 1 - token.Parts
			if token.Kind != rank.Gram || utf8.RuneCountInString(token.Text) > 1 {
				words = append(words, newWord(token, tokens[start:end-1], field))
			}
			end = start
		}
		slices.Reverse(words[first:])
	}
	return words
}

func newWord(token rank.Token, parts []rank.Token, field string) word {
	w := word{term: token.Term(), worth: worthOf(token)}
	for _, part := range parts {
		if part.Kind == rank.Part {
			w.parts = append(w.parts, word{term: part.Term(), worth: worthOf(part)})
		}
	}
	isException := strings.HasSuffix(token.Text, "error") || strings.HasSuffix(token.Text, "exception")
	switch {
	case w.worth >= plainWorth && isErrorCode(token.Text, field):
		w.worth = codeWorth
	case isException || strings.ContainsAny(field, `/\`): // these say what kind of error it is or where, but not which
		w.worth = min(w.worth, plainWorth)
	}
	return w
}

func worthOf(token rank.Token) float64 {
	hasLetter := strings.ContainsFunc(token.Text, unicode.IsLetter)
	switch {
	case token.Kind == rank.Gram:
		return commonWorth
	case rank.IsStopWord(token.Text) || !hasLetter && len(token.Text) < 3:
		return fillerWorth
	case commonWords()[token.Text] || commonWords()[strings.TrimSuffix(token.Text, "s")] || len(token.Text) < 2:
		return commonWorth
	case token.Kind == rank.Identifier && hasLetter, token.Kind != rank.Identifier && !hasLetter && len(token.Text) > 3: // or a port
		return nameWorth
	}
	return plainWorth
}

// isErrorCode reports whether a word of a field is written like E0658, EADDRINUSE or ERR_REQUIRE_ESM.
func isErrorCode(text, field string) bool {
	const shortest = 5
	upper := strings.ToUpper(text)
	if len(text) < shortest || upper == text || !strings.Contains(strings.ReplaceAll(field, "_", ""), upper) {
		return false
	}
	number := strings.TrimLeftFunc(text, unicode.IsLetter)
	isNumbered := len(number) >= 3 && strings.Trim(number, "0123456789") == ""
	return isNumbered || strings.HasPrefix(text, "err") || text[0] == 'e' && !strings.Contains(field, "_")
}

// commonWords turn up in all manner of failures.
var commonWords = sync.OnceValue(func() map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(`error err fail failed failing failure fatal warn warning exception exit exited code status problem issue
		cannot unable found find missing invalid unknown unexpected expected undefined exist already instead without defined got
		permission denied connection refused access
		run running ran use used using try fix need needed required make set get add added new first last one two now still out up over under
		file directory dir folder path line name named value type function method class object module package import argument option
		test testing passed pass skipped result build check checking compile command script task process call return returned
		output input log info information note help see detail message version default main src lib bin app index project repo
		install installed work working start started change time true false null none nil string number list data user local
		npm npx node yarn pnpm python py pip go cargo git bash sh zsh eval js ts tsx json md rs github origin com org http https assert traceback nodemodules packagejson enoent`) {
		set[word] = true
	}
	return set
})
