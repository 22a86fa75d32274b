package memory

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"mesh/engine/caller"
	"mesh/engine/embed"
	"mesh/engine/rank"
)

// vectorNear mixes noise into a vector, or with none is only noise.
func vectorNear(random *rand.Rand, near embed.Vector) embed.Vector {
	v, squares := make(embed.Vector, embed.VectorSize), 0.0
	for i := embed.VectorSize - embed.Dim; i < len(v); i++ {
		component := random.IntN(81) - 40
		if near != nil {
			component += int(int8(near[i]))
		}
		v[i], squares = byte(component), squares+float64(component*component)
	}
	binary.LittleEndian.PutUint32(v, math.Float32bits(float32(1/math.Sqrt(squares))))
	return v
}

// fixedIndex is a rank.Index.
type fixedIndex map[string][]rank.Posting

func (x fixedIndex) Words(rune) ([]string, error) { return nil, nil }

func (x fixedIndex) Postings(terms []string) (lists [][]rank.Posting, _ error) {
	for _, term := range terms {
		lists = append(lists, x[term])
	}
	return lists, nil
}

func TestAShortlistRanksAsAFullScanDoes(t *testing.T) {
	const size, topics = rank.Exhaustive + 2000, 300
	random, s, index := rand.New(rand.NewPCG(3, 4)), byKeyword(t), fixedIndex{}
	var centres []embed.Vector
	for range topics {
		centres = append(centres, vectorNear(random, nil))
	}
	field, chunks := rank.Corpus{Admitted: make([]bool, size+1)}, make([][]byte, size/chunkSpan+1)
	for num := 1; num <= size; num++ {
		for range 1 + random.IntN(10)/9 { // some are long
			chunks[num/chunkSpan] = append(append(chunks[num/chunkSpan], byte(num%chunkSpan)), vectorNear(random, centres[random.IntN(topics)])...)
		}
		if field.Admitted[num] = num%50 != 0; field.Admitted[num] {
			field.Size++
		}
		for _, term := range []string{fmt.Sprint("w", num%topics), fmt.Sprint("code", num)} {
			index[term] = append(index[term], rank.Posting{Doc: int32(num), Count: 1, Length: 10})
		}
	}
	s.putChunks(chunks)
	s.vectors = newVectorCache(s.db, len(chunks)/4) // so that most are read when they are needed
	check(t, s.vectors.refresh(caller.Caller{}, math.MaxInt64))
	for i := range 10 {
		query := []embed.Vector{vectorNear(random, centres[i]), vectorNear(random, centres[i+1])}[:1+i%2]
		best := func(cosines func(*rank.Keywords) ([]float32, error)) (docs []int32) {
			keywords, err := rank.Match(index, field, fmt.Sprintf("w%d code%d", i, 1001+i), embed.DefaultCalibration())
			check(t, err)
			found, err := cosines(keywords)
			check(t, err)
			for _, c := range keywords.Best(found, 10) {
				docs = append(docs, c.Doc)
			}
			return docs
		}
		near := nearness{query: query, distances: s.vectors.distances(query, len(field.Admitted))}
		got := best(func(k *rank.Keywords) ([]float32, error) { return s.shortlistCosines(near, field, k) })
		want := best(func(*rank.Keywords) ([]float32, error) { return s.vectors.cosines(query, field.Admitted) })
		if !slices.Equal(got, want) || len(got) != 10 {
			t.Errorf("query %d: got %v, want %v", i, got, want)
		}
		exact, err := s.closestOfAll(view{Corpus: field}, query[:1])
		check(t, err)
		bySigns, err := s.closest(view{Corpus: field}, query[0])
		check(t, err)
		if !reflect.DeepEqual(exact, bySigns) || len(exact) != neighbours {
			t.Errorf("query %d: the neighbours are %v, but by signs %v", i, exact, bySigns)
		}
	}
}

func TestNearestPicksWhatSortingWould(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 200 {
		distances := make([]uint8, random.IntN(300))
		admitted := make([]bool, len(distances))
		spread := 1 + random.IntN(256) // a small one makes many ties
		var want []int
		for num := range distances {
			distances[num] = math.MaxUint8 - uint8(random.IntN(spread))
			admitted[num] = random.IntN(5) > 0
			if admitted[num] {
				want = append(want, num)
			}
		}
		n := 1 + random.IntN(100)
		slices.SortFunc(want, func(a, b int) int { return cmp.Or(cmp.Compare(distances[a], distances[b]), b-a) })
		want = firstN(want, n)
		slices.Sort(want)

		if got := nearest(distances, admitted, n, rank.Boost{}); !slices.Equal(got, want) {
			t.Fatalf("the nearest %d of %v are %v, want %v", n, distances, got, want)
		}
	}
}
