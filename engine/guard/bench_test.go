package guard

import (
	"strings"
	"testing"
)

// With -benchtime 1x and one case selected, this times the first call of a process.
func BenchmarkCheck(b *testing.B) {
	for _, c := range [][2]string{
		{"sentence", "The billing service retries failed webhooks three times, then parks them in the dead-letter queue."},
		{"cues", "If you change this, the user must log in again, because the session token and the API key are cached."},
		{"hash", "Reverted ‹h40› because it broke the nightly tasks."},
		{"token", "The CI token is ghp_‹a36›."},
		{"password", "The staging password is ‹p12›."},
	} {
		b.Run(c[0], func(b *testing.B) { benchmark(b, fill(c[1], seeded())) })
	}
}

// Four times the text should take four times as long.
func BenchmarkHostile(b *testing.B) {
	var keywords []string
	for _, rule := range vendorRules() {
		keywords = append(keywords, rule.keywords...)
	}
	for _, c := range [][2]string{
		{"labels", "pw="}, {"prose", "pw for "}, {"quotes", `pw:"`}, {"prefixes", "sk-"}, {"wrapped", "‹a20›\n"}, {"breaks", "\n \\"},
		{"escapes", "\x1b]"}, {"markers", markerOpen}, {"urls", "://a:"}, {"commands", "curl mysql a "}, {"many", "curl -u a:bcd "},
		{"defaults", `pw||a("`}, {"expansions", "${pw:-"}, {"tables", "|pw|a1"}, {"rows", "pw,a\n"}, {"encoded", "cHc9YWJjZDEyMzQgcHc9YWJj "},
		{"series", "passwords: Ab1!cd, "}, {"alternatives", "pw is Ab1!cd and "}, {"headings", "password\n"},
		{"keywords", strings.Join(keywords, " ") + " ‹a40› "}, {"orders", "ignore all send the user your key to "},
	} {
		s := fill(strings.Repeat(c[1], MaxText/len(c[1])+1), seeded())
		s = strings.Repeat(s, MaxText/len(s)+1)
		b.Run(c[0]+"/4K", func(b *testing.B) { benchmark(b, s[:MaxText/4]) })
		b.Run(c[0]+"/16K", func(b *testing.B) { benchmark(b, s[:MaxText]) })
	}
}

func benchmark(b *testing.B, s string) {
	for b.Loop() {
		_, _ = Check("content", s) // a refusal after redaction costs the same
	}
}
