package index

import (
	"iter"
	"path"
	"slices"
	"strings"
)

// Corpus is the words of a work tree's text files at one moment. It never changes.
type Corpus struct {
	Files      []*Content
	Name, Text Field

	baseNames string  // in lower case, each with a slash after it
	nameEnds  []int32 // by file, where in baseNames its slash is
}

// Field is the paths or the texts of a corpus's files.
type Field struct {
	Lengths []int32 // by file, in words
	Length  int     // of them all

	files    []*Content
	bagOf    func(*Content) Bag
	inverted *inverted // of an earlier corpus
	overlap  *overlap
}

// inversion is the inverted fields of one corpus. It serves the later ones too, for the files that they have in common.
type inversion struct {
	name, text inverted
	places     map[contentKey]int32
}

type contentKey struct {
	path string
	sum  int64
}

// overlap says how a corpus differs from the one that was inverted.
type overlap struct {
	places []int32 // by a file's place then, its place now or gonePlace
	others []int32 // the places of the files that are new or changed, which are searched one by one
}

const gonePlace = -1

func nameOf(c *Content) Bag { return c.Name }
func textOf(c *Content) Bag { return c.Text }

func invertFiles(files []*Content) *inversion {
	names := make([]Bag, len(files))
	texts := make([]Bag, len(files))
	places := make(map[contentKey]int32, len(files))
	for i, f := range files {
		names[i] = f.Name
		texts[i] = f.Text
		places[contentKey{f.Path, f.sum}] = int32(i)
	}
	return &inversion{name: invert(names), text: invert(texts), places: places}
}

func (v *inversion) overlapWith(files []*Content) *overlap {
	o := &overlap{places: slices.Repeat([]int32{gonePlace}, len(v.places))}
	for i, f := range files {
		if then, isSame := v.places[contentKey{f.Path, f.sum}]; isSame {
			o.places[then] = int32(i)
		} else {
			o.others = append(o.others, int32(i))
		}
	}
	return o
}

// newCorpus searches with the help of an inversion, which may be of any files or of none.
func newCorpus(files []*Content, v *inversion) *Corpus {
	o := v.overlapWith(files)
	c := &Corpus{Files: files, Name: newField(files, nameOf, &v.name, o), Text: newField(files, textOf, &v.text, o)}
	var names strings.Builder
	for _, f := range files {
		names.WriteString(f.BaseName())
		c.nameEnds = append(c.nameEnds, int32(names.Len()))
		names.WriteByte('/')
	}
	c.baseNames = names.String()
	return c
}

func newField(files []*Content, bagOf func(*Content) Bag, x *inverted, o *overlap) Field {
	field := Field{Lengths: make([]int32, len(files)), files: files, bagOf: bagOf, inverted: x, overlap: o}
	for i, f := range files {
		field.Lengths[i] = int32(bagOf(f).Length)
		field.Length += bagOf(f).Length
	}
	return field
}

// BaseName is the last part of the file's path, in lower case.
func (c *Content) BaseName() string { return strings.ToLower(path.Base(c.Path)) }

// Holders gives the place of each file that has a term in the field, with its count there, in no order.
func (f Field) Holders(term Term) iter.Seq2[int, int] {
	return func(yield func(place, count int) bool) {
		for then, count := range f.inverted.holders(term) {
			if now := f.overlap.places[then]; now != gonePlace && !yield(int(now), count) {
				return
			}
		}
		for _, place := range f.overlap.others {
			if count := f.bagOf(f.files[place]).Count(term); count > 0 && !yield(int(place), count) {
				return
			}
		}
	}
}

// WithInBaseName lists the places of the files whose BaseName contains a text.
func (c *Corpus) WithInBaseName(part string) (places []int) {
	for from := 0; from < len(c.baseNames); {
		at := strings.Index(c.baseNames[from:], part)
		if at < 0 {
			break
		}
		place, _ := slices.BinarySearch(c.nameEnds, int32(from+at))
		if from+at+len(part) <= int(c.nameEnds[place]) {
			places = append(places, place)
		}
		from = int(c.nameEnds[place]) + 1
	}
	return places
}

// HasTogether reports whether the text of some file has each of some words.
func (c *Corpus) HasTogether(words []Word) bool {
	if len(words) == 0 {
		return len(c.Files) > 0
	}
	for place := range c.Text.Holders(words[0].Hash) {
		if c.Files[place].Text.HasAll(words[1:]) {
			return true
		}
	}
	return false
}
