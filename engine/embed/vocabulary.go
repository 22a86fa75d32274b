package embed

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"maps"
	"slices"
	"sort"
)

// A packedVocabulary is searched as it is, because parsing tokenizer.json would take many times longer than loading the model.
// It is the number of tokens, an entry for each in the order of their bytes, and then those bytes.
// An entry is the token's id, and the start and end of its bytes. Numbers are little-endian uint32.
type packedVocabulary []byte

const (
	numberSize     = 4
	numbersInEntry = 3
)

func (v packedVocabulary) number(i int) uint32 { return binary.LittleEndian.Uint32(v[i*numberSize:]) }

// id returns noToken for bytes that are not a token.
func (v packedVocabulary) id(token []byte) int64 {
	entry := func(i int) int { return 1 + i*numbersInEntry }
	i, found := sort.Find(int(v.number(0)), func(i int) int {
		return bytes.Compare(token, v[v.number(entry(i)+1):v.number(entry(i)+2)])
	})
	if !found {
		return noToken
	}
	return int64(v.number(entry(i)))
}

// packVocabulary converts the tokenizer.json of a byte-level tokenizer.
func packVocabulary(tokenizerJSON []byte) ([]byte, error) {
	var file struct {
		Model struct{ Vocab map[string]uint32 }
		Added []struct{ ID uint32 } `json:"added_tokens"`
	}
	if err := json.Unmarshal(tokenizerJSON, &file); err != nil {
		return nil, err
	}
	added := map[uint32]bool{}
	for _, token := range file.Added {
		added[token.ID] = true
	}
	byteOf := byteAlphabet()
	ids := map[string]uint32{}
	for spelling, id := range file.Model.Vocab {
		if added[id] { // text cannot spell a control token
			continue
		}
		var token []byte
		for _, r := range spelling {
			token = append(token, byteOf[r])
		}
		ids[string(token)] = id
	}

	packed := binary.LittleEndian.AppendUint32(nil, uint32(len(ids)))
	var text []byte
	textStart := numberSize * (1 + numbersInEntry*len(ids))
	for _, token := range slices.Sorted(maps.Keys(ids)) {
		packed = binary.LittleEndian.AppendUint32(packed, ids[token])
		packed = binary.LittleEndian.AppendUint32(packed, uint32(textStart+len(text)))
		text = append(text, token...)
		packed = binary.LittleEndian.AppendUint32(packed, uint32(textStart+len(text)))
	}
	return append(packed, text...), nil
}

// byteAlphabet is how tokenizer.json spells bytes: a visible one as itself, and the others in turn from U+0100.
func byteAlphabet() map[rune]byte {
	byteOf := map[rune]byte{}
	standIn := rune(0x100)
	for b := range 256 {
		if '!' <= b && b <= '~' || '¡' <= b && b <= '¬' || '®' <= b {
			byteOf[rune(b)] = byte(b)
		} else {
			byteOf[standIn] = byte(b)
			standIn++
		}
	}
	return byteOf
}
