package route

// Resources, by which Rails and Laravel declare a controller's usual routes in one call.

import (
	"slices"
	"strings"
)

// resourcePaths are a resource's two paths, such as /users and /users/:id.
type resourcePaths struct{ collection, member string }

// action is one route of a resource, and the name of the controller's method that serves it.
type action struct{ name, method, path string }

// actions lists a resource's routes, with index first.
// The frameworks differ in their names for the action that shows an empty form, and for the one that saves it.
func (p resourcePaths) actions(form, save string) []action {
	return []action{
		{"index", "GET", join(p.collection, "")},
		{save, "POST", join(p.collection, "")},
		{form, "GET", join(p.collection, form)},
		{"show", "GET", join(p.member, "")},
		{"edit", "GET", join(p.member, "edit")},
		{"update", "PATCH", join(p.member, "")},
		{"update", "PUT", join(p.member, "")},
		{"destroy", "DELETE", join(p.member, "")},
	}
}

// filterActions applies the text of a resource's only and except options.
func filterActions(actions []action, only, except string) []action {
	wanted := identifiers(only)
	unwanted := identifiers(except)
	return slices.DeleteFunc(actions, func(a action) bool {
		return only != "" && !slices.Contains(wanted, a.name) || slices.Contains(unwanted, a.name)
	})
}

// singular and plural know only the regular forms.
func singular(name string) string {
	if stem, ok := strings.CutSuffix(name, "ies"); ok {
		return stem + "y"
	}
	return strings.TrimSuffix(name, "s")
}

func plural(name string) string {
	stem, endsInY := strings.CutSuffix(name, "y")
	afterVowel := strings.TrimRight(stem, "aeiou") != stem
	if endsInY && !afterVowel {
		return stem + "ies"
	}
	return strings.TrimSuffix(name, "s") + "s"
}
