package hooks

import "testing"

func TestWhichCommandsMayHaveWrittenAFile(t *testing.T) {
	for text, want := range map[string]bool{
		`sed -i 's/5/3/' src/auth/login.go`:                   true,
		`cd src/auth && perl -pi -e 's/5/3/' *.go`:            true,
		`git mv src/auth src/access`:                          true,
		`cat <<EOF >"src/auth/login.go"`:                      true,
		`python3 -c "open('login.go','w')"`:                   true,
		`Set-Content src\auth\login.go`:                       true,
		`git rm login.go && git commit -m 'merge the checks'`: true,
		`sed -i 's/[/(/' logout.go`:                           false,
		`cat src/auth/login.go | head -5; git diff`:           false,
		`grep -n Max login.go 2>/dev/null; ls src 2>&1`:       false,
		`cat new.go 2>/dev/null >login.go`:                    true,
		`git -C . pull --rebase && touch login.go`:            false,
		`(git stash pop); touch login.go`:                     false,
		`grep -E 'Max|Min' login.go; rg '=>' src`:             false,
		`git -C . diff login.go`:                              false,
		`sed -n -i '/Max/p' login.go`:                         true,
		`echo $(gofmt -w login.go)`:                           true,
		`{ cat a; cat b; } >login.go`:                         true,
		`make test`:                                           false,
	} {
		c := shellCommand{text: text}
		if got := !c.onlyReads() && !c.bringsChanges() && names(c.words(), "src/auth/login.go"); got != want {
			t.Errorf("%s: got %t", text, got)
		}
	}
}
