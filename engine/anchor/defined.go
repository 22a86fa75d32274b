package anchor

// Defined gives, for those of some names that the tree defines, the file that does. Documents define nothing.
func (t *Tree) Defined(names []string) (map[string]string, error) {
	var words []string
	for _, name := range names {
		words = append(words, searchWords(name)...)
	}
	if err := t.search(words); err != nil {
		return nil, err
	}

	files := map[string]string{}
	for _, name := range names {
		pieces, err := t.definitions(name)
		if err != nil {
			return nil, err
		}
		if len(pieces) > 0 {
			files[name] = pieces[0].file.path
		}
	}
	return files, nil
}
