package code

import "slices"

// Few is the start of a list that may be too long for a reply.
type Few[T any] struct {
	Total int `json:"total"`
	First []T `json:"first"`
}

// Some is a few symbols.
type Some = Few[Mention]

// IsZero lets a reply leave out an empty list.
func (f Few[T]) IsZero() bool { return f.Total == 0 }

// few describes the first n items, and counts them all.
func few[T, Shown any](items []T, n int, describe func(T) Shown) Few[Shown] {
	f := Few[Shown]{Total: len(items), First: make([]Shown, min(len(items), n))}
	for i := range f.First {
		f.First[i] = describe(items[i])
	}
	return f
}

func head[T any](items []T, n int) []T { return items[:min(len(items), n)] }

// filter returns the items that pass a test, and leaves the list as it is.
func filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

// prefer returns the items that pass a test, or all of them if none does.
func prefer[T any](items []T, keep func(T) bool) []T {
	if kept := filter(items, keep); len(kept) > 0 {
		return kept
	}
	return items
}

// falseFirst compares two booleans for a sort.
func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}
