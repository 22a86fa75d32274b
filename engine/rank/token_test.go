package rank

import (
	"strings"
	"testing"
)

func TestTokens(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{"Deploy on Fridays.", "deploy on fridays"},
		{"getUserById", "get user by id getuserbyid"},
		{"get_user_by_id", "get user by id getuserbyid"},
		{"HTTPServer", "http server httpserver"},
		{"src/app.go", "src app go appgo srcappgo"},
		{"sha256 30ms", "sha 256 sha256 30 ms 30ms"},
		{"k8s s3 URLs", "k8s s3 urls"},
		{"1.23", "1 23 1+23"},
		{"C++ C# C", "c++ c# c"},
		{"Café", "cafe"},
		{"数据库", "数 据 数据 库 据库"},
	} {
		var got []string
		for _, token := range Tokens(c.text) {
			got = append(got, token.Text)
		}
		if got := strings.Join(got, " "); got != c.want {
			t.Errorf("%q gives %q, want %q", c.text, got, c.want)
		}
	}
}

func TestWhatIsWrittenLikeAName(t *testing.T) {
	for text, want := range map[string]bool{
		"we use Stripe":   true,
		"Stripe":          false,
		"done. Then":      false,
		"call max_conns":  true,
		"error 40P01":     true,
		"wait 30s":        false,
		"it is Read-Only": false,
	} {
		tokens := Tokens(text)
		if got := tokens[len(tokens)-1].Name; got != want {
			t.Errorf("the end of %q: Name is %v", text, got)
		}
	}
}

func TestTypos(t *testing.T) {
	for _, c := range []struct {
		typed, word string
		want        bool
	}{
		{"databse", "database", true},
		{"tset", "test", true},
		{"text", "test", false},
		{"clock", "click", false},
		{"timeuot", "timeout", true},
		{"tameoat", "timeout", false},
		{"athentcation", "authentication", true},
	} {
		if got := isTypo(c.typed, c.word); got != c.want {
			t.Errorf("isTypo(%q, %q) = %v", c.typed, c.word, got)
		}
	}
}
