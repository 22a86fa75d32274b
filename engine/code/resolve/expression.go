package resolve

import (
	"strconv"
	"strings"
)

// expression evaluates an outline.Expr from left to right. That type's comment gives the syntax.
type expression struct {
	*resolver
	scope    Place  // where its names are looked up
	owner    Place  // the definition that it is a part of
	inBody   bool   // false for the owner's Type or Base, whose names cannot mean the owner itself
	mayGuess bool   // its last name may be guessed if no lookup finds it
	rest     string // what is still to be read
	trail    []step // the names that were read; nil if they are not wanted
}

// results reads one value, or several between commas.
func (e *expression) results() value {
	first := e.chain()
	if !e.accept(",") {
		return first
	}
	items := []value{first, e.chain()}
	for e.accept(",") {
		items = append(items, e.chain())
	}
	return value{kind: tuple, items: items}
}

// chain reads a start and the steps that follow it.
func (e *expression) chain() value {
	if !e.descend() {
		return value{}
	}
	defer e.ascend()
	return e.applySteps(e.start())
}

func (e *expression) applySteps(v value) value {
	name := v.name
	for {
		before := v
		switch {
		case e.accept("."):
			name = e.word()
			v = e.member(v, name, e.mayGuess || e.rest != "")
			e.addStep(step{name: name, of: before, got: v.withDoubt(before.doubt)})
		case e.accept("()"):
			v = e.call(v)
			if before.kind == external {
				v.origin = before.origin.called(name)
			}
		case e.accept("[]#1"): // a map's key, or the element of any other collection
			v = e.element(v)
			if v.kind == tuple {
				v = v.items[1]
			}
		case e.accept("[]"):
			v = e.element(v)
		case e.accept("#["):
			v.arguments = e.typeArguments()
		case e.accept("#P"):
			v = e.firstParameter(v)
		case e.accept("#T"):
			n, _ := strconv.ParseUint(e.word(), 10, 8) // what is no number marks nothing
			v.parameter = uint8(n)
		case e.accept("#"):
			n, _ := strconv.Atoi(e.word()) // what is no number means the first result
			v = nthResult(v, n)
		default:
			return v
		}
		v = v.withDoubt(before.doubt)
	}
}

// addStep notes the name that was just read.
func (e *expression) addStep(s step) {
	if e.trail != nil {
		s.isCalled = strings.HasPrefix(e.rest, "()")
		e.trail = append(e.trail, s)
	}
}

// start reads a collection, a record, a keyword or a name.
func (e *expression) start() value {
	if e.accept("[") {
		element := e.results()
		e.accept("]")
		return listOf(element)
	}
	if e.accept("{") {
		return e.recordFields()
	}

	name := e.word()
	family := e.files[e.scope.File].family
	switch {
	case name == "?" || name == "":
		return value{}
	case family == pythonFamily && name[0] == '@':
		return e.findFixture(e.owner, name[1:])
	case family == rustFamily && isRustPathKeyword(name):
		return e.rustKeywordModule(e.scope, name)
	case family != goFamily && (name == "this" || name == "Self"):
		return e.this(e.owner)
	case family != goFamily && name == "super":
		return e.super(e.owner)
	}

	v := e.findName(e.scope, name)
	if v.kind == named && v.defs[0] == e.owner && !e.inBody {
		v = e.findOuterName(e.owner, name)
	}
	if !v.found() && family == jvmFamily {
		if accessor := e.lombokMember(e.this(e.owner), name); accessor.found() {
			return accessor
		}
	}
	if !v.found() && e.mayGuess && e.rest == "" {
		v = e.guessBareName(e.scope, name)
	}
	e.addStep(step{name: name, got: v, isBare: true})
	return v
}

// recordFields reads the rest of {field:DB(),:Embedded()}.
func (e *expression) recordFields() value {
	v := value{kind: record}
	for e.rest != "" && !e.accept("}") {
		name, rest, _ := strings.Cut(e.rest, ":")
		e.rest = rest
		v.items = append(v.items, value{name: name, items: []value{e.chain()}})
		e.accept(",")
	}
	return v
}

// accept reads some text if it comes next, and reports whether it did.
func (e *expression) accept(prefix string) bool {
	rest, found := strings.CutPrefix(e.rest, prefix)
	e.rest = rest
	return found
}

// word reads a name. Its first byte may be anything, as in JavaScript's #private.
func (e *expression) word() string {
	end := min(1, len(e.rest))
	for end < len(e.rest) && strings.IndexByte(".([#],};", e.rest[end]) < 0 {
		end++
	}
	word := e.rest[:end]
	e.rest = e.rest[end:]
	return word
}
