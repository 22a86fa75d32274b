package embed

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Names lists the models' names, the default first.
func Names() []string {
	var names []string
	for _, m := range models() {
		names = append(names, m.Name)
	}
	return names
}

// Multilingual is the model for text that is not English.
func Multilingual() Model { return graniteMultilingual().Model }

// CheckName refuses a name that no model has.
func CheckName(name string) error {
	if _, ok := modelNamed(name); ok {
		return nil
	}
	return fmt.Errorf("there is no model %.60q: the models are %s", name, strings.Join(Names(), ", "))
}

func modelNamed(name string) (model, bool) {
	all := models()
	i := slices.IndexFunc(all, func(m model) bool { return strings.EqualFold(name, m.Name) || strings.EqualFold(name, m.FullName) })
	if i < 0 {
		return model{}, false
	}
	return all[i], true
}

// The choice is a file and not a variable, because hosts drop variables and all of a Home's processes must agree.
func (o Options) choiceFile() string { return filepath.Join(o.Home, "model") }

// Chosen returns the name that Choose recorded, or "" if the user has made no choice.
func Chosen(o Options) string {
	name, _ := os.ReadFile(o.choiceFile())
	return strings.TrimSpace(string(name))
}

// Choose makes o.Model the model of o.Home. Processes that are running change to it at their next text.
func Choose(o Options) error {
	if err := CheckName(o.Model); err != nil {
		return err
	}
	if err := os.MkdirAll(o.Home, 0o700); err != nil {
		return err
	}
	staging, err := os.MkdirTemp(o.Home, ".mesh-model")
	if err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	return place(staging, o.choiceFile(), []byte(o.model().Name+"\n"))
}

// model is the model in use, as it is now.
func (o Options) model() model { return o.withOwnPins(o.pinnedModel()) }

// pinnedModel is the model that was asked for or chosen. Without a choice it is the first that is installed, or else the default.
func (o Options) pinnedModel() model {
	name := o.Model
	if name == "" {
		name = Chosen(o)
	}
	if m, ok := modelNamed(name); ok {
		return m
	}
	all := models()
	for _, m := range all {
		if isFile(o.pathOf(m, m.weights)) {
			return m
		}
	}
	return all[0]
}

// withOwnPins lets the user put another export in the place of one that is used as it is downloaded.
func (o Options) withOwnPins(m model) model {
	if m.weights.convert != nil {
		return m
	}
	weights := strings.ToLower(cmp.Or(o.ModelSHA256, m.weights.sha256()))
	vocabulary := strings.ToLower(cmp.Or(o.TokenizerSHA256, m.vocabulary.sha256()))
	if weights != m.weights.sha256() {
		m.graph = nil // another export names its tensors differently
	}
	if weights != m.weights.sha256() || vocabulary != m.vocabulary.sha256() {
		m.id += "+" + hash([]byte(weights + vocabulary))[:12]
	}
	m.weights.source.sha256 = weights
	m.vocabulary.source.sha256 = vocabulary
	return m
}
