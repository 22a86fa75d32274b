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
	ecosystem   string // empty if the file declares no package
	name, about string
	needs       []string
	broken      bool
}

func manifestReader(base string) reader {
	switch base {
	case "go.mod":
		return declares(goModule)
	case "package.json":
		return declares(npmPackage)
	case "composer.json":
		return declares(composerPackage)
	case "cargo.toml":
		return declares(crate)
	case "pyproject.toml":
		return declares(pyproject)
	case "setup.cfg":
		return declares(setupConfig)
	case "setup.py":
		return declares(setupScript)
	case "pom.xml":
		return declares(mavenProject)
	case "build.gradle", "build.gradle.kts":
		return declares(gradleProject)
	case "build.sbt":
		return declares(sbtProject)
	case "cmakelists.txt":
		return declares(cmakeProject)
	case "package.swift":
		return declares(swiftPackage)
	}
	switch path.Ext(base) {
	case ".gemspec":
		return declares(gem)
	case ".csproj", ".fsproj", ".vbproj":
		return readDotnet
	case ".yaml", ".yml":
		if strings.HasPrefix(strings.TrimPrefix(base, "docker-"), "compose") {
			return readCompose
		}
	}
	return nil
}

func declares(parse func(text string) manifest) reader {
	const longest = 256 << 10 // the TOML parser's time grows with the square of a table's size
	return func(file *outline.File, text string) bool {
		file.Partial, text = len(text) > longest, text[:min(len(text), longest)]
		return parse(text).describe(file, text)
	}
}

func (m manifest) describe(file *outline.File, text string) bool {
	const mostNeeds = 500 // each costs some searches of the text
	if m.ecosystem == "" {
		return false
	}
	file.Language, file.Partial = "Manifest", file.Partial || m.broken || len(m.needs) > mostNeeds
	name := cmp.Or(oneLine(m.name), path.Base(path.Dir(file.Path)))
	file.Defs = append(file.Defs, outline.Def{
		Name: name, Kind: outline.Service, Flags: outline.Public, Line: lineOf(text, m.name), EndLine: file.Defs[0].EndLine,
		Signature: m.ecosystem, Doc: oneLine(m.about),
	})
	slices.Sort(m.needs)
	for _, need := range slices.Compact(m.needs[:min(len(m.needs), mostNeeds)]) {
		if need != "" && need != name {
			file.Imports = append(file.Imports, outline.Import{Module: need, Line: lineOf(text, need)})
		}
	}
	slices.SortStableFunc(file.Imports, func(a, b outline.Import) int { return cmp.Compare(a.Line, b.Line) })
	return true
}

// lineOf finds the likeliest place of a name, since few of the formats' parsers tell. Of group:artifact it seeks the artifact.
func lineOf(text, name string) int32 {
	name = name[strings.LastIndexByte(name, ':')+1:]
	for _, form := range []string{`"%s"`, "'%s'", ">%s<", "\n%s ", "\n%s.", ":%s:", "%s ", "%s"} {
		if at := strings.Index(text, fmt.Sprintf(form, name)); at >= 0 && name != "" {
			return int32(strings.Count(text[:at+1], "\n") + 1)
		}
	}
	return 1
}

func readCompose(file *outline.File, text string) bool {
	root, whole := parseTree(text)
	file.Language, file.Partial = "Manifest", !whole
	for name, service := range root.get("services").entries() {
		def := outline.Def{Name: oneLine(name.Value), Kind: outline.Service, Signature: "Compose service"}
		def.Line, def.EndLine = span(name, service)
		if folder := cmp.Or(service.get("build").get("context").Value, service.get("build").Value); folder != "" {
			def.Doc = "built from " + folder
		} else if image := service.get("image").Value; image != "" {
			def.Doc = "image " + image
		}
		file.Defs = append(file.Defs, def)
		for _, need := range service.get("depends_on").names() {
			file.Imports = append(file.Imports, outline.Import{Module: need.Value, Line: int32(need.Line)})
		}
	}
	return len(file.Defs) > 1 || !whole && strings.Contains(text, "services:")
}
