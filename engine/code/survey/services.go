package survey

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"mesh/engine/code/index"
	"mesh/engine/code/outline"
)

// Service is what a manifest declares.
type Service struct {
	Name  string   `json:"name"`
	Kind  string   `json:"kind"`
	Path  string   `json:"path,omitempty"` // its folder, unless that is the top or has its name
	About string   `json:"about,omitempty"`
	Needs []string `json:"needs,omitempty"` // other services of this work tree

	lines int
}

func declaredIn(files []*index.File) (services []index.Symbol) {
	for _, f := range files {
		if f.Language == "Manifest" {
			services = append(services, without(f.Symbols(), func(s index.Symbol) bool { return s.Def().Kind != outline.Service })...)
		}
	}
	return services
}

// services lists them by how much of the core they hold.
func (t *terrain) services() (services []Service, err error) {
	const longestAbout = 100
	known, lines := map[string]string{}, map[string]int{}
	for _, s := range declaredIn(t.Files) {
		known[s.Def().Name], lines[path.Dir(s.File.Path)] = s.Def().Name, 0
		if name := path.Base(s.File.Path); strings.HasSuffix(name, "proj") { // .NET projects refer to each other by file
			known[strings.TrimSuffix(name, path.Ext(name))] = s.Def().Name
		}
	}
	for _, f := range t.core {
		if dir, found := nearest(lines, f); found {
			lines[dir] += f.Lines
		}
	}
	for _, s := range declaredIn(without(t.files, isAside)) {
		texts, err := t.Texts(s.File)
		if err != nil {
			return nil, err
		}
		def, dir := s.Def(), path.Dir(s.File.Path)
		service := Service{Name: def.Name, Kind: texts[s.N].Signature, lines: lines[dir]}
		if service.Name == "." { // a nameless one at the top
			service.Name = s.File.Path
		}
		if dir != "." && dir != def.Name {
			service.Path = dir
		}
		if about, _, _ := strings.Cut(texts[s.N].Doc, ". "); len(about) <= longestAbout {
			service.About = about
		}
		for _, need := range s.File.Outline().Imports {
			if own := s.File.Size() == 2 || def.Line <= need.Line && need.Line <= def.EndLine; own && known[need.Module] != "" {
				service.Needs = append(service.Needs, known[need.Module])
			}
		}
		if !slices.ContainsFunc(services, func(other Service) bool {
			return other.Name == service.Name && other.Kind == service.Kind && other.Path == service.Path
		}) {
			services = append(services, service)
		}
	}
	slices.SortStableFunc(services, func(a, b Service) int { return cmp.Compare(b.lines, a.lines) })
	return services, nil
}

// nearest finds the innermost of some folders that holds a file.
func nearest[T any](folders map[string]T, f *index.File) (dir string, found bool) {
	for dir = f.Path; dir != "." && !found; _, found = folders[dir] {
		dir = path.Dir(dir)
	}
	return dir, found
}
