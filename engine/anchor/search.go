package anchor

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"mesh/engine/identifier"
	"mesh/engine/lazy"
)

// hits is the files that have a word.
type hits struct {
	declaring  map[string]int  // those in which a line may declare it, with how likely that is
	mentioning map[string]bool // nil if only the code index was asked
}

// maxDeclaring is how many of the files that may declare a word are parsed to see.
const maxDeclaring = 12

// searchWord is the part of a name that a search can look for.
func searchWord(name string) string { return strings.TrimLeft(identifier.Last(name), "-") }

// qualifierOf is the Server of http.Server.Close, or "".
func qualifierOf(name string) string {
	rest, isQualified := strings.CutSuffix(name, "."+identifier.Last(name))
	if !isQualified {
		return ""
	}
	return identifier.Last(rest)
}

// searchWords adds the qualifier, which tells one Close from all the others.
func searchWords(name string) []string { return []string{searchWord(name), qualifierOf(name)} }

// lookUp asks the code index for some words, which is far quicker than a search. Without an index it searches.
func (t *Tree) lookUp(words []string) error {
	words = filter(words, func(w string) bool { return w != "" })
	if len(words) == 0 {
		return nil
	}
	if t.Index == nil {
		return t.search(words)
	}
	defining, err := t.Index.Defining(t.ctx, words)
	if err != nil {
		return t.search(words)
	}
	for _, w := range words {
		found := &hits{declaring: map[string]int{}}
		for _, name := range defining[w] {
			found.declaring[name] = 1
		}
		t.searched[w] = found
	}
	return nil
}

// search has git look for some words in all files at once.
func (t *Tree) search(words []string) error { return t.searchBeside(words, nil) }

// searchBeside is search, where some of the words are qualifiers that matter only in the files that have one of the others.
func (t *Tree) searchBeside(words, qualifiers []string) error {
	found := map[string]*hits{}
	for _, w := range words {
		if known := t.searched[w]; w != "" && (known == nil || known.mentioning == nil) {
			found[w] = &hits{declaring: map[string]int{}, mentioning: map[string]bool{}}
		}
	}
	words = slices.Sorted(maps.Keys(found))
	files, words := t.narrow(words, qualifiers)
	err := t.repo.GrepIn(t.ctx, t.commit, files, words, func(name, line string) {
		const longestLine = 1000 // a longer one is generated
		if len(line) > longestLine {
			return
		}
		for _, w := range words {
			at := identifier.Index(line, w)
			if at < 0 {
				continue
			}
			found[w].mentioning[name] = true
			if odds := declarationOdds(line[:at]); odds > found[w].declaring[name] {
				found[w].declaring[name] = odds
			}
		}
	})
	if err != nil {
		return err
	}
	maps.Copy(t.searched, found)
	return nil
}

// narrow has the index say in which files to search, or nil for all, and for which words. To start git takes longer than
// all the rest of storing a memory, and in a large repository a search of every file takes a hundred times that.
func (t *Tree) narrow(words, qualifiers []string) (files, sought []string) {
	if t.Index == nil {
		return nil, words
	}
	words = filter(words, func(w string) bool { return t.Index.MayMention(t.ctx, w) })
	leading := filter(words, func(w string) bool { return !slices.Contains(qualifiers, w) })
	if len(leading) == 0 {
		return nil, nil
	}
	files, isKnown := t.Index.Spelling(t.ctx, leading)
	if isKnown && len(files) == 0 {
		return nil, nil
	}
	return files, words
}

var (
	keywordPattern = lazy.Regexp(`\b(?:func|function|def|fn|fun|class|type|struct|enum|interface|trait|const|let|var|val|define)\b[^=]*$`)
	usePattern     = lazy.Regexp(`[(=,]|^\s*(?:return|import|from|use|if|await|throw|raise|//|#|\*)|\w\.$`)
)

// declarationOdds tells from what stands before a word on its line whether the line may declare it. The parser has the last word.
func declarationOdds(before string) int {
	isOwnField := strings.HasSuffix(before, "self.") || strings.HasSuffix(before, "this.") || strings.HasSuffix(before, "exports.")
	inBrackets := strings.Count(before, "(") > strings.Count(before, ")")
	switch {
	case keywordPattern().MatchString(before) && !inBrackets:
		return 2
	case isOwnField || !usePattern().MatchString(before):
		return 1
	}
	return 0
}

// declaring lists the files that may declare a name that was looked up, the likeliest first.
func (t *Tree) declaring(name string) []string {
	found := t.searched[searchWord(name)]
	if found == nil {
		return nil
	}
	qualifier := qualifierOf(name)
	owner := cmp.Or(t.searched[qualifier], &hits{})
	const ownerWeight, peripheralPenalty = 2, 10
	rank := func(path string) int {
		odds := found.declaring[path] + ownerWeight*owner.declaring[path]
		if owner.mentioning[path] || qualifier != "" && strings.Contains(strings.ToLower(path), strings.ToLower(qualifier)) {
			odds += ownerWeight
		}
		if isPeripheral(path) {
			odds -= peripheralPenalty
		}
		return odds
	}
	paths := slices.Sorted(maps.Keys(found.declaring))
	slices.SortStableFunc(paths, func(a, b string) int { return cmp.Compare(rank(b), rank(a)) })
	return paths[:min(len(paths), maxDeclaring)]
}

// definitions finds the pieces that answer to a name that was looked up. Those in tests and examples count only if there are no others.
func (t *Tree) definitions(name string) ([]*piece, error) {
	paths := t.declaring(name)
	for _, peripheral := range []bool{false, true} {
		files, err := t.load(filter(paths, func(path string) bool { return isPeripheral(path) == peripheral && !isProse(path) })...)
		if err != nil {
			return nil, err
		}
		if pieces := answering(files, name); len(pieces) > 0 {
			return pieces, nil
		}
	}
	return nil, nil
}

// answering picks the pieces of some files that answer to a name.
func answering(files []*file, name string) []*piece {
	var pieces []*piece
	for _, f := range files {
		pieces = append(pieces, filter(f.pieces, func(p *piece) bool { return p.answersTo(name) })...)
	}
	return pieces
}

// mentioning lists the files, other than tests and documents, that have a name that was searched for.
func (t *Tree) mentioning(name string) []string {
	found := t.searched[searchWord(name)]
	if found == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(found.mentioning)), isPeripheral)
}
