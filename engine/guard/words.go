package guard

import (
	"slices"
	"strings"
)

// The lists that tell "the password is swordfish" from "the password is wrong". Spaces separate their words.
const (
	functionWords = "a an the is are was were be been not no never in on at to of for from by with without and or but if when as it its" +
		" this that these those your our their his her we you they too very so than then must should can cannot will may has have" +
		" only also same via per each every any all up out off over under what which who where there here"

	// descriptionWords are said of a password, and have no ending that shows it.
	descriptionWords = "wrong right correct incorrect invalid valid empty blank weak weaker strong stronger short shorter long longer" +
		" unique random secret private public plain plaintext cleartext clear text safe unsafe fine good bad okay ready stale" +
		" known unknown hidden given chosen taken stolen broken forgotten written rewritten overwritten shown kept held sent set unset reset read lost gone built" +
		" simple complex easy hard same other another default custom local remote global shared common fixed first second last next new old" +
		" elsewhere somewhere nowhere anywhere everywhere there here below above inside outside offline online always often never again today tomorrow" +
		" later twice once enough either neither whatever yours ours mine theirs unsure obsolete legacy garbage dummy fake bogus fresh" +
		" ascii unicode binary lowercase uppercase case write only auto self non per one time single user users use per-user pre re" +
		" string str bytes byte int integer number bool boolean char varchar object any value values input prompt field fields column param arg args" +
		" data form hash salt digest cipher flag name type var env config file stdin stdout header body cookie parameter variable property" +
		" bcrypt scrypt argon vault keychain keyring keystore bitwarden lastpass keepass doppler kerberos ldap peer trust ident" +
		" yes no ok off done todo fix add remove update change rotate refactor cleanup check test tests docs error errors bug issue problem mismatch" +
		" ask see n/a na min max minimum maximum characters chars letters digits words length policy rules manager login logout auth page screen flow" +
		" email match matches works fails redis"

	// settingWords are what an environment variable that names a password may hold instead of one.
	settingWords = "yes off auto prompt stdin env file string str value required optional empty unset enabled disabled hidden random generated"

	// formatWords follow the name of a format, as in "base64url encoded".
	formatWords = "encoded encoding encrypted hashed signed sealed compressed formatted format derived wrapped escaped" +
		" serialized serialised normalized normalised padded salted prefixed compatible compliant characters chars digits bytes bits"

	// A technical term is a stem, a number and an optional ending: sha256, argon2id, k8s.
	technicalStems = "sha md aes rsa des hs rs es ps ed argon pbkdf base utf oauth auth saml fido x ec s k i l v ipv http tls ssl rfc iso" +
		" pkcs p int uint float u chacha blake crc log web win python cve gpt route h b latin cp ucs bip secp curve poly salsa murmur xxh fips uuid uuidv rot"
	technicalEndings = "id i d s n b j k r v mb sum le be encode decode url hex"
)

// inList reports whether word is one of the words in list.
func inList(word, list string) bool {
	if word == "" {
		return false
	}
	for from := 0; ; {
		i := strings.Index(list[from:], word)
		if i < 0 {
			return false
		}
		start := from + i
		end := start + len(word)
		if (start == 0 || list[start-1] == ' ') && (end == len(list) || list[end] == ' ') {
			return true
		}
		from = start + 1
	}
}

// isDescription guesses whether a word, or either word of a hyphenated pair, describes a password instead of being one.
func isDescription(word string) bool {
	word = strings.ToLower(strings.TrimRight(word, "!"))
	pair := strings.Split(word, "-")
	if len(pair) == 2 {
		return isDescription(pair[0]) || isDescription(pair[1])
	}
	isListed := inList(word, descriptionWords) || inList(word, functionWords)
	isContraction := strings.ContainsAny(word, "'’")
	return isListed || isContraction || isTechnicalTerm(word) || hasDescriptiveEnding(word)
}

// hasDescriptiveEnding recognises participles, adjectives, adverbs and abstract nouns.
func hasDescriptiveEnding(word string) bool {
	hasEnding := hasAnySuffix(word, "ed", "ing", "ly", "able", "ible", "ive", "al", "ent", "ant", "ous", "ful", "less",
		"ory", "ary", "ic", "ion", "ity", "ness", "ure", "est", "ate", "wide")
	return hasEnding && !endsInNoun(word)
}

func isParticiple(word string) bool {
	return len(word) > 4 && consistsOf(word, isLower) && strings.HasSuffix(word, "ed")
}

// isTechnicalTerm recognises sha256, base64url, utf8mb4, 1Password and the like.
func isTechnicalTerm(word string) bool {
	word = strings.ToLower(word)
	if inList(word, "1password 2fa 3des e2e k8s k3s i18n l10n a11y x25519 b64encode b64decode b64url") {
		return true
	}
	stem := leading(word, isLetter)
	number := leading(word[len(stem):], or(isDigit, "."))
	if !has(number, isDigit) || strings.HasPrefix(number, "123") || !inList(stem, technicalStems) {
		return false
	}
	ending := word[len(stem)+len(number):]
	if len(stem) == 1 { // s3 and v1.24, but not s33d or k98765
		return ending == "" && len(longestRun(number)) <= 3
	}
	if len(stem) >= 3 { // secp256k1
		ending = strings.TrimRight(ending, "0123456789")
	}
	return ending == "" || inList(ending, technicalEndings)
}

// containsTechnicalTerm recognises names such as PBKDF2WithHmacSHA256 and base64Prefix.
func containsTechnicalTerm(name string) bool {
	words := splitName(name)
	for i := 1; i < len(words); i++ {
		if len(words[i-1]) >= 3 && isTechnicalTerm(words[i-1]+words[i]) {
			return true
		}
	}
	return false
}

func isFunctionWord(word string) bool { return inList(strings.ToLower(word), functionWords) }

func hasFunctionWord(words []string) bool { return slices.ContainsFunc(words, isFunctionWord) }

// mentionsSecret reports whether s speaks of a secret, as the name of a variable or a form's caption does.
func mentionsSecret(s string) bool {
	return containsAny(strings.ToLower(s), "pass", "pw", "secret", "token", "key", "cred", "hash")
}

// splitName splits a name into its words and numbers: "newHTTPClient_v2" into new, HTTP, Client, v, 2.
func splitName(name string) []string {
	var words []string
	for name != "" {
		n := firstWordLen(name)
		if n > 0 {
			words = append(words, name[:n])
		}
		name = name[max(n, 1):]
	}
	return words
}

func firstWordLen(name string) int {
	if isDigit(name[0]) {
		return prefixLen(name, isDigit)
	}
	capitals := prefixLen(name, isUpper)
	lower := prefixLen(name[capitals:], isLower)
	switch {
	case capitals <= 1:
		return capitals + lower
	case lower > 0:
		return capitals - 1 // the last capital starts the next word
	}
	return capitals
}

// lowerWords is splitName in lower case.
func lowerWords(name string) []string {
	words := splitName(name)
	for i, word := range words {
		words[i] = strings.ToLower(word)
	}
	return words
}
