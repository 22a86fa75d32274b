package guard

import (
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/BurntSushi/toml"
)

// gitleaksConfig is a copy of gitleaks' rule set. Its Go package would link viper and its dependencies into Mesh.
//
//go:embed gitleaks/gitleaks.toml
var gitleaksConfig string

// A vendorRule is one of gitleaks' rules. It is decoded and compiled only once one of its keywords has occurred.
type vendorRule struct {
	id       string
	keywords []string
	format   func() vendorFormat
}

// A vendorFormat is a compiled rule.
type vendorFormat struct {
	pattern     *regexp.Regexp
	secretGroup int
	minEntropy  float64
	exceptions  func() *regexp.Regexp
}

// gitleaksSection is what Mesh reads from a part of the rule set.
type gitleaksSection struct {
	Allowlist allowlist
	Rules     []struct {
		Regex       string
		SecretGroup int
		Entropy     float64
		Allowlists  []allowlist
	}
}

type allowlist struct{ Regexes, Stopwords []string }

const ruleHeader = "\n[[rules]]\n"

// vendorRules indexes the rule set by its generated layout, which is much quicker than decoding it.
// A test checks the index against the decoder.
var vendorRules = sync.OnceValue(func() []vendorRule {
	sections := strings.Split(gitleaksConfig, ruleHeader)
	globalAllowlist := sync.OnceValue(func() allowlist { return decodeSection(sections[0]).Allowlist })
	rules := make([]vendorRule, 0, len(sections))
	for _, section := range sections[1:] {
		id := between(section, `id = "`, `"`)
		isForNamedFiles := strings.Contains(section, "\npath = ")
		if isForNamedFiles || isUnusedRule(id) {
			continue
		}
		rules = append(rules, vendorRule{
			id:       id,
			keywords: splitAt(between(section, "\nkeywords = [", "]"), " \t\n\","),
			format:   sync.OnceValue(func() vendorFormat { return compileRule(section, globalAllowlist) }),
		})
	}
	return rules
})

// isUnusedRule names the rules for public identifiers, and those whose job the other detectors do with more care for prose.
func isUnusedRule(id string) bool {
	isReplaced := id == "generic-api-key" || id == "private-key" || strings.HasPrefix(id, "curl-")
	isPublic := strings.Contains(id, "-pub") || strings.HasSuffix(id, "-id") && id != "alibaba-access-key-id"
	return isReplaced || isPublic
}

func compileRule(section string, globalAllowlist func() allowlist) vendorFormat {
	// Two pieces that gitleaks' generator puts in most of its patterns.
	const (
		nameStart = `[\w.-]{0,50}?`            // comes before the vendor's name, and only slows the search
		tokenEnd  = `(?:[\x60'"\s;]|\\[nr]|$)` // suits code, but misses a token before a full stop or a bracket
	)
	rule := decodeSection(ruleHeader + section).Rules[0]
	pattern := strings.ReplaceAll(rule.Regex, nameStart, "")
	pattern = strings.ReplaceAll(pattern, tokenEnd, `(?:\W|$)`)
	return vendorFormat{
		pattern:     regexp.MustCompile(pattern),
		secretGroup: max(1, rule.SecretGroup),
		minEntropy:  rule.Entropy,
		exceptions: sync.OnceValue(func() *regexp.Regexp {
			return compileAllowlists(slices.Concat(rule.Allowlists, []allowlist{globalAllowlist()}))
		}),
	}
}

func compileAllowlists(lists []allowlist) *regexp.Regexp {
	var patterns []string
	for _, list := range lists {
		for _, pattern := range list.Regexes {
			patterns = append(patterns, "(?:"+pattern+")")
		}
		for _, word := range list.Stopwords {
			patterns = append(patterns, "(?i:"+regexp.QuoteMeta(word)+")")
		}
	}
	return regexp.MustCompile(strings.Join(patterns, "|"))
}

// decodeSection panics on failure: the rule set is a constant, and the tests load all of it.
func decodeSection(text string) gitleaksSection {
	var section gitleaksSection
	_, err := toml.Decode(text, &section)
	if err != nil {
		panic(fmt.Errorf("decoding gitleaks' rules: %w", err))
	}
	return section
}

func between(s, opening, closing string) string {
	_, s, _ = strings.Cut(s, opening)
	s, _, _ = strings.Cut(s, closing)
	return s
}

// findVendorTokens finds the formats that gitleaks knows. lower is s in lower case.
func findVendorTokens(s string, lower *haystack) []span {
	if !hasLongToken(s) {
		return nil
	}
	var found []span
	for _, rule := range vendorRules() {
		if lower.hasAny(rule.keywords) {
			found = append(found, rule.find(s)...)
		}
	}
	return found
}

func (r vendorRule) find(s string) []span {
	format := r.format()
	var found []span
	for _, match := range format.pattern.FindAllStringSubmatchIndex(s, -1) {
		start, end := firstGroup(match, format.secretGroup)
		if r.id == "jwt-base64" || r.id == "microsoft-teams-webhook" { // their groups are only parts of the secret
			start, end = match[0], match[1]
		}
		if format.accepts(s[match[0]:start], s[start:end]) {
			end += prefixLen(s[end:], isAlphanumeric) // the token may be longer than the rule knows
			found = append(found, span{start: start, end: end, kind: r.id})
		}
	}
	return found
}

// accepts adds two cautions to gitleaks' own: words are not tokens, and a hash or
// a UUID is not a secret merely because a vendor's name stands near it.
func (f vendorFormat) accepts(before, token string) bool {
	if entropy(token) <= f.minEntropy || !looksRandom(token) || isMasked(token) {
		return false
	}
	if isDigest(token) && !containsAny(strings.ToLower(before), "key", "token", "secret", "auth") {
		return false
	}
	return !f.exceptions().MatchString(token)
}
