package risks

import (
	"path"
	"regexp"

	"mesh/engine/lazy"
)

// dialect is what the rules know of a language. One that has no row of its own is read like Java.
type dialect struct {
	isCode, isScript     bool
	isRuby, isJavaScript bool

	hashComments, slashComments bool
	quotes                      string
	multiline                   string // the quotes whose strings may span lines
	raw                         string // those in which a backslash is only a backslash
	fills                       string // those whose strings are filled in; Python and C# go by a prefix instead
	heredoc                     func() *regexp.Regexp
	hole                        func() *regexp.Regexp // where a string is filled in
	concat                      byte

	// These match up to the argument that is run.
	shell, eval func() *regexp.Regexp
}

// bare comes before a function's name, to tell it from a method's.
const bare = `(?:^|[^\w.>:$])`

var (
	braceHole  = lazy.Regexp(`\{[^{}]+\}`)
	dollarHole = lazy.Regexp(`\$\{[^}]*\}`)
	nameHole   = lazy.Regexp(`\$\{[^}]*\}|\{\$[^}]*\}|\$[A-Za-z_](?:\w|->)*`)
	hashHole   = lazy.Regexp(`#\{[^}]*\}`)

	rubyHeredoc = lazy.Regexp(`^<<[~-]?(['"]?)([A-Z_]+)\b`)
	phpHeredoc  = lazy.Regexp(`^<<<(['"]?)(\w+)`)

	pythonShell = lazy.Regexp(`\b(?:os\.(?:system|popen)|get(?:status)?output|create_subprocess_shell)\(`)
	nodeShell   = lazy.Regexp(`(?:\bexecSync|\b(?:child_?[pP]rocess\w*|cp|shell)\.exec|` + bare + `exec(?:Async|Promise)?)\(`)
	phpShell    = lazy.Regexp(bare + `(?:exec|shell_exec|system|passthru|popen|proc_open)\(`)
	rubyShell   = lazy.Regexp(`(?:` + bare + `(?:system|exec|spawn)|\bIO\.popen|\bOpen3\.\w+)[( ]`)
	cShell      = lazy.Regexp(bare + `(?:system|popen)\(`)
	javaShell   = lazy.Regexp(`\b(?:getRuntime\(\)|runtime)\.exec\(`)

	plainEval  = lazy.Regexp(bare + `eval\(`)
	pythonEval = lazy.Regexp(bare + `(?:eval|exec)\(`)
	nodeEval   = lazy.Regexp(`(?:` + bare + `eval|\b(?:window|globalThis)\.eval|\bnew Function|\bvm\.runIn\w+Context)\(`)
)

func dialectOf(name, language string) dialect {
	d := dialect{isCode: true, slashComments: true, quotes: `"'`, concat: '+'}
	switch language {
	case "":
		return dialect{isScript: isScript(name), hashComments: path.Ext(name) != ".json"}
	case "Python":
		return dialect{isCode: true, hashComments: true, quotes: `"'`, hole: braceHole, concat: '+', shell: pythonShell, eval: pythonEval}
	case "Ruby":
		return dialect{
			isCode: true, hashComments: true, quotes: "\"'`", fills: "\"`", heredoc: rubyHeredoc, hole: hashHole, concat: '+',
			isRuby: true, shell: rubyShell, eval: plainEval,
		}
	case "PHP":
		return dialect{
			isCode: true, hashComments: true, slashComments: true, quotes: `"'`, multiline: `"'`, fills: `"`,
			heredoc: phpHeredoc, hole: nameHole, concat: '.', shell: phpShell, eval: plainEval,
		}
	case "JavaScript", "TypeScript", "TSX", "Vue", "Svelte", "Astro":
		return dialect{
			isCode: true, slashComments: true, quotes: "\"'`", multiline: "`", fills: "`", hole: dollarHole, concat: '+',
			isJavaScript: true, shell: nodeShell, eval: nodeEval,
		}
	case "Go":
		return dialect{isCode: true, slashComments: true, quotes: "\"'`", multiline: "`", raw: "`", concat: '+'}
	case "Rust": // a single quote mostly starts a lifetime
		return dialect{isCode: true, slashComments: true, quotes: `"`, multiline: `"`, concat: '+'}
	case "C", "C++":
		d.shell = cShell
	case "C#":
		d.hole = braceHole
	case "Kotlin", "Scala":
		d.fills = `"`
		d.hole = nameHole
		d.shell = javaShell
	default:
		d.shell = javaShell
	}
	return d
}
