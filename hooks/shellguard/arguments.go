package shellguard

import (
	"slices"
	"strings"
)

// arguments is a command line, sorted into options and operands.
type arguments struct {
	letters  string   // of the short options
	long     []string // without their values
	operands []string
}

// parseArgs reads options wherever they stand, as GNU programs do. Those in valued take the next word.
func parseArgs(args []string, valued ...string) (a arguments) {
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--":
			a.operands = append(a.operands, args[i+1:]...)
			return a
		case slices.Contains(valued, arg):
			i++
		case strings.HasPrefix(arg, "--"):
			name, _, _ := strings.Cut(arg[2:], "=")
			a.long = append(a.long, name)
		case len(arg) > 1 && arg[0] == '-':
			a.letters += arg[1:]
		default:
			a.operands = append(a.operands, arg)
		}
	}
	return a
}

// has reports whether any of some short or long options was given.
func (a arguments) has(letters string, long ...string) bool {
	if strings.ContainsAny(a.letters, letters) {
		return true
	}
	return slices.ContainsFunc(long, func(name string) bool { return slices.Contains(a.long, name) })
}

// afterOptions drops the options that lead a command line. Those in valued take the next word.
func afterOptions(args []string, valued string) []string {
	for len(args) > 0 && strings.HasPrefix(args[0], "-") {
		option := args[0]
		args = args[1:]

		isCluster := !strings.HasPrefix(option, "--") && len(option) == len("-Eu") && !oneOf(option[:2], valued)
		if isCluster {
			option = "-" + option[2:] // only its last option can take a value
		}
		if oneOf(option, valued) && len(args) > 0 {
			args = args[1:]
		}
	}
	return args
}

// optionValue finds the value of an option, in any of its spellings.
func optionValue(args []string, names ...string) string {
	for i, arg := range args {
		for _, name := range names {
			attached, found := strings.CutPrefix(arg, name)
			if found && attached != "" {
				return strings.TrimPrefix(attached, "=")
			}
			if found && i+1 < len(args) {
				return args[i+1]
			}
		}
	}
	return ""
}

// oneOf reports whether a word is in a list that is separated by spaces.
func oneOf(word, list string) bool { return slices.Contains(strings.Fields(list), word) }
