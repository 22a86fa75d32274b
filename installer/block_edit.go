package installer

import (
	"bytes"
	"slices"

	"mesh/installer/block"
)

// putBlock is the edit of a block. It refuses a file whose markers are damaged or newer.
func putBlock(b block.Block, data []byte) ([]byte, error) {
	data, err := b.Put(data)
	return data, refuse(err)
}

// removeBlock is the undo of a block. A file that Mesh began goes too, if only its beginning is left.
func removeBlock(b block.Block, isBeginning func(rest []byte) bool) undoFunc {
	return func(data, was []byte) ([]byte, error) {
		if !b.Find(data).Marked || b.Find(was).Marked {
			return data, nil
		}
		rest, err := b.Remove(data)
		if err != nil {
			return nil, err
		}
		if len(was) == 0 && isBeginning(rest) {
			return nil, nil
		}
		return rest, nil
	}
}

func isOnlySpace(data []byte) bool { return len(bytes.TrimSpace(data)) == 0 }

func sameWords(data []byte, text string) bool {
	return slices.EqualFunc(bytes.Fields(data), bytes.Fields([]byte(text)), bytes.Equal)
}
