package rank

import "slices"

// Holders lists the documents that have every word of the query in some form, highest number first.
func (k *Keywords) Holders() []int32 {
	if k.words == 0 {
		return nil
	}
	held := make([]int16, len(k.corpus.Admitted)) // how many of the words so far
	var words int16
	for _, m := range k.concepts {
		if m.Kind == Part {
			continue
		}
		for _, v := range m.variants {
			for _, p := range v.postings {
				if held[p.Doc] == words {
					held[p.Doc]++
				}
			}
		}
		words++
	}
	var docs []int32
	for doc, count := range slices.Backward(held) {
		if count == words && k.corpus.Admitted[doc] {
			docs = append(docs, int32(doc))
		}
	}
	return docs
}
