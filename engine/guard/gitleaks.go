package guard

import (
	_ "embed"
	"regexp"
	"strings"
	"sync"

	"github.com/BurntSushi/toml"
)

// gitleaksConfig is a copy of gitleaks' rule set. Its Go package would link viper and its dependencies into Mesh.
//
//go:embed gitleaks/gitleaks.toml
var gitleaksConfig string

// Two pieces that gitleaks' generator puts in most of its patterns.
const (
	nearName = `[\w.-]{0,50}?`            // opens a rule that knows a value only by the vendor's name before it
	tokenEnd = `(?:[\x60'"\s;]|\\[nr]|$)` // suits code, but misses a token before a full stop or a bracket
)

// A vendorRule is decoded and compiled only once one of its keywords has occurred.
type vendorRule struct {
	id       string
	keywords []string
	load     func() vendorFormat
}

type vendorFormat struct {
	Regex       string
	SecretGroup int
	Entropy     float64
	Allowlists  []allowlist

	pattern *regexp.Regexp
	allowed func(value string) bool
}

type allowlist struct{ Regexes, Stopwords []string }

// vendorRules indexes the rule set by its generated layout, which takes a small part of the time
// that decoding it would. A test holds the index to what the decoder sees.
var vendorRules = sync.OnceValue(func() []vendorRule {
	sections := strings.Split(gitleaksConfig, "\n[[rules]]\n")
	global := sync.OnceValue(func() allowlist { return decode[struct{ Allowlist allowlist }](sections[0]).Allowlist })
	rules := make([]vendorRule, 0, len(sections))
	for _, section := range sections[1:] {
		id := between(section, `id = "`, `"`)
		if unsuited(id) || strings.Contains(section, "\npath = ") {
			continue
		}
		keywords := strings.FieldsFunc(between(section, "\nkeywords = [", "]"), func(r rune) bool { return r <= ' ' || r == '"' || r == ',' })
		rules = append(rules, vendorRule{id, keywords, sync.OnceValue(func() vendorFormat { return compile(section, global) })})
	}
	return rules
})

// unsuited names the rules for public identifiers, and those whose job is done here with more care for prose.
func unsuited(id string) bool {
	return id == "generic-api-key" || id == "private-key" || strings.HasPrefix(id, "curl-") ||
		strings.HasSuffix(id, "-id") && id != "alibaba-access-key-id" || strings.Contains(id, "-pub")
}

func compile(section string, global func() allowlist) vendorFormat {
	f := decode[struct{ Rules []vendorFormat }]("[[rules]]\n" + section).Rules[0]
	f.pattern = regexp.MustCompile(strings.NewReplacer(nearName, "", tokenEnd, `(?:\W|$)`).Replace(f.Regex))
	exceptions := sync.OnceValue(func() *regexp.Regexp {
		var patterns []string
		for _, list := range append(f.Allowlists, global()) {
			for _, pattern := range list.Regexes {
				patterns = append(patterns, "(?:"+pattern+")")
			}
			for _, word := range list.Stopwords {
				patterns = append(patterns, "(?i:"+regexp.QuoteMeta(word)+")")
			}
		}
		return regexp.MustCompile(strings.Join(patterns, "|"))
	})
	f.allowed = func(value string) bool { return exceptions().MatchString(value) }
	return f
}

// decode reads part of the rule set. That is a constant, all of which the tests load, so failure is a bug.
func decode[T any](section string) (v T) {
	if _, err := toml.Decode(section, &v); err != nil {
		panic(err)
	}
	return v
}

func between(s, opening, closing string) string {
	_, s, _ = strings.Cut(s, opening)
	s, _, _ = strings.Cut(s, closing)
	return s
}

// vendorSecrets finds the formats that gitleaks knows. lower is s in lower case.
func vendorSecrets(s, lower string) []secret {
	if !hasLongToken(s) {
		return nil
	}
	var found []secret
	for _, rule := range vendorRules() {
		if !containsAny(lower, rule.keywords...) {
			continue
		}
		f := rule.load()
		for _, m := range f.pattern.FindAllStringSubmatchIndex(s, -1) {
			start, end := f.secretIn(rule.id, m)
			if f.accepts(s[m[0]:start], s[start:end]) {
				found = append(found, secret{start, end + prefixLen(s[end:], alphanumeric), rule.id})
			}
		}
	}
	return found
}

// secretIn picks the rule's secret group, else the first group that matched, else the whole match.
func (f vendorFormat) secretIn(id string, m []int) (start, end int) {
	if id == "jwt-base64" || id == "microsoft-teams-webhook" { // their groups only spell out parts of the secret
		return m[0], m[1]
	}
	return firstGroup(m, max(1, f.SecretGroup))
}

// accepts adds two cautions to gitleaks' own: words are not tokens, and a hash or
// a UUID is not a secret merely because a vendor's name stands near it.
func (f vendorFormat) accepts(before, value string) bool {
	switch {
	case entropy(value) <= f.Entropy, !opaque(value), masked(value):
		return false
	case digest(value) && !containsAny(strings.ToLower(before), "key", "token", "secret", "auth"):
		return false
	}
	return !f.allowed(value)
}
