package commands

import (
	"cmp"
	"iter"
	"path"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"mesh/engine/lazy"
)

// ciFiles are the YAML files of CI services. They differ in layout, but all keep their shell under a few keys.
const ciFiles = `.github/workflows/*.y*ml .forgejo/workflows/*.y*ml .gitea/workflows/*.y*ml
	.gitlab-ci.yml .gitlab/ci/*.y*ml .circleci/config.yml azure-pipelines.y*ml .azure-pipelines/*.y*ml
	bitbucket-pipelines.yml .buildkite/pipeline.y*ml .drone.yml .woodpecker.y*ml .woodpecker/*.y*ml
	.cirrus.yml .travis.yml appveyor.yml .appveyor.yml`

const (
	scriptKeys = "run script command commands bash test_script build_script lint_script"
	folderKeys = "working-directory working_directory workingDirectory"
	// dataKeys hold settings, in which a key such as "command" is no step.
	dataKeys = "with env environment variables strategy matrix services docker on parameters inputs deploy"
)

var (
	// asideJob names a file or job that is not the everyday check of a change.
	asideJob = lazy.Regexp(`(?i)release|publish|deploy|nightly|cron|docs?\b|pages|bench|fuzz|codeql|e2e|integration|downstream|` +
		`example|windows|wasm|miri|cross|msrv|minim|sanitiz|valgrind|legacy|\bold|compat|smoke|canary`)
	jenkinsStep = lazy.Regexp(`(?m)^\s*sh\s*\(?\s*(?:'([^'\n]+)'|"([^"\n]+)")`)
)

// step is a call that CI makes.
type step struct {
	call
	aside bool
}

// fromCI gives the commands that CI runs, the plainest first.
func fromCI(t *tree) (candidates []candidate) {
	for pattern := range strings.FieldsSeq(ciFiles) {
		for _, file := range t.glob(pattern) {
			candidates = append(candidates, stepCandidates(t, file, yamlSteps(file, t.text(file)))...)
		}
	}
	candidates = append(candidates, stepCandidates(t, "Jenkinsfile", jenkinsSteps(t.text("Jenkinsfile")))...)
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(len(a.Text), len(b.Text)) })
	return candidates
}

func stepCandidates(t *tree, file string, steps []step) (candidates []candidate) {
	for _, s := range steps {
		if isSideProject(s.folder) {
			continue
		}
		for _, u := range usesOf(t, s.call) {
			c := candidate{Command: Command{Kind: u.kind, Text: s.text, Source: file}, ecosystem: u.ecosystem, folder: s.folder}
			switch {
			case u.isPartial:
				c.rank = partial
			case s.folder != ".":
				c.rank = inSubfolder
			case s.aside:
				c.rank = runAside
			}
			if s.folder != "." {
				c.Text = "cd " + s.folder + " && " + s.text
			}
			// CMake's folder is there only after a build.
			isThere := s.folder == "." || t.has(s.folder) || u.ecosystem == cLanguages && s.folder == "build"
			if isThere && (!u.isPartial || !s.aside && s.folder == ".") {
				candidates = append(candidates, c)
			}
		}
	}
	return candidates
}

// isSideProject reports whether a folder holds something else than the project, such as its examples.
func isSideProject(folder string) bool {
	return slices.ContainsFunc(nameParts(folder), func(part string) bool { return isIn(sideWords, part) })
}

// jenkinsSteps reads a pipeline's one-line steps, unless some of them run in another folder.
func jenkinsSteps(text string) (steps []step) {
	if text == "" || strings.Contains(text, "dir(") {
		return nil
	}
	for _, match := range jenkinsStep().FindAllStringSubmatch(text, -1) {
		s := shell{folder: "."}
		s.read(match[1] + match[2])
		for _, c := range s.calls {
			steps = append(steps, step{call: c})
		}
	}
	return steps
}

// pipeline collects the steps of one YAML file.
type pipeline struct {
	steps  []step
	budget int // bytes of shell that may still be read, since aliases can repeat a script without end
}

// job is what the mappings around a step say of it.
type job struct {
	folder string
	aside  bool
}

func yamlSteps(file, text string) []step {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil || len(document.Content) == 0 {
		return nil
	}
	top := document.Content[0]
	if triggers := child(top, "on"); triggers != nil && !runsOnChanges(triggers) {
		return nil
	}
	p := pipeline{budget: 2 * len(text)}
	p.walk(top, job{folder: ".", aside: asideJob().MatchString(path.Base(file))})
	return p.steps
}

// runsOnChanges reads a workflow's triggers, which are a name, a list or a mapping.
func runsOnChanges(triggers *yaml.Node) bool {
	return slices.ContainsFunc(append([]*yaml.Node{triggers}, triggers.Content...), func(trigger *yaml.Node) bool {
		return isIn("push pull_request pull_request_target merge_group workflow_call", trigger.Value)
	})
}

func (p *pipeline) walk(node *yaml.Node, j job) {
	if node.Kind == yaml.SequenceNode {
		for _, item := range node.Content {
			p.walk(item, j)
		}
		return
	}
	if isDisabled(node) || checksOutAnother(node) || isSpecialBuild(node) {
		return
	}

	j = j.within(node)
	s := shell{folder: j.folder}
	for key, value := range entries(node) {
		switch {
		case key == "before_script":
			p.read(&s, value, 0)
			s.calls = nil // it only prepares, but may change the folder
		case isIn(scriptKeys, key) && value.Kind != yaml.MappingNode:
			p.read(&s, value, 0)
		case !isIn(dataKeys, key):
			p.walk(value, job{folder: j.folder, aside: j.aside || value.Kind == yaml.MappingNode && asideJob().MatchString(key)})
		}
	}
	for _, c := range s.calls {
		p.steps = append(p.steps, step{c, j.aside})
	}
}

// within applies the settings of a workflow, job or step.
func (j job) within(node *yaml.Node) job {
	for _, settings := range []*yaml.Node{child(child(node, "defaults"), "run"), node} {
		for key, value := range entries(settings) {
			if isIn(folderKeys, key) {
				j.folder = enter(".", value.Value)
			}
		}
	}
	if machine := child(node, "runs-on"); machine != nil && strings.HasPrefix(machine.Value, "windows") {
		j.aside = true
	}
	return j
}

// read gives the shell a script, or a list of them.
func (p *pipeline) read(s *shell, script *yaml.Node, depth int) {
	const deepest = 10
	p.budget -= len(script.Value) + 1
	switch {
	case p.budget < 0 || depth > deepest:
	case script.Kind == yaml.AliasNode:
		p.read(s, script.Alias, depth+1)
	case script.Kind == yaml.ScalarNode:
		s.read(script.Value)
	case script.Kind == yaml.SequenceNode && script.Tag != "!reference":
		for _, item := range script.Content {
			p.read(s, item, depth+1)
		}
	}
}

func isDisabled(node *yaml.Node) bool {
	condition := child(node, "if")
	return condition != nil && strings.Trim(condition.Value, "${} ") == "false"
}

// isSpecialBuild reports whether variables change what the compiler builds. Without them, the command would do something else or fail.
func isSpecialBuild(node *yaml.Node) bool {
	for _, key := range []string{"env", "environment", "variables"} {
		for name, value := range entries(child(node, key)) {
			if isIn("GOOS GOARCH GOEXPERIMENT", name) || name == "RUSTFLAGS" && hasPart(value.Value, "cfg z zsanitizer") {
				return true
			}
		}
	}
	return false
}

// checksOutAnother reports whether a job works on another repository, whose commands are not this one's.
func checksOutAnother(job *yaml.Node) bool {
	steps := child(job, "steps")
	return steps != nil && slices.ContainsFunc(steps.Content, func(step *yaml.Node) bool {
		with := child(step, "with")
		repository := child(with, "repository")
		return repository != nil && !strings.Contains(repository.Value, "github.") && child(with, "path") == nil
	})
}

// entries yields a mapping's keys and values. Anything else has none.
func entries(node *yaml.Node) iter.Seq2[string, *yaml.Node] {
	return func(yield func(string, *yaml.Node) bool) {
		if node == nil || node.Kind != yaml.MappingNode {
			return
		}
		for pair := range slices.Chunk(node.Content, 2) {
			if !yield(pair[0].Value, pair[1]) {
				return
			}
		}
	}
}

// child is the value of a mapping's key, or nil.
func child(node *yaml.Node, name string) *yaml.Node {
	for key, value := range entries(node) {
		if key == name {
			return value
		}
	}
	return nil
}
