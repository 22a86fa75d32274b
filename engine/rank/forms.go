package rank

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Mesh has a stemmer only for English. In other languages, the forms of a word and its compounds are found by their letters.

const (
	shortestStem = 3
	shortestPart = 5 // of a compound
	// ShortestCompound is the fewest letters of a word that is searched for the parts of compounds.
	ShortestCompound = shortestPart + 3
)

// sharesStem reports whether two words in another alphabet differ only in a short ending.
func sharesStem(first, second string) bool {
	if first[0] < utf8.RuneSelf {
		return false
	}
	a, b := []rune(first), []rune(second)
	return differInEnding(a, b) || differInEnding(withoutFleetingVowel(a), withoutFleetingVowel(b))
}

// withoutFleetingVowel drops the vowel that a Russian word has only where it has no ending: ошибок, but ошибка.
func withoutFleetingVowel(word []rune) []rune {
	last := len(word) - 1
	if last <= shortestStem || !strings.ContainsRune("ое", word[last-1]) || !strings.ContainsRune("клнц", word[last]) {
		return word
	}
	return append(slices.Clone(word[:last-1]), word[last])
}

func differInEnding(a, b []rune) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	same := 0
	for same < len(a) && a[same] == b[same] {
		same++
	}
	if same < shortestStem {
		return false
	}
	// The shorter the stem, the more words share it by chance, unless what follows is plainly an ending.
	isShort := len(a)-same <= min(2, same-2) && len(b)-same <= min(3, same-2)
	return isShort || isCyrillicEnding(a[same:]) && isCyrillicEnding(b[same:])
}

// isCyrillicEnding reports whether letters are like those that inflect a Russian or Ukrainian word: none, or a vowel and up to two more.
func isCyrillicEnding(letters []rune) bool {
	const vowels, consonants = "аеиоуыэюяьіє", "вгмх"
	if len(letters) == 0 {
		return true
	}
	return len(letters) <= 3 && strings.ContainsRune(vowels, letters[0]) && strings.Trim(string(letters), vowels+consonants) == ""
}

// bareStem is a word's first letters, if they may be a form of it. Such a word is too short to be in the vocabulary.
func bareStem(word string) (stem string, ok bool) {
	letters := []rune(word)
	if len(letters) <= shortestStem {
		return "", false
	}
	stem = string(letters[:shortestStem])
	return stem, sharesStem(stem, word)
}

// compoundsOf picks the words that hold a word, with or without its ending: Datenbanksicherung for Sicherungen.
func compoundsOf(word string, vocabulary []string) (compounds []string) {
	letters := []rune(word)
	if len(letters) < shortestPart {
		return nil
	}
	part := string(letters[:max(len(letters)-2, min(len(letters), shortestPart+1))])
	for _, other := range vocabulary {
		if len(other) > len(part)+2 && strings.Contains(other, part) {
			compounds = append(compounds, other)
		}
	}
	return compounds
}

// compoundsEndingIn is for a noun that is too short for compoundsOf: Warenkorb for Korb.
// English has many words that only happen to end in another, so it is for German sentences alone.
func compoundsEndingIn(noun string, vocabulary []string) (compounds []string) {
	for _, other := range vocabulary {
		if strings.HasSuffix(other, noun) {
			compounds = append(compounds, other)
		}
	}
	return compounds
}

// tailsOf lists what may be the last part of a compound, which says what kind of thing it is: Sicherung for Datenbanksicherung.
func tailsOf(word string) (tails []string) {
	letters := []rune(word)
	for start := ShortestCompound - shortestPart; start+shortestPart <= len(letters); start++ {
		tails = append(tails, string(letters[start:]))
	}
	return tails
}
