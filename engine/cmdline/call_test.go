package cmdline

import (
	"reflect"
	"strings"
	"testing"
)

func TestTheCallsOfACommandLine(t *testing.T) {
	words := strings.Fields
	for command, want := range map[string][]Call{
		`CI=1 grep -E "a|b" 'c>d' "$HOME/x"`: {{Variables: words("CI=1"), Args: words("grep -E a|b c>d $HOME/x")}},
		`sort <in 2>&1 | uniq >out`:          {{Args: words("sort"), Input: "in"}, {Args: words("uniq"), WritesFile: true, IsSilent: true}},
		`make 2>log; make &>/dev/null`:       {{Args: words("make"), WritesFile: true}, {Args: words("make"), IsSilent: true}},
		`echo $(date) && export A=1`:         {{Args: words("echo $(date)")}, {Args: words("date"), IsNested: true}, {Args: words("export")}},
		`{ ls; } >all`:                       {{WritesFile: true, IsSilent: true}, {Args: words("ls")}},
		`echo 'open`:                         nil,
		strings.Repeat("a", MaxSize+1):       nil,
	} {
		got, ok := Calls(command)
		if !reflect.DeepEqual(got, want) || ok != (want != nil) {
			t.Errorf("%.60s: got %+v, %t", command, got, ok)
		}
	}
}
