package guard

import (
	"slices"
	"strings"
)

// A slash or a dot does not make a value a path or code, since passwords have them too.
// The value must also start or end as a path or code does, by these lists.
const (
	pathRoots = "secret secrets prod production staging dev vault kv projects config configs src apps alias auth certs keys"

	fileExtensions = "txt md json yml yaml toml ini conf cfg env properties xml csv log pdf html pem crt cer pub p12 pfx jks kdbx gpg asc age enc" +
		" go py js ts tsx jsx rb rs java kt cs php sh sql tf tfvars"

	domainEndings = "com org net io internal local"

	receivers = "self this process os env config cfg conf settings options opts args params props req request ctx var local data module import"

	// lookupSchemes name the place to look a secret up in, as in vault:db/password and ${env:NAME}.
	lookupSchemes = "env file vault ssm keychain secretsmanager secret self opt var param"
)

// isLocation recognises URLs, ARNs, fingerprints, host names and paths.
func isLocation(s string) bool {
	isWindowsPath := strings.Index(s, `:\`) == 1
	if isWindowsPath || strings.Contains(s, "://") || strings.HasPrefix(s, "ENC[") {
		return true
	}
	scheme, _, hasScheme := strings.Cut(strings.ToLower(s), ":")
	if hasScheme && (inList(scheme, lookupSchemes) || inList(scheme, "arn sha256 sha512 md5")) {
		return true
	}
	return consistsOf(s, or(isNameChar, "/.~#:")) && (startsLikePath(s) || endsLikeFileOrHost(s))
}

func startsLikePath(s string) bool {
	isBase64 := has(s, isUpper) && looksRandom(s) && len(longestRun(s)) >= 8
	if isBase64 || isJumbled(s) {
		return false
	}
	root, rest, hasSlash := strings.Cut(s, "/")
	switch {
	case !hasSlash: // .netrc
		return s[0] == '.' && !has(s, isDigit)
	case root == "":
		return strings.Contains(rest, "/") || !has(rest, isDigit)
	case root[0] == '.' || root == "~":
		return true
	}
	endsInNumber := suffixLen(rest, isDigit) >= 2 && !strings.Contains(rest, "/")
	return inList(root, pathRoots) && !endsInNumber && !hasDigitsForLetters(rest) && !hasAllThreeClasses(rest)
}

func endsLikeFileOrHost(s string) bool {
	name, _, _ := strings.Cut(s, ":") // without a line number or a port
	dot := strings.LastIndexByte(name, '.')
	if dot < 0 {
		return false
	}
	ending := name[dot+1:]
	if inList(ending, domainEndings) {
		return !has(name, isUpper)
	}
	isDisguised := !strings.Contains(name, "/") && hasDigitsForLetters(name[:dot]) || isJumbled(name)
	return inList(ending, fileExtensions) && !isDisguised
}

// isCode recognises calls, indexing, and the members of the usual receivers: getpass(), form["pw"], cfg.DB.Password.
func isCode(s string) bool {
	isHexNumber := strings.HasPrefix(s, "0x") && len(s) <= 10 && consistsOf(s[2:], isHex)
	if isHexNumber {
		return true
	}
	s = strings.TrimLeft(s, "&!*") // unary operators
	chain := leading(s, or(isWordChar, ".:?>-"))
	rest := strings.TrimPrefix(s[len(chain):], "!") // a Rust macro
	dot := strings.LastIndexByte(chain, '.')
	isMethodCall := dot > 0 && strings.HasPrefix(rest, "(") && consistsOf(chain[dot+1:], or(isLetter, "_"))
	if isMethodCall {
		return true
	}
	names := memberNames(chain)
	if names == nil {
		return false
	}
	if startsWith(rest, oneOf("([<{")) {
		return len(names) > 1 || isArgumentList(names[0], rest)
	}
	if len(names) == 1 || rest != "" && !startsWith(rest, oneOf("|&+,)")) {
		return false
	}
	last := names[len(names)-1]
	if endsWith(last, isDigit) && !isTechnicalTerm(last) {
		return false // candidate.isVariableInCode decides, from the context
	}
	return inList(names[0], receivers) || inList(names[0], "ENV Rails System") || containsAny(chain, "::", "->", "?.")
}

// isArgumentList tells the brackets of a call or an index from those in a password.
func isArgumentList(name, brackets string) bool {
	closing := strings.IndexAny(brackets, ")]")
	if closing >= 0 && startsWith(brackets[closing+1:], isAlphanumeric) {
		return false
	}
	isFunctionName := len(name) > 2 && isLower(name[0])
	isSlice := consistsOf(brackets[1:], oneOf("0123456789:)]"))
	return isFunctionName || isSlice || !has(brackets, isDigit) || has(brackets, oneOf(`'"`))
}

// memberNames splits a.b->c::d into its names. It returns nil unless each is one that a programmer might choose.
func memberNames(chain string) []string {
	if !startsWith(chain, isWordChar) {
		return nil
	}
	names := splitAt(strings.ReplaceAll(chain, "->", "."), ".:?")
	if slices.ContainsFunc(names, func(name string) bool { return !isIdentifier(name) }) {
		return nil
	}
	return names
}

func isIdentifier(name string) bool {
	if !consistsOf(name, isWordChar) || isDigit(name[0]) {
		return false
	}
	isMixedCase := has(name[1:], isUpper) && has(name, isLower)
	isOdd := has(name, isDigit) && !isTechnicalTerm(name) || isMixedCase && len(name) > 2
	return !isOdd || !looksRandom(name) || isNameOfKeyType(name)
}

// isNameOfKeyType recognises names such as Ed25519PrivateKey, whose long number makes them look random.
func isNameOfKeyType(name string) bool {
	return containsAny(name, "25519", "Ed448") && strings.Contains(name, "Key")
}

// hasDigitsForLetters recognises spellings such as s3cr3t, in which small letters follow a digit inside a word.
func hasDigitsForLetters(s string) bool {
	for _, word := range splitAt(s, "./-_:#") {
		isQuantity := isDigit(word[0]) && len(word) <= 4 // 10ms
		if isQuantity || isTechnicalTerm(word) || isDigest(word) {
			continue
		}
		for i := 1; i < len(word); i++ {
			if isDigit(word[i-1]) && isLower(word[i]) {
				return true
			}
		}
	}
	return false
}
