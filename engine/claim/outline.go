package claim

// outline is a sentence without the words that do not change what it is about.
type outline struct {
	sentence  []word
	terms     []word
	places    []int // of each term in the sentence
	negations int
}

func outlineOf(sentence []word) outline {
	o := outline{sentence: sentence, terms: make([]word, 0, len(sentence)), places: make([]int, 0, len(sentence))}
	for i, w := range sentence {
		switch {
		case w.is(negations):
			o.negations++
		case w.text == "to" && wordAt(sentence, i-1).text == "set": // "is set to" is "is"
		case w.text == "a" && w.capital && i > 0, !isFiller(w): // "plan A" has no article
			o.terms = append(o.terms, w)
			o.places = append(o.places, i)
		}
	}
	return o
}

func isFiller(w word) bool {
	return w.is(articles) || w.is(presentBe) || w.is(emphasis) || w.is(changeAdverbs) || w.text == "="
}

// around returns the word of the sentence that lies some steps after a term, or before it.
func (o outline) around(term, steps int) word { return wordAt(o.sentence, o.places[term]+steps) }
