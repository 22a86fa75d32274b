package dashboard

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

// window returns up to size items, starting at from. It is empty if from is past the end.
func window[T any](items []T, from, size int) []T {
	return items[min(from, len(items)):min(from+size, len(items))]
}

// listPart is the shown part of a list, on a page that has several.
type listPart[T any] struct {
	Shown []T
	Pager pager
}

func pageOfList[T any](r *request, parameter string, all []T) listPart[T] {
	const size = 20
	from := min(r.number(parameter), max(0, len(all)-1))
	shown := window(all, from, size)
	return listPart[T]{Shown: shown, Pager: r.pageAt(parameter, from, len(shown), size, len(all), from+size < len(all))}
}
