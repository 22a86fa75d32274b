package resolve

import (
	"slices"
	"strings"

	"mesh/engine/code/outline"
)

// builderName, as the name of an instance, says that it is the builder that Lombok makes for its type.
const builderName = "builder"

// lombokMember finds a method that Lombok writes. An accessor stands for its field.
// It is for names that the type does not declare, which in code that compiles leaves no need to tell the annotations apart.
func (r *resolver) lombokMember(of value, name string) value {
	if len(of.defs) == 0 || r.files[of.defs[0].File].family != jvmFamily {
		return value{}
	}
	if (name == "builder" || name == "toBuilder") && r.importsLombok(of.defs[0].File) {
		return functionReturning(value{kind: instance, defs: of.defs, name: builderName})
	}
	for _, prefix := range []string{"get", "is", "set", "with"} {
		property, found := strings.CutPrefix(name, prefix)
		if !found || property == "" {
			continue
		}
		field := r.lombokField(of.defs, strings.ToLower(property[:1])+property[1:], property, "is"+property)
		switch {
		case !field.found():
			return value{}
		case prefix == "set" || prefix == "with":
			return field.returning(instanceOf(of.defs))
		}
		return field.returning(r.typeOf(field.defs))
	}
	return value{}
}

// builderMember finds a method of a builder. With @Singular, item adds to the field items.
func (r *resolver) builderMember(builder value, name string) value {
	if name == "build" {
		return functionReturning(instanceOf(builder.defs))
	}
	field := r.lombokField(builder.defs, name, name+"s", name+"es", strings.TrimSuffix(name, "y")+"ies")
	if !field.found() {
		return functionReturning(builder)
	}
	return field.returning(builder)
}

// lombokField finds a field by the first of some names that a type has, if Lombok is used in its file.
func (r *resolver) lombokField(types []Place, names ...string) value {
	for _, name := range names {
		fields := r.filter(r.memberOrInherited(types, name).defs, isVariable)
		if fields != nil && r.importsLombok(fields[0].File) {
			return r.namedValue(fields)
		}
	}
	return value{}
}

func (r *resolver) importsLombok(file int32) bool {
	r.consult(importKey(r.files[file].File, ""))
	return slices.ContainsFunc(r.files[file].Imports, func(i outline.Import) bool { return strings.HasPrefix(i.Module, "lombok") })
}
