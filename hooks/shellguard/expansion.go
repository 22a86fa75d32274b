package shellguard

import (
	"io"
	"path"
	"path/filepath"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// unknown stands for text that only running the command would give.
const unknown = "\uFFFC"

// maxValue keeps a variable that doubles at each step from filling the memory.
const maxValue = 4096

// set assigns a variable. An empty value counts as unknown, since it is often one that is yet to be filled in.
func (sh shell) set(name, value string) {
	if value == "" || len(value) > maxValue {
		delete(sh.variables, name)
		return
	}
	sh.variables[name] = value
}

func (sh shell) get(name string) string {
	if value, ok := sh.variables[name]; ok {
		return value
	}
	if name == "IFS" {
		return " \t\n"
	}
	return unknown
}

func (sh shell) assign(a *syntax.Assign) {
	if a.Name == nil || a.Naked {
		return
	}
	value := sh.word(a.Value)
	if a.Append {
		value = sh.get(a.Name.Value) + value
	}
	sh.set(a.Name.Value, value)
}

// expansion leaves globs as they are written, and follows substitutions.
func (sh shell) expansion() *expand.Config {
	return &expand.Config{
		Env: expand.FuncEnviron(sh.get),
		CmdSubst: func(stdout io.Writer, s *syntax.CmdSubst) error {
			_, err := io.WriteString(stdout, sh.child().list(s.Stmts, ""))
			return err
		},
		ProcSubst: func(s *syntax.ProcSubst) (string, error) {
			sh.child().list(s.Stmts, "")
			return unknown, nil
		},
	}
}

// fields expands words into arguments. A large expansion, as of nested braces, counts against the limit on steps.
func (sh shell) fields(words []*syntax.Word) (fields []string) {
	const fieldsPerStep = 8
	for _, word := range words {
		expanded, err := expand.Fields(sh.expansion(), word)
		sh.steps += len(expanded) / fieldsPerStep
		if err != nil || sh.steps > maxSteps {
			return append(fields, unknown)
		}
		fields = append(fields, expanded...)
	}
	return fields
}

func (sh shell) word(w *syntax.Word) string { return orUnknown(expand.Literal(sh.expansion(), w)) }

func (sh shell) document(w *syntax.Word) string {
	return orUnknown(expand.Document(sh.expansion(), w))
}

func orUnknown(text string, err error) string {
	if err != nil {
		return unknown
	}
	return text
}

// absolute is where a path leads from the shell's folder, or "" if that cannot be told.
func (sh shell) absolute(name string) string {
	if name == "" {
		return ""
	}
	if !path.IsAbs(name) && !filepath.IsAbs(name) {
		name = sh.get("PWD") + "/" + name
	}
	if strings.Contains(name, unknown) {
		return ""
	}
	return path.Clean(name)
}
