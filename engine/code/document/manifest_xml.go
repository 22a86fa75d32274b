package document

// This file reads the manifests that are XML.

import (
	"cmp"
	"encoding/xml"
	"io"
	"path"
	"strings"

	"mesh/engine/code/outline"
)

// decodeXML fills in as much as it can read, even when it returns an error.
func decodeXML(text string, into any) error {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.Entity = xml.HTMLEntity
	decoder.CharsetReader = func(_ string, in io.Reader) (io.Reader, error) { return in, nil } // it is UTF-8 by now
	return decoder.Decode(into)
}

func mavenProject(text string) manifest {
	type coordinates struct {
		Group    string `xml:"groupId"`
		Artifact string `xml:"artifactId"`
	}
	var pom struct {
		coordinates
		Parent       coordinates   `xml:"parent"`
		Description  string        `xml:"description"`
		Dependencies []coordinates `xml:"dependencies>dependency"`
	}
	err := decodeXML(text, &pom)
	m := manifest{ecosystem: "Maven project", description: pom.Description, broken: err != nil}

	// A name is group:artifact, and the group may be inherited.
	name := func(c coordinates) string {
		group := strings.TrimSpace(c.Group)
		if group == "" || group == "${project.groupId}" || group == "${project.parent.groupId}" {
			group = strings.TrimSpace(cmp.Or(pom.Group, pom.Parent.Group))
		}
		return strings.Trim(group+":"+strings.TrimSpace(c.Artifact), ":")
	}
	m.name = name(pom.coordinates)
	for _, dependency := range pom.Dependencies {
		m.dependencies = append(m.dependencies, name(dependency))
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
	err := decodeXML(text, &project)
	m := manifest{ecosystem: ".NET project", name: project.ID, description: project.Description, broken: err != nil}
	if m.name == "" || strings.Contains(m.name, "$(") {
		m.name = projectName(file.Path)
	}
	for _, dependency := range project.Packages {
		m.dependencies = append(m.dependencies, dependency.Include)
	}
	for _, dependency := range project.Projects {
		if dependency.Include != "" {
			m.dependencies = append(m.dependencies, projectName(dependency.Include))
		}
	}
	return m.addTo(file, text)
}

// projectName is the name of a .NET project's file, without its folder and extension.
func projectName(file string) string {
	base := path.Base(strings.ReplaceAll(file, `\`, "/"))
	return strings.TrimSuffix(base, path.Ext(file))
}
