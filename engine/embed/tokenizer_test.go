package embed

import (
	"slices"
	"testing"
)

func realTokenizer(t testing.TB) tokenizer {
	o := installed(t)
	v, err := loadTokenizer(o.model(), Locate(o).Vocabulary)
	must(t, err)
	return v
}

func TestTokensMatchHuggingFace(t *testing.T) {
	v := realTokenizer(t)
	for _, c := range references(t) {
		if got := v.tokenize(c.Text); !slices.Equal(got, c.IDs) {
			t.Errorf("%q:\n got %v\nwant %v", c.Text, got, c.IDs)
		}
	}
}

func TestInvalidUTF8IsDropped(t *testing.T) {
	v := realTokenizer(t)
	if got, want := v.tokenize("da\xfftabase \xc3"), v.tokenize("database"); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestWindowsCoverEveryToken(t *testing.T) {
	settings := miniLM().tokenizer
	var ids []int64
	for n := range int64(1200) {
		ids = append(ids, n)
		all := settings.windows(ids)
		covered := slices.Clone(all[0])
		for _, window := range all[1:] {
			covered = append(covered, window[settings.windowOverlap:]...)
		}
		if !slices.Equal(covered, ids) {
			t.Fatalf("%d tokens: the windows cover %v", len(ids), covered)
		}
		for _, window := range all {
			if len(window) > settings.windowTokens || len(all) > 1 && len(window) < settings.windowTokens/2 {
				t.Fatalf("%d tokens: a window has %d", len(ids), len(window))
			}
		}
	}
}
