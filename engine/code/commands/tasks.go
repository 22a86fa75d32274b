package commands

import (
	"encoding/json"
	"strings"

	"github.com/tailscale/hujson"
	"gopkg.in/yaml.v3"

	"mesh/engine/lazy"
)

// format is a kind of file that declares tasks. Its value lists the names that such a file may have.
type format string

const (
	makefile     format = "GNUmakefile makefile Makefile Makefile.am Makefile.in"
	justfile     format = "justfile Justfile JUSTFILE .justfile"
	taskfile     format = "Taskfile.yml taskfile.yml Taskfile.yaml taskfile.yaml Taskfile.dist.yml Taskfile.dist.yaml"
	packageJSON  format = "package.json"
	denoJSON     format = "deno.json deno.jsonc"
	composerJSON format = "composer.json"
	rakefile     format = "Rakefile rakefile Rakefile.rb"
)

// taskFile is a folder's file of one format.
type taskFile struct {
	format format
	folder string
}

// taskList is what such a file declares.
type taskList struct {
	source  string
	recipes map[string]string // by the task's name, with the tasks that it depends on
	isOpen  bool              // there may be more tasks than Mesh can see
}

var (
	makeRule = lazy.Regexp(`(?m)^([\w.%/-][\w.%/ \t-]*)::?([^=\n:][^=\n]*|[^=\n]*#.*|)$((?:\n\t.*)*)`)
	// justRule leaves out a recipe that needs an argument.
	justRule = lazy.Regexp(`(?m)^@?([\w-]+)(?:[ \t]+(?:\*\$?\w+|[+*]?\$?\w+=(?:"[^"\n]*"|'[^'\n]*'|\S+?)))*[ \t]*:([^=\n].*|)$((?:\n[ \t].*)*)`)
	// hiddenTasks are those of another file, a pattern or a variable.
	hiddenTasks = lazy.Regexp(`(?m)^(-?include|import|mod)\b|^(%|\$[({]\w+[)}]):`)
	rakeTask    = lazy.Regexp(`(?m)^(?:task[ (]+:?['"]?|\s*\w+::(?:\w+::)?(?:Test|Rake)Task\.(?:new|create)\b[ (]*:?['"]?)(\w*)(.*)`)
)

// taskList reads a file's tasks once.
func (t *tree) taskList(file taskFile) taskList {
	if file.format == "" {
		return taskList{isOpen: true}
	}
	list, ok := t.tasks[file]
	if ok {
		return list
	}
	list.source = t.first(file.folder, strings.Fields(string(file.format))...)
	text := t.text(list.source)
	switch {
	case text == "":
	case file.format == makefile:
		list.recipes = ruleRecipes(makeRule().FindAllStringSubmatch(strings.ReplaceAll(text, "\\\n", " "), -1))
		list.isOpen = strings.HasSuffix(list.source, ".am") || hiddenTasks().MatchString(text)
	case file.format == justfile:
		list.recipes = ruleRecipes(justRule().FindAllStringSubmatch(text, -1))
		list.isOpen = hiddenTasks().MatchString(text)
	case file.format == taskfile:
		list.recipes = taskfileRecipes(text)
	case file.format == rakefile:
		list.recipes = rakeRecipes(text)
		list.isOpen = true
	default:
		list.recipes = jsonRecipes(text)
	}
	t.tasks[file] = list
	return list
}

// ruleRecipes takes matches of a rule's names, its dependencies and its lines.
func ruleRecipes(rules [][]string) map[string]string {
	recipes := map[string]string{}
	for _, rule := range rules {
		dependencies, _, _ := strings.Cut(rule[2], "#")
		recipe := strings.TrimSpace(asCalls(strings.Fields(dependencies)) + rule[3])
		for name := range strings.FieldsSeq(rule[1]) {
			if len(recipe) > len(recipes[name]) || recipes[name] == "" { // a target may have several rules
				recipes[name] = recipe
			}
		}
	}
	return recipes
}

// asCalls writes a task's dependencies as lines of its recipe.
func asCalls(dependencies []string) string {
	var lines strings.Builder
	for _, name := range dependencies {
		lines.WriteString("run " + name + "\n")
	}
	return lines.String()
}

func taskfileRecipes(text string) map[string]string {
	var file struct{ Tasks yaml.Node }
	if err := yaml.Unmarshal([]byte(text), &file); err != nil {
		return nil
	}
	recipes := map[string]string{}
	for name := range entries(&file.Tasks) {
		recipes[name] = ""
	}
	return recipes
}

func rakeRecipes(text string) map[string]string {
	recipes := map[string]string{}
	for _, match := range rakeTask().FindAllStringSubmatch(text, -1) {
		name := match[1]
		if name == "" || name == "do" { // the library's own name for its task
			name = "test"
			if !strings.Contains(match[0], "TestTask") {
				name = "spec"
			}
		}
		if !strings.Contains(match[0], "RakeTask") || strings.Contains(match[0], "RSpec") {
			recipes[name] = asCalls(nameParts(match[2]))
		}
	}
	return recipes
}

// jsonRecipes reads the scripts of npm and Composer, and the tasks of Deno. A recipe that is no string stays as JSON.
func jsonRecipes(text string) map[string]string {
	if mayNestDeeply(text) {
		return nil
	}
	standard, err := hujson.Standardize([]byte(text))
	if err != nil {
		return nil
	}
	var file struct{ Scripts, Tasks map[string]json.RawMessage }
	if err := json.Unmarshal(standard, &file); err != nil {
		return nil
	}
	if file.Scripts == nil {
		file.Scripts = file.Tasks
	}
	recipes := map[string]string{}
	for name, raw := range file.Scripts {
		recipe := string(raw)
		_ = json.Unmarshal(raw, &recipe)
		if recipe != "" {
			recipes[name] = recipe
		}
	}
	return recipes
}

// mayNestDeeply guards the parsers of JSON and TOML, whose stacks grow with each bracket.
func mayNestDeeply(text string) bool {
	const mostBrackets = 5000
	return strings.Count(text, "[")+strings.Count(text, "{") > mostBrackets
}
