package guard

import (
	"slices"
	"strings"
	"sync"
)

// A tokenFamily is known by its prefixes, whatever the length of a token: vendors lengthen their tokens sooner than rule sets follow.
type tokenFamily struct {
	kind string
	// alsoStartsNames marks prefixes such as that of npm_config_cache. More is asked of what follows them.
	alsoStartsNames bool
	prefixes        []string
}

var tokenFamilies = [...]tokenFamily{
	{kind: "anthropic-api-key", prefixes: []string{"sk-ant-"}},
	{kind: "openai-api-key", prefixes: []string{"sk-proj-", "sk-svcacct-", "sk-admin-"}},
	{kind: "openrouter-api-key", prefixes: []string{"sk-or-v1-"}},
	{kind: "github-token", prefixes: []string{"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"}},
	{kind: "gitlab-token", prefixes: []string{"glpat-", "gldt-", "glrt-", "glptt-", "glcbt-", "gloas-", "glsoat-", "glagent-"}},
	{kind: "slack-token", prefixes: []string{"xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xoxe-", "xoxc-", "xoxd-", "xapp-"}},
	{kind: "stripe-access-token", prefixes: []string{"sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_"}},
	{kind: "google-token", prefixes: []string{"AIza", "GOCSPX-", "ya29.", "1//0"}},
	{kind: "shopify-token", prefixes: []string{"shpat_", "shpca_", "shppa_", "shpss_"}},
	{kind: "digitalocean-token", prefixes: []string{"dop_v1_", "doo_v1_", "dor_v1_"}},
	{kind: "docker-token", prefixes: []string{"dckr_pat_", "dckr_oat_"}},
	{kind: "atlassian-api-token", prefixes: []string{"ATATT3", "ATCTT3", "ATBB"}},
	{kind: "vault-token", prefixes: []string{"hvs.", "hvb.", "hvr."}},
	{kind: "doppler-token", prefixes: []string{"dp.pt.", "dp.st.", "dp.sa.", "dp.ct."}},
	{kind: "grafana-token", prefixes: []string{"glsa_", "glc_"}},
	{kind: "sentry-token", prefixes: []string{"sntrys_", "sntryu_"}},
	{kind: "supabase-token", prefixes: []string{"sbp_", "sb_secret_"}},
	{kind: "age-secret-key", prefixes: []string{"AGE-SECRET-KEY-"}},
	{kind: "api-key", prefixes: []string{
		"lin_api_", "pplx-", "tskey-", "nvapi-", "lsv2_", "xkeysib-", "pscale_", "PMAK-", "NRAK-", "HRKU-", "sq0atp-", "sq0csp-",
		"CCIPAT_", "bkua_", "figd_", "pcsk_", "tvly-", "ops_eyJ", "sgp_", "pypi-Ag",
	}},
	{kind: "aws-access-token", alsoStartsNames: true, prefixes: []string{"AKIA", "ASIA"}},
	{kind: "huggingface-access-token", alsoStartsNames: true, prefixes: []string{"hf_"}},
	{kind: "npm-access-token", alsoStartsNames: true, prefixes: []string{"npm_"}},
	{kind: "sendgrid-api-token", alsoStartsNames: true, prefixes: []string{"SG."}},
	{kind: "api-key", alsoStartsNames: true, prefixes: []string{
		"sk-", "sk_", "sk.", "gsk_", "xai-", "r8_", "re_", "ntn_", "nfp_", "rnd_", "phx_", "napi_", "pypi-", "pul-", "dapi",
		"squ_", "sqp_", "sqa_", "fo1_", "fm2_", "vcp_", "pat-na1-", "pat-eu1-", "rubygems_",
	}},
}

type knownPrefix struct {
	prefix string
	family *tokenFamily
}

// prefixesByInitial keeps the order of the families, in which a longer prefix comes before one that it starts with.
var prefixesByInitial = sync.OnceValue(func() *[256][]knownPrefix {
	var byInitial [256][]knownPrefix
	for i := range tokenFamilies {
		for _, prefix := range tokenFamilies[i].prefixes {
			byInitial[prefix[0]] = append(byInitial[prefix[0]], knownPrefix{prefix, &tokenFamilies[i]})
		}
	}
	return &byInitial
})

// tokenPrefix returns the known prefix that s starts with, or "", and its family.
func tokenPrefix(s string) (string, tokenFamily) {
	if s == "" {
		return "", tokenFamily{}
	}
	for _, known := range prefixesByInitial()[s[0]] {
		if strings.HasPrefix(s, known.prefix) {
			return known.prefix, *known.family
		}
	}
	return "", tokenFamily{}
}

func hasTokenPrefix(s string) bool {
	prefix, _ := tokenPrefix(s)
	return prefix != ""
}

// findPrefixedTokens finds tokens that say by their start what they are.
func findPrefixedTokens(s string) []span {
	const shortest = 16
	var found []span
	for i := 0; i < len(s); {
		ahead := window(s, i)
		kind := ""
		if prefixLen(ahead, isVisible) >= shortest {
			startsName := !endsWith(s[:i], isNameChar)
			kind = kindOfToken(ahead[:tokenLen(ahead)], startsName)
		}
		switch {
		case kind != "":
			end := i + tokenLen(s[i:])
			found = append(found, span{start: i, end: end, kind: kind})
			i = end
		case strings.HasPrefix(ahead, `\n`):
			i += len(`\n`)
		default:
			i += max(1, prefixLen(s[i:], isAlphanumeric))
		}
	}
	return found
}

// tokenLen measures the token that s starts with. It goes past a dot or a slash only if random text follows.
func tokenLen(s string) int {
	prefix, _ := tokenPrefix(s)
	n := len(prefix) + prefixLen(s[len(prefix):], isNameChar)
	for startsWith(s[n:], oneOf("./+")) {
		more := leading(s[n+1:], isNameChar)
		couldEndHere := n-len(prefix) >= 8 && s[n] != '+'
		if couldEndHere && (len(more) < 8 || !looksRandom(more)) {
			break
		}
		n += 1 + len(more)
	}
	padding := prefixLen(s[n:], oneOf("="))
	if !startsWith(s[n+padding:], isNameChar) {
		n += padding
	}
	return n - suffixLen(s[:n], oneOf("./"))
}

// kindOfToken returns "" for what is no token.
func kindOfToken(token string, startsName bool) string {
	if isMasked(token) {
		return ""
	}
	if strings.HasPrefix(token, "eyJ") && strings.Count(token, ".") >= 2 {
		return "jwt"
	}
	prefix, family := tokenPrefix(token)
	switch {
	case prefix != "" && family.accepts(prefix, token[len(prefix):]):
		return family.kind
	case prefix == "" && startsName && describesItself(token):
		return kindAPIKey
	}
	return ""
}

// accepts reports whether what follows one of the family's prefixes is the body of a token.
func (f tokenFamily) accepts(prefix, body string) bool {
	run := longestRun(body)
	switch {
	case f.kind == "aws-access-token":
		isCapitals := consistsOf(body, isAlphanumeric) && !has(body, isLower)
		return len(body) >= 14 && isCapitals && (prefix == "AKIA" || has(body, isDigit))
	case f.alsoStartsNames:
		return len(body) >= 20 && len(run) >= 12 && (looksRandom(run) || len(run) >= 20 && has(run, isDigit))
	case len(body) < 12, isPlaceholder(body):
		return false
	case len(run) >= 20, len(run) >= 8 && (looksRandom(run) || has(run, isDigit)):
		return true
	}
	return len(body) >= 20 && (looksRandom(body) || has(body, isUpper) && has(body, isLower))
}

// describesItself recognises an unknown vendor's token by the common layout, as in acme_live_<random>.
func describesItself(token string) bool {
	fields := splitAt(token, "_-")
	if len(fields) < 2 || len(fields) > 4 || !consistsOf(token, isNameChar) {
		return false
	}
	names := fields[:len(fields)-1]
	body := fields[len(fields)-1]
	hasName := func(list string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return inList(name, list) })
	}
	if len(body) < 20 || !looksRandom(body) || hasName("pk cs pub public price cache idempotency") {
		return false
	}
	isMixedCase := !isDigest(body) && has(body, isUpper) && has(body, isLower)
	return hasName("live secret apikey pat sk") || isMixedCase && hasName("api key token test prod")
}
