package document

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"mesh/engine/code/outline"
)

// manifest is what a package says of itself.
type manifest struct {
	ecosystem    string // empty if the file declares no package
	name         string
	description  string
	dependencies []string
	broken       bool // it has syntax errors
}

// manifestReader picks a reader by a file's name in lower case. It returns nil if the file is no manifest.
func manifestReader(base string) reader {
	switch base {
	case "go.mod":
		return readerOf(goModule)
	case "package.json":
		return readPackageJSON
	case "composer.json":
		return readerOf(composerPackage)
	case "cargo.toml":
		return readerOf(rustCrate)
	case "pyproject.toml":
		return readerOf(pyproject)
	case "setup.cfg":
		return readerOf(setupConfig)
	case "setup.py":
		return readerOf(setupScript)
	case "pom.xml":
		return readerOf(mavenProject)
	case "build.gradle", "build.gradle.kts":
		return readerOf(gradleProject)
	case "build.sbt":
		return readerOf(sbtProject)
	case "cmakelists.txt":
		return readerOf(cmakeProject)
	case "package.swift":
		return readerOf(swiftPackage)
	}
	switch path.Ext(base) {
	case ".gemspec":
		return readerOf(rubyGem)
	case ".csproj", ".fsproj", ".vbproj":
		return readDotnet
	case ".yaml", ".yml":
		if strings.HasPrefix(strings.TrimPrefix(base, "docker-"), "compose") {
			return readCompose
		}
	}
	return nil
}

// readerOf makes a reader from the parser of one kind of manifest.
func readerOf(parse func(text string) manifest) reader {
	const longest = 256 << 10 // the TOML parser's time grows with the square of a table's size
	return func(file *outline.File, text string) bool {
		if len(text) > longest {
			file.Partial = true
			text = text[:longest]
		}
		return parse(text).addTo(file, text)
	}
}

// addTo outlines the package as a service that imports its dependencies. It reports whether there is a package.
func (m manifest) addTo(file *outline.File, text string) bool {
	const mostDependencies = 500 // each costs some searches of the text
	if m.ecosystem == "" {
		return false
	}
	file.Language = "Manifest"
	if m.broken || len(m.dependencies) > mostDependencies {
		file.Partial = true
	}

	name := cmp.Or(oneLine(m.name), path.Base(path.Dir(file.Path)))
	file.Defs = append(file.Defs, outline.Def{
		Name:      name,
		Kind:      outline.Service,
		Flags:     outline.Public,
		Line:      lineOf(text, m.name),
		EndLine:   file.Defs[0].EndLine,
		Signature: m.ecosystem,
		Doc:       oneLine(m.description),
	})

	slices.Sort(m.dependencies)
	kept := m.dependencies[:min(len(m.dependencies), mostDependencies)]
	for _, dependency := range slices.Compact(kept) {
		if dependency != "" && dependency != name {
			file.Imports = append(file.Imports, outline.Import{Module: dependency, Line: lineOf(text, dependency)})
		}
	}
	slices.SortStableFunc(file.Imports, func(a, b outline.Import) int { return cmp.Compare(a.Line, b.Line) })
	return true
}

// lineOf finds the line on which a name is likeliest to be declared, since few of the formats' parsers tell.
func lineOf(text, name string) int32 {
	name = name[strings.LastIndexByte(name, ':')+1:] // of group:artifact, the artifact
	if name == "" {
		return 1
	}
	for _, form := range []string{`"%s"`, "'%s'", ">%s<", "\n%s ", "\n%s.", ":%s:", "%s ", "%s"} {
		if at := strings.Index(text, fmt.Sprintf(form, name)); at >= 0 {
			return int32(strings.Count(text[:at+1], "\n") + 1)
		}
	}
	return 1
}
