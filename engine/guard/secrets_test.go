package guard

import (
	"fmt"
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
	lowers   = "abcdefghijklmnopqrstuvwxyz"
	base62   = digits + capitals + lowers
)

var (
	alphabets = map[string]string{
		"a": base62, "b": base62 + "+/", "w": base62 + "-_", "p": base62 + "!#%^*", "d": digits, "B": capitals + "234567",
		"h": digits + "abcdef", "H": digits + "ABCDEF", "l": digits + lowers, "u": digits + capitals,
	}
	slot      = regexp.MustCompile(`‹(\w)(\d+)›`)
	labelled  = regexp.MustCompile(`(?s)⟦.*?⟧`)
	anyMarker = regexp.MustCompile(`\[REDACTED:[a-z0-9-]+\]`)
	unlabel   = strings.NewReplacer("⟦", "", "⟧", "")
)

// samples returns the lines of a file in testdata, without comments.
func samples(t testing.TB, name string) []string {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name + ".txt")
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(string(data), "\n")
	return slices.DeleteFunc(lines, func(line string) bool { return line == "" || strings.HasPrefix(line, "# ") })
}

// fill generates a sample's token bodies, so that nothing shaped like a vendor's token is committed.
func fill(sample string, rng *rand.Rand) string {
	sample = strings.ReplaceAll(sample, "⏎", "\n")
	return slot.ReplaceAllStringFunc(sample, func(spec string) string {
		match := slot.FindStringSubmatch(spec)
		alphabet := alphabets[match[1]]
		length, _ := strconv.Atoi(match[2])
		body := make([]byte, length)
		for i := range body {
			body[i] = alphabet[rng.IntN(len(alphabet))]
		}
		if match[1] == "p" { // a password that meets the usual policy
			body[0] = capitals[rng.IntN(len(capitals))]
			body[length/2] = digits[rng.IntN(len(digits))]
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

// draws is how often a sample is tried. Once is enough if nothing in it is generated.
func draws(sample string) int {
	if slot.MatchString(sample) {
		return 40
	}
	return 1
}

// isRedactedExactly reports whether got has a marker for each ⟦secret⟧ of the sample, and is otherwise the same.
func isRedactedExactly(got Text, sample string) bool {
	want := labelled.ReplaceAllString(strings.TrimSpace(sample), "█")
	return anyMarker.ReplaceAllString(got.String(), "█") == want && len(got.Secrets()) > 0
}

// A generated body can happen to look like a word, so each form may miss one draw in twenty.
func TestSecretsAreRedactedExactly(t *testing.T) {
	rng := seeded()
	forms := samples(t, "secrets")
	tried, missed := 0, 0
	for _, form := range forms {
		var misses []string
		for range draws(form) {
			sample := fill(form, rng)
			got := mustCheck(t, unlabel.Replace(sample))
			if !isRedactedExactly(got, sample) {
				misses = append(misses, got.String())
			}
		}
		if len(misses) > draws(form)/20 {
			t.Errorf("%s\nmissed %d of %d, as in %q", form, len(misses), draws(form), misses[0])
		}
		tried += draws(form)
		missed += len(misses)
	}
	t.Logf("%d forms, %d of %d draws redacted exactly", len(forms), tried-missed, tried)
}

// Whether a secret is found must not depend on which punctuation happens to be in it.
func TestPunctuationDoesNotHideASecret(t *testing.T) {
	places := []string{
		"DB_PASSWORD=⟦%s⟧",
		"password: ⟦%s⟧",
		"The password is ⟦%s⟧.",
		"${DB_PASSWORD:-⟦%s⟧}",
		`process.env.DB_PASSWORD || "⟦%s⟧"`,
		"| user | password |\n|---|---|\n| admin | ⟦%s⟧ |",
		"amqp://svc:⟦%s⟧@mq.example.com/jobs",
	}
	const tries = 500
	rng := seeded()
	for _, place := range places {
		var misses []string
		for range tries {
			punctuation := "./+_-~!"
			first := string(punctuation[rng.IntN(len(punctuation))])
			second := string(punctuation[rng.IntN(len(punctuation))])
			sample := fill(fmt.Sprintf(place, "‹a4›"+first+"‹a3›‹d1›"+second+"‹a4›"), rng)
			if !isRedactedExactly(mustCheck(t, unlabel.Replace(sample)), sample) {
				misses = append(misses, sample)
			}
		}
		if len(misses) > tries/200 {
			t.Errorf("missed %d of %d: %q", len(misses), tries, misses)
		}
	}
}

func TestLookalikesSurvive(t *testing.T) {
	rng := seeded()
	forms := samples(t, "lookalikes")
	for _, form := range forms {
		for range draws(form) {
			sample := fill(form, rng)
			got := mustCheck(t, sample)
			if got.String() != sample || got.Secrets() != nil || got.GivesOrders() {
				t.Errorf("%q became %q, orders %v", sample, got, got.GivesOrders())
				break
			}
		}
	}
	t.Logf("%d look-alikes", len(forms))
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
