package guard

import (
	"slices"
	"strings"
)

// A family of tokens is known by its prefix, whatever its length: vendors lengthen their tokens
// sooner than rule sets follow. The prefix of a common family also starts ordinary names
// (npm_config_cache), so more is asked of what follows it.
type family struct {
	kind     string
	common   bool
	prefixes []string
}

var families = []family{
	{"anthropic-api-key", false, []string{"sk-ant-"}},
	{"openai-api-key", false, []string{"sk-proj-", "sk-svcacct-", "sk-admin-"}},
	{"openrouter-api-key", false, []string{"sk-or-v1-"}},
	{"github-token", false, []string{"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"}},
	{"gitlab-token", false, []string{"glpat-", "gldt-", "glrt-", "glptt-", "glcbt-", "gloas-", "glsoat-", "glagent-"}},
	{"slack-token", false, []string{"xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xoxe-", "xoxc-", "xoxd-", "xapp-"}},
	{"stripe-access-token", false, []string{"sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_"}},
	{"google-token", false, []string{"AIza", "GOCSPX-", "ya29.", "1//0"}},
	{"shopify-token", false, []string{"shpat_", "shpca_", "shppa_", "shpss_"}},
	{"digitalocean-token", false, []string{"dop_v1_", "doo_v1_", "dor_v1_"}},
	{"docker-token", false, []string{"dckr_pat_", "dckr_oat_"}},
	{"atlassian-api-token", false, []string{"ATATT3", "ATCTT3", "ATBB"}},
	{"vault-token", false, []string{"hvs.", "hvb.", "hvr."}},
	{"doppler-token", false, []string{"dp.pt.", "dp.st.", "dp.sa.", "dp.ct."}},
	{"grafana-token", false, []string{"glsa_", "glc_"}},
	{"sentry-token", false, []string{"sntrys_", "sntryu_"}},
	{"supabase-token", false, []string{"sbp_", "sb_secret_"}},
	{"age-secret-key", false, []string{"AGE-SECRET-KEY-"}},
	{"api-key", false, []string{
		"lin_api_", "pplx-", "tskey-", "nvapi-", "lsv2_", "xkeysib-", "pscale_", "PMAK-", "NRAK-", "HRKU-", "sq0atp-", "sq0csp-",
		"CCIPAT_", "bkua_", "figd_", "pcsk_", "tvly-", "ops_eyJ", "rubygems_", "sgp_", "pypi-Ag",
	}},
	{"aws-access-token", true, []string{"AKIA", "ASIA"}},
	{"huggingface-access-token", true, []string{"hf_"}},
	{"npm-access-token", true, []string{"npm_"}},
	{"sendgrid-api-token", true, []string{"SG."}},
	{"api-key", true, []string{
		"sk-", "sk_", "sk.", "gsk_", "xai-", "r8_", "re_", "ntn_", "nfp_", "rnd_", "phx_", "napi_", "pypi-", "pul-", "dapi",
		"squ_", "sqp_", "sqa_", "fo1_", "fm2_", "vcp_", "pat-na1-", "pat-eu1-",
	}},
}

func knownPrefix(s string) (f family, prefix string, ok bool) {
	for _, f := range families {
		for _, prefix := range f.prefixes {
			if s != "" && s[0] == prefix[0] && strings.HasPrefix(s, prefix) {
				return f, prefix, true
			}
		}
	}
	return family{}, "", false
}

// prefixedSecrets finds tokens that say by their start what they are.
func prefixedSecrets(s string) []secret {
	const shortest = 16
	var found []secret
	for i := 0; i < len(s); {
		word := s[i:min(len(s), i+judged)]
		if prefixLen(word, visible) >= shortest {
			if kind := tokenKind(word[:tokenLen(word)], i == 0 || !nameChar(s[i-1])); kind != "" {
				found = append(found, secret{i, i + tokenLen(s[i:]), kind})
				i = found[len(found)-1].end
				continue
			}
		}
		if strings.HasPrefix(word, `\n`) {
			i += 2
		} else {
			i += max(1, prefixLen(s[i:], alphanumeric))
		}
	}
	return found
}

// tokenLen measures the token that s starts with. It goes past a dot or a base64 sign only into more of the same.
func tokenLen(s string) int {
	_, prefix, _ := knownPrefix(s)
	n := len(prefix) + prefixLen(s[len(prefix):], nameChar)
	for n < len(s) && oneOf("./+")(s[n]) {
		more := s[n+1:][:prefixLen(s[n+1:], nameChar)]
		if n-len(prefix) >= 8 && s[n] != '+' && (len(more) < 8 || !opaque(more)) {
			break
		}
		n += 1 + len(more)
	}
	if pad := prefixLen(s[n:], oneOf("=")); prefixLen(s[n+pad:], nameChar) == 0 {
		n += pad
	}
	return n - suffixLen(s[:n], oneOf("./"))
}

func tokenKind(token string, startsName bool) string {
	if masked(token) {
		return ""
	}
	f, prefix, known := knownPrefix(token)
	body := token[len(prefix):]
	switch {
	case strings.HasPrefix(token, "eyJ") && strings.Count(token, ".") >= 2:
		return "jwt"
	case !known:
		if startsName && selfDescribed(token) {
			return "api-key"
		}
	case f.kind == "aws-access-token":
		if len(body) >= 14 && all(body, func(c byte) bool { return upper(c) || digit(c) }) && (prefix == "AKIA" || has(body, digit)) {
			return f.kind
		}
	case f.common:
		if run := longestRun(body); len(body) >= 20 && len(run) >= 12 && (opaque(run) || len(run) >= 20 && has(run, digit)) {
			return f.kind
		}
	case len(body) >= 12 && !fillIn(body):
		run := longestRun(body)
		randomRun := len(run) >= 20 || len(run) >= 8 && (opaque(run) || has(run, digit))
		if randomRun || len(body) >= 20 && (opaque(body) || has(body, upper) && has(body, small)) {
			return f.kind
		}
	}
	return ""
}

// selfDescribed recognises an unknown vendor's token by the common layout, as in acme_live_<random>.
func selfDescribed(token string) bool {
	fields := strings.FieldsFunc(token, func(r rune) bool { return r == '_' || r == '-' })
	if len(fields) < 2 || len(fields) > 4 || !all(token, nameChar) {
		return false
	}
	names, body := fields[:len(fields)-1], fields[len(fields)-1]
	if len(body) < 20 || !opaque(body) || slices.ContainsFunc(names, func(n string) bool { return among(" pk cs pub public price cache idempotency ", n) }) {
		return false
	}
	says := " live secret apikey pat sk "
	if !digest(body) && has(body, upper) && has(body, small) {
		says += "api key token test prod "
	}
	return slices.ContainsFunc(names, func(n string) bool { return among(says, n) })
}

func longestRun(s string) (run string) {
	for s != "" {
		n := prefixLen(s, alphanumeric)
		if n > len(run) {
			run = s[:n]
		}
		s = s[max(n, 1):]
	}
	return run
}
