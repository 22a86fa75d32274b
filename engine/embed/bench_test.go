package embed

import (
	"fmt"
	"strings"
	"testing"
)

func BenchmarkEmbed(b *testing.B) {
	e := open(b, installed(b))
	for _, tokens := range []int{12, 25, 128} {
		text := strings.Repeat("word ", tokens-2)
		vectorsOf(b, e, text)
		b.Run(fmt.Sprint(tokens, "tokens"), func(b *testing.B) {
			for b.Loop() {
				vectorsOf(b, e, text)
			}
		})
	}
}

func BenchmarkEmbedThroughSidecar(b *testing.B) {
	o, text := installed(b), strings.Repeat("word ", 10)
	serve(b, o, 0)
	e := open(b, o)
	askSidecar(b, e, text, foreground)
	for b.Loop() {
		vectorsOf(b, e, text)
	}
}

func BenchmarkLoad(b *testing.B) {
	e := open(b, installed(b))
	for b.Loop() {
		must(b, e.load(e.options.model()))
		e.Unload()
	}
}

func BenchmarkSimilarity(b *testing.B) {
	vectors := vectorsOf(b, open(b, installed(b)), longText())
	for b.Loop() {
		Similarity(vectors[0], vectors[1])
	}
}
