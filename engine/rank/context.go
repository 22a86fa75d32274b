package rank

import "math"

// AddContext credits each document with a share of the best keyword score among the two before it and the two after.
// It is for documents that are numbered as they were written, where one may name a subject and the next go on about it.
func (k *Keywords) AddContext() {
	share := k.contextShare()
	if share == 0 {
		return
	}
	var docs [2]int // the two before this one
	var own [2]float32
	var lent [2]float32 // the best that each of them has been offered
	for doc, admitted := range k.corpus.Admitted {
		if !admitted {
			continue
		}
		score := k.scores[doc]
		for i, earlier := range docs {
			if score > lent[i] {
				lent[i] = score
				k.scores[earlier] = own[i] + share*score
			}
		}
		before := max(own[0], own[1])
		k.scores[doc] += share * before
		docs = [2]int{docs[1], doc}
		own = [2]float32{own[1], score}
		lent = [2]float32{lent[1], before}
	}
}

// contextShare goes by how well each document's score foretells the next one's.
// It is zero where the query's words are scattered through the corpus as if by chance.
func (k *Keywords) contextShare() float32 {
	const gain, maxShare = 8, 0.8
	var count, sum, squares, products, previous float64
	for doc, admitted := range k.corpus.Admitted {
		if admitted {
			score := float64(k.scores[doc])
			count++
			sum += score
			squares += score * score
			products += score * previous
			previous = score
		}
	}
	if sum == 0 {
		return 0
	}
	offset := sum * sum / count
	correlation := (products - offset) / max(squares-offset, 1e-9)
	byChance := 2 / math.Sqrt(count)
	return float32(min(maxShare, max(0, gain*(correlation-byChance))))
}
