package team

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"mesh/engine/git"
	"mesh/engine/internal/store"
)

// newLog is a remote that holds one event for each of so many memories.
func newLog(b *testing.B, memories int) string {
	remote, random := newRemote(b), rand.New(rand.NewPCG(1, 0))
	archive, tip := must[*git.Archive](b)(git.OpenArchive(remote)), ""
	vocabulary := rand.NewZipf(random, 1.1, 5, 20000)
	var batch []byte
	for i := range memories {
		words := make([]string, 22)
		for w := range words {
			words[w] = strings.Map(func(digit rune) rune { return digit - '0' + 'k' }, fmt.Sprint(1000+vocabulary.Uint64()))
		}
		e := event{ID: store.NewID(), Replica: "aaaaaaaa", Clock: int64(i + 1), Table: "memories", Entity: store.NewID(), Type: typeSnapshot, Format: format, Fields: fieldValues{}}
		e.Fields.set("content", strings.Join(words, " "))
		if batch = append(append(batch, must[[]byte](b)(json.Marshal(e))...), '\n'); (i+1)%batchEvents == 0 {
			tip, batch = must[string](b)(archive.Commit(tip, batch)), nil
		}
	}
	must[any](b)(nil, archive.SetRef(writerRefs+"aaaaaaaa", tip))
	return remote
}

func BenchmarkNewTeammate(b *testing.B) {
	for _, memories := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(memories), func(b *testing.B) {
			remote := newLog(b, memories)
			for b.Loop() {
				if newReplica(b, remote).sync().Received != memories {
					b.Fatal("not all events arrived")
				}
			}
		})
	}
}
