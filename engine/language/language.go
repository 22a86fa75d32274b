// Package language tells whether texts are in English, which is all that the default model reads.
package language

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Frequent words of English, and of other languages that have whole sentences without an accent.
// Some of the second kind occur in English too, so it takes two of them in one text.
const (
	englishWords = " the of to and is are for with that this it not when from by be we you on as add fix use "
	otherWords   = " der die das und ist nicht mit von ein eine einen einer einem wird werden auf aus als oder dem den im beim nach" +
		" nur wir zu zum zur bei sind kein keine" + // German
		" le la les de des du un une et est pour dans avec pas sur qui nous sont au aux" + // French
		" el los las del que una para por con se al es en lo uma com dos em ao da na" + // Spanish and Portuguese
		" il di che della sono gli nel alla" + // Italian
		" het een van voor niet zijn wordt naar op och att inte til ikke av og" + // Dutch and Scandinavian
		" nie jest oraz dla bir ve ile yang dan untuk dengan tidak " // Polish, Turkish and Indonesian
)

// IsOftenNotEnglish reports whether a third or more of some texts are in other languages.
// Those that give no sign either way, such as lines of code, do not count.
func IsOftenNotEnglish(texts []string) bool {
	const leastTexts = 3 // so that a name or a quotation decides nothing
	var english, other int
	for _, text := range texts {
		englishSigns, otherSigns := signs(text)
		switch {
		case otherSigns >= 2 && otherSigns > englishSigns:
			other++
		case englishSigns > 0:
			english++
		}
	}
	return other >= leastTexts && 2*other >= english
}

// signs counts the words that point each way.
func signs(text string) (english, other int) {
	for field := range strings.FieldsSeq(text) {
		written := strings.TrimFunc(field, func(r rune) bool { return !unicode.IsLetter(r) })
		word := strings.ToLower(written)
		switch {
		case strings.ContainsFunc(word, isUnspaced):
			other += len(slices.DeleteFunc([]rune(word), func(r rune) bool { return !isUnspaced(r) })) / 2
		case strings.ContainsFunc(word, isBeyondASCII):
			if !isNameOrSymbol(written) {
				other++
			}
		case strings.Contains(otherWords, " "+word+" "):
			other++
		case strings.Contains(englishWords, " "+word+" "):
			english++
		}
	}
	return english, other
}

// isNameOrSymbol reports the words with other letters that English text has too, such as Müller, α or Δt.
func isNameOrSymbol(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	isName := unicode.IsUpper(first) && unicode.Is(unicode.Latin, first)
	isSymbol := utf8.RuneCountInString(word) <= 2 && (unicode.Is(unicode.Greek, first) || first == 'µ')
	return isName || isSymbol
}

// isUnspaced reports the scripts that put no spaces between words. About two of their characters make a word.
func isUnspaced(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Khmer)
}

func isBeyondASCII(r rune) bool { return r > unicode.MaxASCII && unicode.IsLetter(r) }
