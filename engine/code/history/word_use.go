package history

import "slices"

// FilesChangedFor lists the files of each of the newest n commits whose message has a search term. Only focused commits count.
func (h *History) FilesChangedFor(term string, n int) ([][]string, error) {
	index, err := h.loadPostings()
	if err != nil {
		return nil, err
	}
	var changes [][]string
	for _, posting := range slices.Backward(index[term]) {
		if len(changes) == n {
			break
		}
		c := &h.commits[posting.Doc-1]
		if len(c.files) > focusedSize {
			continue
		}
		if files := c.existingFiles(); len(files) > 0 {
			changes = append(changes, files)
		}
	}
	return changes, nil
}
