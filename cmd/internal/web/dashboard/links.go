package dashboard

import (
	"fmt"
	"net/url"
	"slices"

	"github.com/dustin/go-humanize"
)

// Link is the address of a page in this project, with parameters given as names and values. It goes on showing private rows if this one does.
func (r *request) Link(page string, parameters ...any) string {
	return address(r.Root+r.Project+"/"+page, url.Values{}, append([]any{"private", r.Private()}, parameters...))
}

// With is this address with some parameters changed. An empty value removes one.
func (r *request) With(parameters ...any) string {
	return address(r.URL.Path, r.URL.Query(), parameters)
}

func address(path string, query url.Values, parameters []any) string {
	for pair := range slices.Chunk(parameters, 2) {
		if name, value := fmt.Sprint(pair[0]), fmt.Sprint(pair[1]); value == "" {
			query.Del(name)
		} else {
			query.Set(name, value)
		}
	}
	return (&url.URL{Path: path, RawQuery: query.Encode()}).String()
}

// Private is the value that carries the choice to see private rows to another address.
func (r *request) Private() string {
	if r.caller.IncludePrivate {
		return "1"
	}
	return ""
}

// privacy is the switch for a page's private rows. It has no link if they show everywhere.
type privacy struct{ Words, Link string }

// Privacy is for a page that leaves out so many private rows.
func (r *request) Privacy(hidden int) privacy {
	switch {
	case r.alwaysPrivate:
		return privacy{Words: "With private"}
	case r.caller.IncludePrivate:
		return privacy{"Hide private", r.With("private", "", "from", "")}
	case hidden > 0:
		return privacy{"Show " + humanize.Comma(int64(hidden)) + " private", r.With("private", 1, "from", "")}
	}
	return privacy{}
}

// pager is the links between the pages of a list.
type pager struct {
	First, Last    int // from 1
	Total          int // zero if it is not known
	Previous, Next string
}

// pageOf describes the part of a list that starts at the "from" parameter.
func (r *request) pageOf(shown, size, total int, more bool) pager {
	return r.pageAt("from", r.number("from"), shown, size, total, more)
}

// pageAt is pageOf for one of several lists, each with a parameter of its own.
func (r *request) pageAt(parameter string, from, shown, size, total int, more bool) pager {
	p := pager{First: from + 1, Last: from + shown, Total: total}
	if from > size {
		p.Previous = r.With(parameter, from-size)
	} else if from > 0 {
		p.Previous = r.With(parameter, "")
	}
	if more {
		p.Next = r.With(parameter, from+shown)
	}
	return p
}
