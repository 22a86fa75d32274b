package document

// Manifests that are data, each read by its format's parser.

import (
	"cmp"
	"encoding/xml"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/mod/modfile"
	"gopkg.in/ini.v1"

	"mesh/engine/code/outline"
)

func goModule(text string) manifest {
	m := manifest{ecosystem: "Go module", name: modfile.ModulePath([]byte(text))}
	file, err := modfile.ParseLax("go.mod", []byte(text), nil)
	if m.broken = err != nil; m.broken {
		return m
	}
	for _, need := range file.Require {
		if !need.Indirect {
			m.needs = append(m.needs, need.Mod.Path)
		}
	}
	return m
}

func npmPackage(text string) manifest {
	return jsonPackage(text, "npm package", "dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
}

func composerPackage(text string) manifest {
	m := jsonPackage(text, "Composer package", "require", "require-dev")
	m.needs = slices.DeleteFunc(m.needs, func(need string) bool { return !strings.Contains(need, "/") }) // PHP and its extensions
	return m
}

func jsonPackage(text, ecosystem string, lists ...string) manifest {
	root, whole := parseTree(text)
	m := manifest{ecosystem: ecosystem, name: root.get("name").Value, about: root.get("description").Value, broken: !whole}
	for _, list := range lists {
		for _, need := range root.get(list).names() {
			m.needs = append(m.needs, need.Value)
		}
	}
	return m
}

// versions maps a dependency to its version, which is a string or a table.
type versions map[string]any

type crateNeeds struct {
	Dependencies versions
	Dev          versions `toml:"dev-dependencies"`
	Build        versions `toml:"build-dependencies"`
}

func crate(text string) manifest {
	var cargo struct {
		crateNeeds
		Package struct {
			Name        string
			Description any // a table when the workspace gives it
		}
		Workspace *crateNeeds
		Target    map[string]crateNeeds
	}
	err := toml.Unmarshal([]byte(text), &cargo)
	m := manifest{ecosystem: "Rust crate", name: cargo.Package.Name, broken: err != nil}
	m.about, _ = cargo.Package.Description.(string)
	lists := append(slices.Collect(maps.Values(cargo.Target)), cargo.crateNeeds)
	if m.name == "" && cargo.Workspace != nil {
		m.ecosystem, lists = "Cargo workspace", append(lists, *cargo.Workspace)
	}
	for _, list := range lists {
		for _, needs := range []versions{list.Dependencies, list.Dev, list.Build} {
			for name, version := range needs {
				table, _ := version.(map[string]any)
				renamed, _ := table["package"].(string)
				m.needs = append(m.needs, cmp.Or(renamed, name))
			}
		}
	}
	return m
}

const python = "Python package"

func pyproject(text string) manifest {
	var file struct {
		Project struct {
			Name, Description string
			Dependencies      []string
			Optional          map[string][]string `toml:"optional-dependencies"`
		}
		Tool struct {
			Poetry struct {
				Name, Description string
				Dependencies      versions
			}
		}
	}
	err := toml.Unmarshal([]byte(text), &file)
	project, poetry := file.Project, file.Tool.Poetry
	if err == nil && project.Name == "" && poetry.Name == "" && poetry.Dependencies == nil {
		return manifest{} // only tools' settings
	}
	delete(poetry.Dependencies, "python")
	needs := slices.AppendSeq(project.Dependencies, maps.Keys(poetry.Dependencies))
	for _, extra := range project.Optional {
		needs = append(needs, extra...)
	}
	return manifest{python, cmp.Or(project.Name, poetry.Name), cmp.Or(project.Description, poetry.Description), requirements(needs), err != nil}
}

func setupConfig(text string) manifest {
	file, err := ini.LoadSources(ini.LoadOptions{AllowPythonMultilineValues: true, SkipUnrecognizableLines: true, Insensitive: true, SpaceBeforeInlineComment: true}, []byte(text))
	if err != nil || !file.Section("metadata").HasKey("name") {
		return manifest{}
	}
	metadata, needs := file.Section("metadata"), file.Section("options").Key("install_requires").Value()
	return manifest{python, metadata.Key("name").Value(), metadata.Key("description").Value(), requirements(strings.Split(needs, "\n")), false}
}

// requirements takes the names from lines like "httpx[http2] >=0.27".
func requirements(lines []string) []string {
	for i, line := range lines {
		line = strings.TrimSpace(line) + " "
		lines[i] = line[:strings.IndexAny(line, " \t[(<>=!~;@#")]
	}
	return lines
}

func decodeXML(text string, into any) (broken bool) {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.Entity = xml.HTMLEntity
	decoder.CharsetReader = func(_ string, in io.Reader) (io.Reader, error) { return in, nil } // it is UTF-8 by now
	return decoder.Decode(into) != nil
}

func mavenProject(text string) manifest {
	type coordinates struct {
		Group    string `xml:"groupId"`
		Artifact string `xml:"artifactId"`
	}
	var pom struct {
		coordinates
		Parent      coordinates   `xml:"parent"`
		Description string        `xml:"description"`
		Needs       []coordinates `xml:"dependencies>dependency"`
	}
	m := manifest{ecosystem: "Maven project", broken: decodeXML(text, &pom)}
	name := func(c coordinates) string {
		group := strings.TrimSpace(c.Group)
		if group == "" || group == "${project.groupId}" || group == "${project.parent.groupId}" {
			group = strings.TrimSpace(cmp.Or(pom.Group, pom.Parent.Group))
		}
		return strings.Trim(group+":"+strings.TrimSpace(c.Artifact), ":")
	}
	m.name, m.about = name(pom.coordinates), pom.Description
	for _, need := range pom.Needs {
		m.needs = append(m.needs, name(need))
	}
	return m
}

func readDotnet(file *outline.File, text string) bool {
	type reference struct {
		Include string `xml:",attr"`
	}
	var project struct {
		ID          string      `xml:"PropertyGroup>PackageId"`
		Description string      `xml:"PropertyGroup>Description"`
		Packages    []reference `xml:"ItemGroup>PackageReference"`
		Projects    []reference `xml:"ItemGroup>ProjectReference"`
	}
	stem := func(name string) string {
		return strings.TrimSuffix(path.Base(strings.ReplaceAll(name, `\`, "/")), path.Ext(name))
	}
	m := manifest{ecosystem: ".NET project", broken: decodeXML(text, &project)}
	if m.name, m.about = project.ID, project.Description; m.name == "" || strings.Contains(m.name, "$(") {
		m.name = stem(file.Path)
	}
	for _, need := range project.Packages {
		m.needs = append(m.needs, need.Include)
	}
	for _, need := range project.Projects {
		if need.Include != "" {
			m.needs = append(m.needs, stem(need.Include))
		}
	}
	return m.describe(file, text)
}
