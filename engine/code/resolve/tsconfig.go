package resolve

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"mesh/engine/code/outline"
)

// maxConfigs is how many files one tsconfig may extend, directly or not.
const maxConfigs = 16

// mappingsIn gives those of one kind that the manifest at a path has.
func (r *resolver) mappingsIn(manifest string, kind outline.MappingKind) []outline.Mapping {
	var mappings []outline.Mapping
	for _, at := range r.lookup(byManifest.with(manifest)) {
		for _, m := range r.files[at.File].Mappings {
			if m.Kind == kind {
				mappings = append(mappings, m)
			}
		}
	}
	return mappings
}

// mapped gives the targets of the pattern that fits a name best: the name itself, or else the one with the most before its star.
func mapped(mappings []outline.Mapping, name string) []string {
	var targets []string
	best := -1
	for _, m := range mappings {
		before, after, hasStar := strings.Cut(m.Pattern, "*")
		middle, starts := strings.CutPrefix(name, before)
		middle, ends := strings.CutSuffix(middle, after)
		score := len(before)
		if !hasStar {
			score++
		}
		if !starts || !ends || !hasStar && middle != "" || score < best {
			continue
		}
		if score > best {
			best = score
			targets = nil
		}
		targets = append(targets, strings.ReplaceAll(m.Target, "*", middle))
	}
	return targets
}

// tsconfig is what a tsconfig.json and those that it extends say of imports.
type tsconfig struct {
	folder      string
	baseFolder  string // empty if it is not set
	paths       []outline.Mapping
	pathsFolder string // that of the file which has the paths
}

// configuredModule finds a module by the paths and base folder of the tsconfig files around a file, the nearest first.
func (r *resolver) configuredModule(from int32, imported string) value {
	for folder := range foldersAbove(r.files[from].Path) {
		for _, config := range memoize(r.configCache, folder, func() []tsconfig { return r.configsIn(from, folder) }) {
			for _, target := range mapped(config.paths, imported) {
				full := config.locate(cmp.Or(config.baseFolder, config.pathsFolder), target)
				if v := r.javaScriptModuleIn(from, []string{"."}, full); v.found() {
					return v
				}
			}
			if config.baseFolder == "" {
				continue
			}
			if v := r.javaScriptModuleIn(from, []string{config.baseFolder}, imported); v.found() {
				return v
			}
		}
	}
	return value{}
}

// locate turns a path in a setting into one from the top of the work tree.
func (c tsconfig) locate(folder, target string) string {
	if rest, found := strings.CutPrefix(target, "${configDir}"); found {
		return path.Join(c.folder, rest)
	}
	return path.Join(folder, target)
}

// configsIn reads a folder's tsconfig, and those beside it to which that hands its files, such as tsconfig.app.json.
func (r *resolver) configsIn(from int32, folder string) []tsconfig {
	main := path.Join(folder, "tsconfig.json")
	files := []string{main, path.Join(folder, "jsconfig.json")}
	for _, project := range r.mappingsIn(main, outline.Project) {
		if file := path.Join(folder, project.Target); path.Dir(file) == folder {
			files = append(files, file)
		}
	}

	var configs []tsconfig
	for _, file := range files {
		if config := r.readConfig(from, file); config.baseFolder != "" || config.paths != nil {
			configs = append(configs, config)
		}
	}
	return configs
}

// readConfig takes each setting from the first file that has it. A file comes before those it extends, and of those the last is first.
func (r *resolver) readConfig(from int32, file string) tsconfig {
	config := tsconfig{folder: path.Dir(file)}
	queue := []string{file}
	for read := 0; len(queue) > 0 && read < maxConfigs; read++ {
		file, queue = queue[0], queue[1:]
		folder := path.Dir(file)
		if base := r.mappingsIn(file, outline.BaseFolder); base != nil && config.baseFolder == "" {
			config.baseFolder = config.locate(folder, base[0].Target)
		}
		if config.paths == nil {
			config.paths = r.mappingsIn(file, outline.Path)
			config.pathsFolder = folder
		}
		for _, extended := range r.mappingsIn(file, outline.Extends) {
			queue = slices.Insert(queue, 0, r.extendedConfig(from, folder, extended.Target))
		}
	}
	return config
}

// extendedConfig gives the path of a tsconfig that is named by a relative path, or through one of the project's packages.
func (r *resolver) extendedConfig(from int32, folder, name string) string {
	if !strings.HasPrefix(name, ".") {
		pkg, rest := cutPackage(name)
		found := false
		folder, found = r.serviceFolder(from, pkg, "package.json")
		if !found {
			return ""
		}
		name = cmp.Or(rest, "tsconfig")
	}
	return path.Join(folder, strings.TrimSuffix(name, ".json")+".json")
}
