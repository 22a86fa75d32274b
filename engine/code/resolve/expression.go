package resolve

import (
	"strconv"
	"strings"
)

// expression evaluates an Expr from left to right.
type expression struct {
	*resolver
	at     Place  // where its names are looked up
	owner  Place  // the definition that it is a part of
	inBody bool   // or else it is the owner's Type or Base, and its names cannot mean the owner
	rest   string // what is still to be read
	guess  bool   // whether its last name may be guessed at
}

// results reads one value, or several between commas.
func (e *expression) results() value {
	first := e.chain()
	if !e.take(",") {
		return first
	}
	items := []value{first, e.chain()}
	for e.take(",") {
		items = append(items, e.chain())
	}
	return value{sort: tuple, items: items}
}

func (e *expression) chain() value {
	if !e.descend() {
		return value{}
	}
	defer e.ascend()
	return e.steps(e.start())
}

func (e *expression) steps(v value) value {
	for {
		doubt := v.doubt
		switch {
		case e.take("."):
			name := e.word()
			v = e.member(v, name, e.guess || e.rest != "")
		case e.take("()"):
			v = e.call(v)
		case e.take("[]#1"): // a map's key; other collections have only their elements to give
			if v = e.element(v); v.sort == tuple {
				v = v.items[1]
			}
		case e.take("[]"):
			v = e.element(v)
		case e.take("#"):
			n, _ := strconv.Atoi(e.word())
			v = e.result(v, n)
		default:
			return v
		}
		v = v.doubted(doubt)
	}
}

func (e *expression) start() value {
	switch {
	case e.take("["):
		defer e.take("]")
		return listOf(e.results())
	case e.take("{"):
		v := value{sort: record}
		for e.rest != "" && !e.take("}") {
			var name string
			name, e.rest, _ = strings.Cut(e.rest, ":")
			v.items = append(v.items, value{path: name, items: []value{e.chain()}})
			e.take(",")
		}
		return v
	}
	name, l := e.word(), e.files[e.at.File].rules
	switch {
	case name == "?" || name == "":
		return value{}
	case l.family == "rust" && (name == "crate" || name == "self" || name == "super"):
		return e.rustStart(e.at, name)
	case l.family != "go" && (name == "this" || name == "Self"):
		return e.this(e.owner)
	case l.family != "go" && name == "super":
		return e.super(e.owner)
	}
	v := e.name(e.at, name)
	if v.sort == named && v.defs[0] == e.owner && !e.inBody {
		v = e.outerName(e.owner, name)
	}
	if !v.found() && e.guess && e.rest == "" {
		return e.guessName(e.at, name)
	}
	return v
}

func (e *expression) take(prefix string) (found bool) {
	e.rest, found = strings.CutPrefix(e.rest, prefix)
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
