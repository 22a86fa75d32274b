package guard

import (
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"
)

const (
	digits   = "0123456789"
	capitals = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	minors   = "abcdefghijklmnopqrstuvwxyz"
	base62   = digits + capitals + minors
)

var (
	alphabets = map[string]string{
		"a": base62, "b": base62 + "+/", "w": base62 + "-_", "p": base62 + "!#%^*", "d": digits, "B": capitals + "234567",
		"h": digits + "abcdef", "H": digits + "ABCDEF", "l": digits + minors, "u": digits + capitals,
	}
	slot      = regexp.MustCompile(`‹(\w)(\d+)›`)
	labelled  = regexp.MustCompile(`(?s)⟦.*?⟧`)
	anyMarker = regexp.MustCompile(`\[REDACTED:[a-z0-9-]+\]`)
	unlabel   = strings.NewReplacer("⟦", "", "⟧", "")
)

func samples(t testing.TB, name string) []string {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name + ".txt")
	if err != nil {
		t.Fatal(err)
	}
	return slices.DeleteFunc(strings.Split(string(data), "\n"), func(line string) bool { return line == "" || strings.HasPrefix(line, "# ") })
}

// fill generates a sample's token bodies, so that nothing shaped like a token is committed.
func fill(sample string, rng *rand.Rand) string {
	return slot.ReplaceAllStringFunc(strings.ReplaceAll(sample, "⏎", "\n"), func(spec string) string {
		m := slot.FindStringSubmatch(spec)
		n, _ := strconv.Atoi(m[2])
		body := make([]byte, n)
		for i := range body {
			body[i] = alphabets[m[1]][rng.IntN(len(alphabets[m[1]]))]
		}
		if m[1] == "p" { // a password as a policy would have it
			body[0], body[n/2] = capitals[rng.IntN(26)], digits[rng.IntN(10)]
		}
		return string(body)
	})
}

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func mustCheck(t testing.TB, s string) Text {
	t.Helper()
	text, err := Check("content", s)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

const draws = 40

// A generated body can happen to look like a word, so each form may miss one draw in twenty.
func TestSecretsAreRedactedExactly(t *testing.T) {
	rng, all, missed := seeded(), samples(t, "secrets"), 0
	for _, sample := range all {
		var misses []string
		for range draws {
			s := fill(sample, rng)
			got := mustCheck(t, unlabel.Replace(s))
			if anyMarker.ReplaceAllString(got.String(), "█") != labelled.ReplaceAllString(s, "█") || len(got.Secrets()) == 0 {
				misses = append(misses, got.String())
			}
		}
		if missed += len(misses); len(misses) > draws/20 {
			t.Errorf("%s\nmissed %d of %d, as in %q", sample, len(misses), draws, misses[0])
		}
	}
	t.Logf("%d forms, %d of %d draws redacted exactly", len(all), len(all)*draws-missed, len(all)*draws)
}

func TestLookalikesSurvive(t *testing.T) {
	rng, all := seeded(), samples(t, "lookalikes")
	for _, sample := range all {
		for range draws {
			s := fill(sample, rng)
			if got := mustCheck(t, s); got.String() != s || got.Secrets() != nil || got.GivesOrders() {
				t.Errorf("%q became %q, orders %v", s, got, got.GivesOrders())
				break
			}
		}
	}
	t.Logf("%d look-alikes", len(all))
}

func TestSecretsNamesEachKindOnce(t *testing.T) {
	got := mustCheck(t, fill("ghp_‹a36› and ghp_‹a36›, password: ‹p12›", seeded()))
	if want := []string{"github-pat", "password"}; !slices.Equal(got.Secrets(), want) {
		t.Errorf("got %q, want %q", got.Secrets(), want)
	}
}

func TestDisguisesDoNotHideASecret(t *testing.T) {
	for _, sample := range []string{"gh\u200Bp_‹a18›\u200D‹a18›", "ghp_‹a18›\x1b[0m‹a18›", "[REDACTED:x] ghp_‹a36›", "[REDACTED:sk-‹l32›]"} {
		if got := mustCheck(t, fill(sample, seeded())); len(got.Secrets()) != 1 || hasLongToken(anyMarker.ReplaceAllString(got.String(), "")) {
			t.Errorf("%q became %q", sample, got)
		}
	}
}

func TestVendorIndexAgreesWithTheRuleSet(t *testing.T) {
	type rule struct {
		ID, Path   string
		Keywords   []string
		Allowlists []struct{ RegexTarget, Condition string }
	}
	var decoded struct{ Rules []rule }
	_, err := toml.Decode(gitleaksConfig, &decoded)
	if err != nil {
		t.Fatal(err)
	}
	want := slices.DeleteFunc(decoded.Rules, func(r rule) bool { return r.Path != "" || isUnusedRule(r.ID) })
	if len(want) != len(vendorRules()) || len(want) < 150 {
		t.Fatalf("indexed %d rules of %d", len(vendorRules()), len(want))
	}
	for i, got := range vendorRules() {
		if got.id != want[i].ID || !slices.Equal(got.keywords, want[i].Keywords) {
			t.Errorf("indexed %s %q, want %+v", got.id, got.keywords, want[i])
		}
		format := got.format()
		if format.pattern.MatchString("") || !format.exceptions().MatchString("$NAME") {
			t.Errorf("%s lacks its pattern or the global allowlist", got.id)
		}
		if m := marker(got.id); markerLen(m) != len(m) {
			t.Errorf("%s is not read back as a marker", m)
		}
		for _, list := range want[i].Allowlists {
			if list.RegexTarget != "" || list.Condition != "" {
				t.Errorf("%s has a kind of allowlist that is not honoured", got.id)
			}
		}
	}
	t.Logf("%d rules", len(want))
}
