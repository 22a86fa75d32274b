package dashboard

import (
	"fmt"
	"net/url"
	"slices"

	"github.com/dustin/go-humanize"
)

// Link is the address of a page in this project. Its parameters alternate between names and values.
// That page shows private rows if this one does.
func (r *request) Link(page string, parameters ...any) string {
	parameters = append([]any{"private", r.Private()}, parameters...)
	return address(r.Root+r.Project+"/"+page, url.Values{}, parameters)
}

// With is this address with some parameters changed. An empty value removes one.
func (r *request) With(parameters ...any) string {
	return address(r.URL.Path, r.URL.Query(), parameters)
}

func address(path string, query url.Values, parameters []any) string {
	for pair := range slices.Chunk(parameters, 2) {
		name := fmt.Sprint(pair[0])
		value := fmt.Sprint(pair[1])
		if value == "" {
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

// privacy is the link that shows or hides private rows. Link is empty if they are always shown.
type privacy struct{ Words, Link string }

// Privacy returns that link for a page that hides the given number of rows.
func (r *request) Privacy(hidden int) privacy {
	switch {
	case r.alwaysPrivate:
		return privacy{Words: "With private"}
	case r.caller.IncludePrivate:
		return privacy{Words: "Hide private", Link: r.With("private", "", "from", "")}
	case hidden > 0:
		return privacy{Words: "Show " + humanize.Comma(int64(hidden)) + " private", Link: r.With("private", 1, "from", "")}
	}
	return privacy{}
}
