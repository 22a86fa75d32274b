package code

import "mesh/engine/code/index"

// reader is a graph that fetches each file's signatures and docs only once.
type reader struct {
	*index.Graph
	texts  map[*index.File][]index.Text
	mounts *mounts
}

func newReader(g *index.Graph) *reader {
	return &reader{Graph: g, texts: map[*index.File][]index.Text{}, mounts: mountsIn(g)}
}

func (r *reader) text(s index.Symbol) (index.Text, error) {
	if r.texts[s.File] == nil {
		texts, err := r.Texts(s.File)
		if err != nil {
			return index.Text{}, err
		}
		r.texts[s.File] = texts
	}
	return r.texts[s.File][s.N], nil
}

// withSignature mentions a symbol with its signature.
func (r *reader) withSignature(s index.Symbol) (Mention, error) {
	text, err := r.text(s)
	if err != nil {
		return Mention{}, err
	}
	m := r.mounts.mention(s)
	m.Signature = text.Signature
	return m, nil
}

// fewWithSignatures mentions the first n symbols with their signatures.
func (r *reader) fewWithSignatures(symbols []index.Symbol, n int) (Some, error) {
	some := few(symbols, n, r.mounts.mention)
	for i := range some.First {
		text, err := r.text(symbols[i])
		if err != nil {
			return Some{}, err
		}
		some.First[i].Signature = text.Signature
	}
	return some, nil
}
