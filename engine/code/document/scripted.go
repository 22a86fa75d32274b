package document

// Manifests that are programs. Only what they say in plain strings can be known without running them.

import (
	"cmp"
	"regexp"
	"strings"
)

const quoted = `(?:"([^"\n]*)"|'([^'\n]*)')`

// all gives each match of a pattern, as its groups joined by colons. Manifests are few, so patterns are not kept.
func all(text, pattern string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		value := ""
		for _, group := range match[1:] {
			if value != "" && group != "" {
				value += ":"
			}
			value += group
		}
		found = append(found, value)
	}
	return found
}

func first(text, pattern string) string { return cmp.Or(all(text, pattern)...) }

// uncommented drops the lines that are comments.
func uncommented(text, mark string) string {
	var code strings.Builder
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(strings.TrimSpace(line), mark) {
			code.WriteString(line)
		}
	}
	return code.String()
}

func setupScript(text string) manifest {
	text = uncommented(text, "#")
	call := strings.LastIndex(text, "setup(")
	if call < 0 || !containsAny(text, "setuptools", "distutils", "skbuild") {
		return manifest{} // a module that happens to have the name
	}
	// An argument is a string, or a variable that was given one.
	argument := func(name, value string) string {
		if variable := first(text[call:], `\b`+name+`\s*=\s*(\w+)\s*[,)]`); variable != "" {
			return first(text, `(?m)^`+variable+`\s*=\s*`+value)
		}
		return first(text[call:], `\b`+name+`\s*=\s*`+value)
	}
	needs := all(argument("install_requires", `[\[(]((?:"[^"]*"|'[^']*'|[^\])"'])*)`), quoted)
	return manifest{ecosystem: python, name: argument("name", quoted), about: argument("description", `\(?\s*`+quoted), needs: requirements(needs)}
}

// A Gradle project is known to the others by its folder.
func gradleProject(text string) manifest {
	text = uncommented(text, "//")
	const configuration = `\b(?:\w*(?:[iI]mplementation|[aA]pi|[cC]ompile|[cC]ompileOnly|[rR]untimeOnly|Processor)|kapt|ksp)[ \t(]+(?:platform\()?`
	return manifest{
		ecosystem: "Gradle project",
		about:     first(text, `(?m)^description\s*=?\s*`+quoted),
		needs: all(text, configuration+`(?:["']([\w.-]+):([\w.-]+)|project\(\s*(?:path\s*[:=]\s*)?["'][\w:.-]*?([\w.-]+)["']`+
			`|group\s*[:=]\s*`+quoted+`,\s*name\s*[:=]\s*`+quoted+`|(libs\.[\w.]+)|projects\.(?:\w+\.)*(\w+))`),
	}
}

func sbtProject(text string) manifest {
	text = uncommented(text, "//")
	name := first(text, `(?m)^(?:ThisBuild\s*/\s*)?name\s*:=\s*`+quoted)
	if names := all(text, `\bname\s*:=\s*`+quoted); len(names) == 1 { // of several projects, none speaks for the build
		name = names[0]
	}
	return manifest{
		ecosystem: "sbt project",
		name:      name,
		about:     first(text, `\bdescription\s*:=\s*`+quoted),
		needs:     all(text, `"([\w.-]+)"\s*%{1,3}\s*"([\w.-]+)"\s*%`),
	}
}

func cmakeProject(text string) manifest {
	text = uncommented(text, "#")
	arguments := first(text, `(?im)^\s*project\s*\(((?:"[^"]*"|[^)"])+)`)
	if arguments == "" {
		return manifest{}
	}
	return manifest{
		ecosystem: "CMake project",
		name:      first(arguments, `^\s*"?([\w.+-]+)(?:["\s]|$)`),
		about:     first(arguments, `\bDESCRIPTION\s+`+quoted),
		needs:     all(text, `(?i)\b(?:find_package|FetchContent_Declare)\s*\(\s*([\w.+-]+)`),
	}
}

func swiftPackage(text string) manifest {
	text = uncommented(text, "//")
	if !strings.Contains(text, "PackageDescription") {
		return manifest{}
	}
	return manifest{
		ecosystem: "Swift package",
		name:      first(text, `\bPackage\s*\(\s*name:\s*`+quoted),
		needs:     all(text, `\.package\s*\([^)]*?(?:url|path):\s*"[^"]*?([\w.-]+?)(?:\.git)?/?"`),
	}
}

func gem(text string) manifest {
	text = uncommented(text, "#")
	const value = `(?:` + quoted + `|%[qQ]?[{<(]([^}>)]*))`
	return manifest{
		ecosystem: "Ruby gem",
		name:      first(text, `(?:\.name\s*=|Specification\.new)[ \t(]*`+value),
		about:     cmp.Or(first(text, `\.summary\s*=\s*`+value), first(text, `\.description\s*=\s*`+value)),
		needs:     all(text, `\.add_(?:\w+_)?dependency[ \t(]*`+value),
	}
}
