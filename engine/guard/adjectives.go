package guard

import "strings"

// After "the password is", a word of plain letters may be the password or a description of it. Its ending usually
// tells which. These lists hold the common words whose endings mislead.
const (
	// adjectives have no ending that shows them to be one. Irregular participles and adverbs are among them.
	adjectives = "absurd abstract adhoc adequate alike alive alone alpha apart aside awkward bare basic beta better best bizarre bland blind" +
		" brief brittle broad buggy bulky busy cheap clean clumsy clunky coarse compact complete concise concrete corrupt costly crap" +
		" crude cumbersome dead decimal dense direct dirty discrete distinct dodgy due dumb duplicate easier exact exempt expensive explicit" +
		" extra faulty firm flaky flat flimsy foreign fragile free full funky fuzzy generic gibberish harder heavy hex high huge idle" +
		" implicit inert inline insane intact junk lame large larger late lax lazy leaky lean lengthy light live loose lousy low" +
		" main major mere messy minor moot multiline naive narrow nasty neat nice noisy nonsense odd opaque open overdue overkill" +
		" plural poor precise proper pure rare raw real regular risky robust rough rubbish sane scarce shaky shallow similar simpler sketchy" +
		" sloppy slow small smaller soft solid sound spare stable standard sticky strange strict stuck stupid subtle suspect terse thin" +
		" tight tiny tough tricky ugly uniform unlike vague verbose void volatile weird whole wide worse worst" +
		" begun bound bought brought burnt caught cut dealt drawn driven fed forbidden found frozen got gotten grown laid left lent let made" +
		" meant met overridden paid put run said seen shut sold sought spent split spoken spread spun swept taught thrown told torn" +
		" understood undone upheld withdrawn withheld worn wound" +
		" abroad afterwards ahead already anyhow anyway around away back backwards behind beyond down downstream forever further however" +
		" indeed instead maybe meanwhile nearby now offsite once onsite otherwise overnight perhaps rather seldom sometimes soon still" +
		" together underneath upfront upstream yesterday yet" +
		" readonly mixedcase camelcase titlecase whitespace diceware xkcd leetspeak ciphertext freeform boilerplate"

	// nouns end as adjectives or abstract nouns do, and are the kind of word that people choose for a password.
	nouns = "butterfly dragonfly firefly mayfly lily jelly belly holly molly kelly billy emily family bully dolly italy" +
		" elephant giant plant croissant currant infant merchant pheasant sergeant serpent trident crescent torrent vincent" +
		" animal crystal coral metal cardinal carnival cereal festival hospital admiral arsenal portal royal seal" +
		" magic music panic picnic garlic arctic atlantic pacific titanic sonic cosmic plastic mosaic" +
		" canary library diary rosemary january february factory victory glory ivory hickory" +
		" treasure nature adventure future vulture creature picture forest harvest tempest everest conquest" +
		" chocolate pirate karate skate pomegranate lion onion scorpion champion stallion million orion" +
		" gravity infinity trinity serenity eternity velocity darkness madness wilderness" +
		" olive lightning viking pudding dumpling darling duckling sterling starling morning evening"
)

// isAdjective recognises the listed adjectives, also with a prefix such as that of "nonstandard".
func isAdjective(word string) bool {
	word = strings.ToLower(word)
	word = word[strings.LastIndexByte(word, '-')+1:]
	if hasAnySuffix(word, "proof", "like", "wise") || word == "ish" {
		return true
	}
	for _, prefix := range []string{"", "un", "non", "in", "im", "ir", "over", "semi", "pseudo"} {
		stem, hasPrefix := strings.CutPrefix(word, prefix)
		if hasPrefix && (inList(stem, adjectives) || inList(stem, descriptionWords)) {
			return true
		}
	}
	return false
}

// endsInNoun recognises the listed nouns, also at the end of a compound such as "tigerlily".
func endsInNoun(word string) bool {
	const (
		shortestFirstWord = 3
		longestFirstWord  = 12
		shortestNoun      = 4
	)
	if inList(word, nouns) {
		return true
	}
	for i := shortestFirstWord; i <= min(longestFirstWord, len(word)-shortestNoun); i++ {
		if inList(word[i:], nouns) {
			return true
		}
	}
	return false
}
