package shell

import (
	"testing"

	"mesh/installer/host"
)

// `make test-windows` runs such commands in PowerShell, cmd and bash.
func TestPortableQuotesInsideTheWord(t *testing.T) {
	for path, word := range map[string]string{
		"C:/Users/Zoë/go/bin/mesh.exe":    `C:/Users/Zoë/go/bin/mesh.exe`,
		"C:/Program Files (x86)/mesh.exe": `C:/"Program Files (x86)"/mesh.exe`,
		"C:/O'Brien/R&D/mesh.exe":         `C:/"O'Brien"/"R&D"/mesh.exe`,
		"//files/c$/a `b`/mesh.exe":       "//files/\"c\"'$'/\"a \"'`'\"b\"'`'/mesh.exe",
	} {
		command := Portable(path, host.Call{Args: "hook codex stop"})
		if want := word + " hook codex stop ; exit 0"; command != want {
			t.Errorf("got  %s\nwant %s", command, want)
		}
		if got := FirstWord(command); got != path {
			t.Errorf("%s reads back as %s", command, got)
		}
	}
}
