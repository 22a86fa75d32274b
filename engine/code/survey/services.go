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

	lines int // of the core code in its folder
}

// servicesIn lists the services that the manifests among some files declare.
func servicesIn(files []*index.File) (services []index.Symbol) {
	for _, f := range files {
		if f.Language != "Manifest" {
			continue
		}
		for _, s := range f.Symbols() {
			if s.Def().Kind == outline.Service {
				services = append(services, s)
			}
		}
	}
	return services
}

// services lists the scope's services, those with the most code first.
func (sc *scope) services() ([]Service, error) {
	all := servicesIn(sc.Files)
	names := serviceNames(all)
	lines := sc.linesByService(all)

	var services []Service
	for _, s := range servicesIn(without(sc.files, isAuxiliary)) {
		texts, err := sc.Texts(s.File)
		if err != nil {
			return nil, err
		}
		service := describeService(s, texts[s.N])
		service.Needs = needsOf(s, names)
		service.lines = lines[path.Dir(s.File.Path)]
		if !slices.ContainsFunc(services, service.isSame) {
			services = append(services, service)
		}
	}
	slices.SortStableFunc(services, func(a, b Service) int { return cmp.Compare(b.lines, a.lines) })
	return services, nil
}

func (s Service) isSame(other Service) bool {
	return s.Name == other.Name && s.Kind == other.Kind && s.Path == other.Path
}

// serviceNames maps what a manifest may call each service to its name.
func serviceNames(services []index.Symbol) map[string]string {
	names := map[string]string{}
	for _, s := range services {
		name := s.Def().Name
		names[name] = name
		if file := path.Base(s.File.Path); strings.HasSuffix(file, "proj") { // .NET projects refer to each other by file
			names[strings.TrimSuffix(file, path.Ext(file))] = name
		}
	}
	return names
}

// linesByService counts the core's lines by the folder of the innermost service that holds them.
func (sc *scope) linesByService(services []index.Symbol) map[string]int {
	lines := map[string]int{}
	for _, s := range services {
		lines[path.Dir(s.File.Path)] = 0
	}
	for _, f := range sc.core {
		if dir, found := innermostFolder(lines, f); found {
			lines[dir] += f.Lines
		}
	}
	return lines
}

func describeService(s index.Symbol, text index.Text) Service {
	const longestAbout = 100
	name := s.Def().Name
	service := Service{Name: name, Kind: text.Signature}
	if name == "." { // a nameless one at the top
		service.Name = s.File.Path
	}
	if dir := path.Dir(s.File.Path); dir != "." && dir != name {
		service.Path = dir
	}
	if firstSentence, _, _ := strings.Cut(text.Doc, ". "); len(firstSentence) <= longestAbout {
		service.About = firstSentence
	}
	return service
}

// needsOf lists the services of the work tree that one depends on.
func needsOf(s index.Symbol, names map[string]string) []string {
	def := s.Def()
	isOnlyService := s.File.Size() == 2 // the file and the service
	var needs []string
	for _, dependency := range s.File.Outline().Imports {
		isOwn := isOnlyService || def.Line <= dependency.Line && dependency.Line <= def.EndLine
		if isOwn && names[dependency.Module] != "" {
			needs = append(needs, names[dependency.Module])
		}
	}
	return needs
}
