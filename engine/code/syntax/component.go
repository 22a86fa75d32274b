package syntax

// Vue, Svelte and Astro components.

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"mesh/engine/code/outline"
	"mesh/engine/lazy"
)

var (
	vueDirective = lazy.Regexp(`^v-([\w-]+)`)
	vueLoop      = lazy.Regexp(`(?s)^.*?\s(?:in|of)\s`)
	// svelteKeyword matches what comes before the expression of a block or tag.
	svelteKeyword = lazy.Regexp(`^\s*(?:[#@]\w+|:else(?:\s+if)?)`)
	// svelteBinding matches the names that a loop or promise gives its values.
	svelteBinding = lazy.Regexp(`(?s)\s(?:as|then|catch)(?:\s.*)?$`)
	// svelteNoCode matches the tags that only close a block or declare names.
	svelteNoCode = lazy.Regexp(`^\s*(?:/\w+\s*$|:then|:catch|#snippet)`)
)

func readVue(e *excerpt) {
	e.extension = ".js"
	m := &markup{excerpt: e, open: "{{"}
	m.expression = m.addValue
	m.component = func(tag string) string {
		if strings.Contains(tag, "-") {
			return capitalisedTag(pascalCase(tag))
		}
		return capitalisedTag(tag)
	}
	m.attribute = func(name string, offset int, value string) {
		if directive := vueDirective().FindStringSubmatch(name); directive != nil { // a script's vFocus is the markup's v-focus
			m.addValue(offset, "v"+pascalCase(directive[1]))
		}
		switch {
		case value == "", strings.HasPrefix(name, "v-slot"):
		case name == "v-for":
			source := len(vueLoop().FindString(value))
			m.addValue(offset+source, value[source:])
		case strings.HasPrefix(name, "@"), strings.HasPrefix(name, "v-on:"): // a handler may be several statements
			m.add(offset, ";() => {"+value)
			m.add(offset+len(value), "};")
		case strings.HasPrefix(name, ":"), strings.HasPrefix(name, "v-"):
			m.addValue(offset, value)
		}
	}
	m.read()
}

func readSvelte(e *excerpt) {
	e.extension = ".js"
	m := &markup{excerpt: e, open: "{", component: capitalisedTag}
	m.expression = func(offset int, code string) {
		if svelteNoCode().MatchString(code) {
			return
		}
		keyword := svelteKeyword().FindString(code)
		code = code[len(keyword):]
		if strings.HasSuffix(keyword, "#each") || strings.HasSuffix(keyword, "#await") {
			code = svelteBinding().ReplaceAllString(code, "")
		}
		m.addValue(offset+len(keyword), code)
	}
	m.attribute = func(name string, offset int, _ string) {
		directive, function, _ := strings.Cut(name, ":")
		function, _, _ = strings.Cut(strings.TrimSuffix(function, "/"), "|")
		if slices.Contains([]string{"use", "transition", "in", "out", "animate"}, directive) && isName(function) {
			m.add(offset, ";"+function+"();")
		}
	}
	m.read()
}

func readAstro(e *excerpt) {
	e.extension = ".tsx" // its expressions may hold markup
	m := &markup{excerpt: e, open: "{", component: capitalisedTag, attribute: func(string, int, string) {}}
	m.expression = m.addValue
	m.skipSpace()
	if m.accept("---") {
		start := m.at
		m.add(start, m.until("\n---"))
	}
	m.read()
}

// capitalisedTag is a tag that names a component, as Cart and menu.Item do. It is empty for any other.
func capitalisedTag(tag string) string {
	for part := range strings.SplitSeq(tag, ".") {
		if !isName(part) {
			return ""
		}
	}
	if strings.Contains(tag, ".") || 'A' <= tag[0] && tag[0] <= 'Z' {
		return tag
	}
	return ""
}

// pascalCase turns cart-item into CartItem.
func pascalCase(name string) string {
	var joined []byte
	startsWord := true
	for _, c := range []byte(name) {
		if !isWordByte(c) || c == '_' {
			startsWord = true
			continue
		}
		if startsWord && 'a' <= c && c <= 'z' {
			c -= 'a' - 'A'
		}
		joined = append(joined, c)
		startsWord = false
	}
	return string(joined)
}

// theComponent is the place of a component in its file's Defs.
const theComponent = 1

// componentDef is the component that a whole file defines. It is named after the file, or after the folder of an index.
func componentDef(file *outline.File) outline.Def {
	stem := strings.TrimSuffix(path.Base(file.Path), path.Ext(file.Path))
	if stem == "index" {
		stem = path.Base(path.Dir(file.Path))
	}
	name := cmp.Or(pascalCase(stem), "default")
	return outline.Def{
		Name: name, Kind: outline.Function, Flags: outline.Public | outline.Default,
		Line: 1, EndLine: file.Defs[0].EndLine, Signature: "<" + name + ">",
	}
}

// vueOptions are the methods that Vue calls.
const vueOptions = `data setup render provide head asyncData default validator handler get set beforeCreate created beforeMount mounted
	beforeUpdate updated activated deactivated beforeUnmount unmounted beforeDestroy destroyed errorCaptured serverPrefetch
	beforeRouteEnter beforeRouteUpdate beforeRouteLeave`

// finishComponent makes the component the user of all that its markup and the top level of its scripts name.
func finishComponent(file *outline.File) {
	component := &file.Defs[theComponent]
	known := map[string]bool{}
	for _, in := range file.Imports {
		known[in.As] = true
	}
	for i := theComponent + 1; i < len(file.Defs); i++ {
		def := &file.Defs[i]
		if def.Parent != 0 {
			continue
		}
		known[def.Name] = true
		def.Flags &^= outline.Default
		if def.Kind == outline.Method && slices.Contains(strings.Fields(vueOptions), def.Name) {
			def.Flags |= outline.Decorated
		}
	}
	if known[component.Name] { // it must not hide what it wraps
		component.Name = file.Defs[0].Name
	}

	for i := range file.Refs {
		ref := &file.Refs[i]
		ref.From = cmp.Or(ref.From, theComponent)
		// Vue's this.save is a method among its options, and Svelte's $cart is the value of the store cart.
		for _, prefix := range []string{"this.", "$"} {
			rest, found := strings.CutPrefix(string(ref.Target), prefix)
			name, _, _ := strings.Cut(rest, ".")
			if found && name != "" && known[name] {
				ref.Target = outline.Expr(rest)
			}
		}
	}
}
