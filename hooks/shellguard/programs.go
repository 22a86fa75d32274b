package shellguard

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// wrapperOptions tells whether a program runs the command that follows its options, and which of them take a value.
func wrapperOptions(name string) (valued string, ok bool) {
	switch name {
	case "sudo", "doas":
		return "-u -g -h -p -C -r -t -T -U --user --group --host --prompt", true
	case "env":
		return "-u -C --unset --chdir", true
	case "timeout":
		return "-s -k --signal --kill-after", true
	case "xargs":
		return "-I -n -P -L -s -d -E -a --max-args --max-procs --delimiter", true
	case "nice", "ionice", "stdbuf", "exec":
		return "-n -c -i -o -e -a --adjustment", true
	}
	return "", oneOf(name, "command builtin nohup time setsid busybox")
}

func (sh shell) run(args []string, stdin string) (stdout string) {
	if len(args) == 0 {
		return unknown
	}
	name := path.Base(args[0])
	args = args[1:]
	if valued, ok := wrapperOptions(name); ok {
		return sh.unwrap(name, args, afterOptions(args, valued), stdin)
	}
	switch name {
	case "echo":
		return strings.Join(afterOptions(args, ""), " ")
	case "printf":
		return printfOutput(args)
	case "pwd":
		return sh.get("PWD")
	case "cat", "tee":
		if name == "tee" {
			sh.checkOverwrite(args...)
		} else if len(args) > 0 {
			return unknown
		}
		return stdin
	case "cd", "pushd", "popd":
		sh.changeFolder(name, parseArgs(args).operands)
	case "read", "unset":
		for _, variable := range args {
			sh.set(variable, unknown)
		}
	case "eval":
		return sh.script(strings.Join(args, " "), stdin)
	case "sh", "bash", "zsh", "dash", "ksh", "su":
		return sh.child().interpret(args, stdin)
	case "find":
		return sh.find(args)
	case "git":
		return sh.child().git(args)
	default:
		sh.checkFiles(name, args)
		sh.checkDisks(name, args)
		sh.checkDatabases(name, args, stdin)
	}
	return unknown
}

// unwrap follows the command that a program such as sudo or xargs runs.
func (sh shell) unwrap(name string, args, command []string, stdin string) string {
	options := args[:len(args)-len(command)]
	switch name {
	case "command":
		if parseArgs(options).has("vV") { // it only looks the name up
			return unknown
		}
	case "timeout":
		command = command[min(1, len(command)):] // past the duration
	case "xargs":
		return sh.run(xargsCommand(options, command, strings.Fields(stdin)), "")
	case "env", "sudo":
		sh = sh.child()
		if dir := optionValue(options, "-C", "--chdir"); dir != "" && name == "env" {
			sh.set("PWD", sh.absolute(dir))
		}
		for len(command) > 0 && strings.Contains(command[0], "=") {
			variable, value, _ := strings.Cut(command[0], "=")
			sh.set(variable, value)
			command = command[1:]
		}
	}
	return sh.run(command, stdin)
}

// xargsCommand is the command that xargs makes of its input.
func xargsCommand(options, command, input []string) []string {
	if placeholder := optionValue(options, "-I"); placeholder != "" {
		return substitute(command, placeholder, input)
	}
	return slices.Concat(command, input)
}

func substitute(command []string, placeholder string, items []string) (filled []string) {
	for _, arg := range command {
		if arg == placeholder {
			filled = append(filled, items...)
		} else {
			filled = append(filled, strings.ReplaceAll(arg, placeholder, unknown))
		}
	}
	return filled
}

func printfOutput(args []string) string {
	if len(args) == 1 {
		return strings.ReplaceAll(args[0], `\n`, "\n")
	}
	if len(args) > 1 && oneOf(args[0], `%s %s\n %s\0`) {
		return strings.Join(args[1:], "\n")
	}
	return unknown
}

func (sh shell) changeFolder(name string, operands []string) {
	target := cmp.Or(append(operands, sh.get("HOME"))...)
	if name == "popd" {
		target = unknown
	} else if target == "-" {
		target = sh.get("OLDPWD")
	}
	target = sh.absolute(target)
	sh.set("OLDPWD", sh.get("PWD"))
	sh.set("PWD", target)
}

// interpret follows a shell that is given a script with -c, or on stdin.
func (sh shell) interpret(args []string, stdin string) string {
	a := parseArgs(args, "-o", "-O")
	switch {
	case a.has("n"): // it only checks the syntax
	case a.has("c", "command"):
		at := slices.IndexFunc(args, func(arg string) bool { return parseArgs([]string{arg}).has("c", "command") })
		if script := afterOptions(args[at:], "-o -O"); len(script) > 0 {
			return sh.script(script[0], stdin)
		}
	case len(a.operands) == 0 || a.has("s"):
		return sh.script(stdin, "")
	}
	return unknown
}
