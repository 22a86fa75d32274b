package shell

import (
	"cmp"
	"path/filepath"
	"strings"
	"unicode"

	"mesh/installer/host"
)

// Portable calls the binary in PowerShell, cmd and a POSIX shell alike. On Windows, one host may use any of them.
//
// It starts with the program, since Cursor pipes into it. It has no "||", which Windows PowerShell lacks.
// To cmd the ending is three more arguments, which a hook ignores.
func Portable(binary string, call host.Call) string {
	return portableWord(binary) + " " + call.Args + " ; exit 0"
}

// IsPortable reports whether Portable can make a call. The idle hook needs a POSIX shell's process id and pipes.
func IsPortable(call host.Call) bool { return call.Event != host.Idle }

// EarlierWindows is what the first release wrote on Windows. PowerShell cannot run it.
func EarlierWindows(binary string, call host.Call) string {
	return Quote(binary) + " " + call.Args + cmp.Or(call.Ending, orSucceed)
}

// portableWord quotes each name in an absolute path by itself, as in C:/"Program Files"/mesh.exe.
// PowerShell would take a word that starts with a quote for a string, and not run it.
func portableWord(path string) string {
	names := strings.Split(filepath.ToSlash(path), "/")
	for i, name := range names {
		if strings.ContainsFunc(name, needsQuotes) {
			names[i] = quoteName(name)
		}
	}
	return strings.Join(names, "/")
}

func needsQuotes(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(":._-~", r)
}

// quoteName uses double quotes, the only ones that cmd knows. What the other shells would still read
// inside those gets single quotes, so cmd cannot run a path that has any of it.
func quoteName(name string) string {
	const special = "$`“”„"
	var word strings.Builder
	var open string
	for _, r := range name {
		quote := `"`
		if strings.ContainsRune(special, r) {
			quote = "'"
		}
		if quote != open {
			word.WriteString(open + quote)
			open = quote
		}
		word.WriteRune(r)
	}
	return word.String() + open
}
