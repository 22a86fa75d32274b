package document

// This file reads the manifests that are programs. Without running them, only what they say in plain strings can be known.

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// quoted matches a string in either sort of quotes, and captures its text.
const quoted = `(?:"([^"\n]*)"|'([^'\n]*)')`

// findAll gives each match of a pattern, as its groups joined by colons. Manifests are few, so patterns are compiled each time.
func findAll(text, pattern string) []string {
	var found []string
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		groups := slices.DeleteFunc(match[1:], func(group string) bool { return group == "" })
		found = append(found, strings.Join(groups, ":"))
	}
	return found
}

// findFirst gives the first match that captures any text.
func findFirst(text, pattern string) string { return cmp.Or(findAll(text, pattern)...) }

// withoutComments drops the lines that are comments.
func withoutComments(text, mark string) string {
	var code strings.Builder
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(strings.TrimSpace(line), mark) {
			code.WriteString(line)
		}
	}
	return code.String()
}

func setupScript(text string) manifest {
	text = withoutComments(text, "#")
	call := strings.LastIndex(text, "setup(")
	if call < 0 || !containsAny(text, "setuptools", "distutils", "skbuild") {
		return manifest{} // a module that happens to have the name
	}
	// An argument is a string, or a variable that was given one.
	argument := func(name, value string) string {
		if variable := findFirst(text[call:], `\b`+name+`\s*=\s*(\w+)\s*[,)]`); variable != "" {
			return findFirst(text, `(?m)^`+variable+`\s*=\s*`+value)
		}
		return findFirst(text[call:], `\b`+name+`\s*=\s*`+value)
	}
	const list = `[\[(]((?:"[^"]*"|'[^']*'|[^\])"'])*)`
	requirements := findAll(argument("install_requires", list), quoted)
	return manifest{
		ecosystem:    pythonEcosystem,
		name:         argument("name", quoted),
		description:  argument("description", `\(?\s*`+quoted),
		dependencies: requirementNames(requirements),
	}
}

// gradleProject gives no name, since a Gradle project is known to the others by its folder.
func gradleProject(text string) manifest {
	const (
		configuration = `\b(?:\w*(?:[iI]mplementation|[aA]pi|[cC]ompile|[cC]ompileOnly|[rR]untimeOnly|Processor)|kapt|ksp)[ \t(]+(?:platform\()?`

		coordinates  = `["']([\w.-]+):([\w.-]+)`                                   // "group:artifact:1.0"
		project      = `project\(\s*(?:path\s*[:=]\s*)?["'][\w:.-]*?([\w.-]+)["']` // project(":libs:core")
		groupAndName = `group\s*[:=]\s*` + quoted + `,\s*name\s*[:=]\s*` + quoted  // group: "g", name: "a"
		catalog      = `(libs\.[\w.]+)`                                            // libs.okhttp
		accessor     = `projects\.(?:\w+\.)*(\w+)`                                 // projects.libs.core
	)
	notation := strings.Join([]string{coordinates, project, groupAndName, catalog, accessor}, "|")
	text = withoutComments(text, "//")
	return manifest{
		ecosystem:    "Gradle project",
		description:  findFirst(text, `(?m)^description\s*=?\s*`+quoted),
		dependencies: findAll(text, configuration+`(?:`+notation+`)`),
	}
}

func sbtProject(text string) manifest {
	text = withoutComments(text, "//")
	name := findFirst(text, `(?m)^(?:ThisBuild\s*/\s*)?name\s*:=\s*`+quoted)
	// A build with just one project takes its name.
	if names := findAll(text, `\bname\s*:=\s*`+quoted); len(names) == 1 {
		name = names[0]
	}
	return manifest{
		ecosystem:    "sbt project",
		name:         name,
		description:  findFirst(text, `\bdescription\s*:=\s*`+quoted),
		dependencies: findAll(text, `"([\w.-]+)"\s*%{1,3}\s*"([\w.-]+)"\s*%`),
	}
}

func cmakeProject(text string) manifest {
	text = withoutComments(text, "#")
	arguments := findFirst(text, `(?im)^\s*project\s*\(((?:"[^"]*"|[^)"])+)`)
	if arguments == "" {
		return manifest{}
	}
	return manifest{
		ecosystem:    "CMake project",
		name:         findFirst(arguments, `^\s*"?([\w.+-]+)(?:["\s]|$)`),
		description:  findFirst(arguments, `\bDESCRIPTION\s+`+quoted),
		dependencies: findAll(text, `(?i)\b(?:find_package|FetchContent_Declare)\s*\(\s*([\w.+-]+)`),
	}
}

func swiftPackage(text string) manifest {
	text = withoutComments(text, "//")
	if !strings.Contains(text, "PackageDescription") {
		return manifest{}
	}
	return manifest{
		ecosystem:    "Swift package",
		name:         findFirst(text, `\bPackage\s*\(\s*name:\s*`+quoted),
		dependencies: findAll(text, `\.package\s*\([^)]*?(?:url|path):\s*"[^"]*?([\w.-]+?)(?:\.git)?/?"`),
	}
}

func rubyGem(text string) manifest {
	text = withoutComments(text, "#")
	const value = `(?:` + quoted + `|%[qQ]?[{<(]([^}>)]*))`
	return manifest{
		ecosystem:    "Ruby gem",
		name:         findFirst(text, `(?:\.name\s*=|Specification\.new)[ \t(]*`+value),
		description:  cmp.Or(findFirst(text, `\.summary\s*=\s*`+value), findFirst(text, `\.description\s*=\s*`+value)),
		dependencies: findAll(text, `\.add_(?:\w+_)?dependency[ \t(]*`+value),
	}
}
