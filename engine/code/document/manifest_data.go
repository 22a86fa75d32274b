package document

// This file reads the manifests that are plain data: go.mod, JSON, TOML and INI.

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	// BurntSushi/toml, which reads Mesh's own settings, would serve worse here. It returns nothing of a
	// file with an error, so a crate would lose its name and dependencies during a merge conflict. Its memory also grows with
	// the square of the nesting: for one dotted key of 8 KB it allocates 670 MB, where this library takes 1 MB.
	"github.com/pelletier/go-toml/v2"
	"golang.org/x/mod/modfile"
	"gopkg.in/ini.v1"
)

func goModule(text string) manifest {
	m := manifest{ecosystem: "Go module", name: modfile.ModulePath([]byte(text))}
	file, err := modfile.ParseLax("go.mod", []byte(text), nil)
	if err != nil {
		m.broken = true
		return m
	}
	for _, dependency := range file.Require {
		if !dependency.Indirect {
			m.dependencies = append(m.dependencies, dependency.Mod.Path)
		}
	}
	return m
}

func npmPackage(text string) manifest {
	return jsonPackage(text, "npm package", "dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
}

func composerPackage(text string) manifest {
	m := jsonPackage(text, "Composer package", "require", "require-dev")
	// The names without a vendor are PHP and its extensions.
	m.dependencies = slices.DeleteFunc(m.dependencies, func(name string) bool { return !strings.Contains(name, "/") })
	return m
}

// jsonPackage reads a manifest that has its dependencies under some keys.
func jsonPackage(text, ecosystem string, lists ...string) manifest {
	root, whole := parseTree(text)
	m := manifest{ecosystem: ecosystem, name: root.get("name").Value, description: root.get("description").Value, broken: !whole}
	for _, list := range lists {
		for _, dependency := range root.get(list).names() {
			m.dependencies = append(m.dependencies, dependency.Value)
		}
	}
	return m
}

// versions maps a dependency to its version, which is a string or a table.
type versions map[string]any

type crateDependencies struct {
	Dependencies versions
	Dev          versions `toml:"dev-dependencies"`
	Build        versions `toml:"build-dependencies"`
}

// names lists the crates under their own names, even those that the manifest renames.
func (c crateDependencies) names() []string {
	var names []string
	for _, list := range []versions{c.Dependencies, c.Dev, c.Build} {
		for name, version := range list {
			table, _ := version.(map[string]any)
			original, _ := table["package"].(string)
			names = append(names, cmp.Or(original, name))
		}
	}
	return names
}

func rustCrate(text string) manifest {
	var cargo struct {
		crateDependencies
		Package struct {
			Name        string
			Description any // a table when the workspace gives it
		}
		Workspace *crateDependencies
		Target    map[string]crateDependencies
	}
	err := toml.Unmarshal([]byte(text), &cargo)
	m := manifest{ecosystem: "Rust crate", name: cargo.Package.Name, broken: err != nil}
	m.description, _ = cargo.Package.Description.(string)

	m.dependencies = cargo.names()
	for _, target := range cargo.Target {
		m.dependencies = append(m.dependencies, target.names()...)
	}
	if m.name == "" && cargo.Workspace != nil {
		m.ecosystem = "Cargo workspace"
		m.dependencies = append(m.dependencies, cargo.Workspace.names()...)
	}
	return m
}

const pythonEcosystem = "Python package"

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
	project := file.Project
	poetry := file.Tool.Poetry
	if err == nil && project.Name == "" && poetry.Name == "" && poetry.Dependencies == nil {
		return manifest{} // only tools' settings
	}

	delete(poetry.Dependencies, "python")
	requirements := slices.AppendSeq(project.Dependencies, maps.Keys(poetry.Dependencies))
	for _, extra := range project.Optional {
		requirements = append(requirements, extra...)
	}
	return manifest{
		ecosystem:    pythonEcosystem,
		name:         cmp.Or(project.Name, poetry.Name),
		description:  cmp.Or(project.Description, poetry.Description),
		dependencies: requirementNames(requirements),
		broken:       err != nil,
	}
}

func setupConfig(text string) manifest {
	options := ini.LoadOptions{
		AllowPythonMultilineValues: true,
		SkipUnrecognizableLines:    true,
		Insensitive:                true,
		SpaceBeforeInlineComment:   true,
	}
	file, err := ini.LoadSources(options, []byte(text))
	if err != nil {
		return manifest{}
	}
	metadata := file.Section("metadata")
	if !metadata.HasKey("name") {
		return manifest{} // only tools' settings
	}

	requirements := file.Section("options").Key("install_requires").Value()
	return manifest{
		ecosystem:    pythonEcosystem,
		name:         metadata.Key("name").Value(),
		description:  metadata.Key("description").Value(),
		dependencies: requirementNames(strings.Split(requirements, "\n")),
	}
}

// requirementNames takes the names from lines like "httpx[http2] >=0.27".
func requirementNames(lines []string) []string {
	for i, line := range lines {
		line = strings.TrimSpace(line) + " "
		lines[i] = line[:strings.IndexAny(line, " \t[(<>=!~;@#")]
	}
	return lines
}
