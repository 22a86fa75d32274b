package index

import (
	"context"
	"errors"
	"slices"

	"mesh/engine/embed"
	"mesh/engine/internal/store"
)

// Embed is how text becomes vectors.
type Embed func(context.Context, string) ([]embed.Vector, error)

// defVector is one vector of one definition.
type defVector struct {
	text   uint32 // the hash of the text that it was made from, by which the file's next version takes it over
	def    uint32
	vector [embed.VectorSize]byte
}

// fileVectors is a file's row of vectors.
type fileVectors struct {
	file    *File
	model   string
	vectors []defVector
	current bool // they are of this version of the file, so their defs are right
	partial bool // some of its symbols still wait for theirs
}

// storedVectors returns the vectors of the version of a file that was last embedded.
func (g *Graph) storedVectors(f *File, model string) (fileVectors, error) {
	stored := fileVectors{file: f, model: model}
	var data []byte
	err := store.Each(g.db, func(row store.Row) error {
		return row.Scan(&stored.current, &stored.partial, store.Bytes(&data))
	}, "SELECT sum = ?, partial, data FROM vectors WHERE file = ? AND model = ?", f.sum, f.id, model)
	stored.vectors = unpack[defVector](data)
	return stored, err
}

// lacksAny reports whether one of a file's symbols has a meaning, and no vector in its row.
func (g *Graph) lacksAny(row fileVectors, symbols []Symbol) (bool, error) {
	if !row.current || !row.partial {
		return !row.current, nil
	}
	texts, err := g.Texts(row.file)
	if err != nil {
		return false, err
	}
	return slices.ContainsFunc(symbols, func(s Symbol) bool {
		hasVector := slices.ContainsFunc(row.vectors, func(v defVector) bool { return v.def == uint32(s.N) })
		return !hasVector && EmbeddingText(s, texts[s.N]) != ""
	}), nil
}

// withVectorsOf brings a file's row up to date. It takes over the vectors of the texts that are unchanged, and makes those of the wanted symbols.
func (g *Graph) withVectorsOf(ctx context.Context, wanted []Symbol, stored fileVectors, embedText Embed) (fileVectors, error) {
	texts, err := g.Texts(stored.file)
	if err != nil {
		return fileVectors{}, err
	}
	byText := stored.byText()
	for _, s := range wanted {
		text := EmbeddingText(s, texts[s.N])
		if text == "" || byText[hash(text)] != nil {
			continue
		}
		byText[hash(text)], err = embedWith(ctx, text, stored.model, embedText)
		if err != nil {
			return fileVectors{}, err
		}
	}

	row := fileVectors{file: stored.file, model: stored.model, current: true}
	for _, s := range row.file.Symbols() {
		text := EmbeddingText(s, texts[s.N])
		if text == "" {
			continue
		}
		vectors := byText[hash(text)]
		row.partial = row.partial || vectors == nil
		for _, v := range vectors {
			v.def = uint32(s.N)
			row.vectors = append(row.vectors, v)
		}
	}
	return row, nil
}

// errOtherModel means that the user chose another model while a file was being embedded.
var errOtherModel = errors.New("the model was changed")

// embedWith makes a text's vectors, which must be of one model.
func embedWith(ctx context.Context, text, model string, embedText Embed) ([]defVector, error) {
	vectors, err := embedText(ctx, text)
	if err != nil {
		return nil, err
	}
	var made []defVector
	for _, v := range vectors {
		if v.Model() != model {
			return nil, errOtherModel
		}
		made = append(made, defVector{text: hash(text), vector: [embed.VectorSize]byte(v)})
	}
	return made, nil
}

// byText gives the vectors by the hash of their text.
func (r fileVectors) byText() map[uint32][]defVector {
	byText := map[uint32][]defVector{}
	for _, v := range r.vectors {
		// Of definitions with the same text, the first one's vectors are enough.
		if same := byText[v.text]; len(same) == 0 || same[0].def == v.def {
			byText[v.text] = append(same, v)
		}
	}
	return byText
}

// save writes nothing if the file has changed meanwhile, or has got all its vectors.
func (r fileVectors) save(tx *store.Tx) error {
	const replace = `REPLACE INTO vectors SELECT NULL, id, sum, ?1, ?2, ?3 FROM files WHERE id = ?4 AND sum = ?5
		AND NOT EXISTS (SELECT 1 FROM vectors WHERE file = ?4 AND sum = ?5 AND model = ?2 AND NOT partial)`
	return tx.Exec(replace, store.Derived(pack(r.vectors)), r.model, r.partial, r.file.id, r.file.sum)
}
