package anchor

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"mesh/engine/code/index"
	"mesh/engine/identifier"
	"mesh/engine/lazy"
	"mesh/engine/lexicon"
	"mesh/engine/rank"
)

// statement is a fact taken apart. It depends on the fact alone, so that it is the same wherever the fact is judged.
type statement struct {
	Fact
	paths    []string        // what the text spells like a file, a folder or a glob
	names    []name          // what it spells like code
	values   []string        // its numbers and quoted strings
	commands []string        // the scripts and make targets that it runs
	words    []string        // its other words that say something, in lower case
	spelled  []string        // its words and names as it spells them
	terms    map[string]bool // the stems of its words, and of the words inside its names
	search   *termSearch

	recommends bool // "use X"
	denies     bool // "X has no Y"
	restricts  bool // "X takes only Y"
}

// name is a word that may be an identifier.
type name struct {
	text    string
	certain bool // false for one such as Backoff or URL, which may be an ordinary word
}

// isPlainWord reports a name such as `glob`, which many keys and fields of a repository may share by chance.
func (n name) isPlainWord() bool {
	return strings.IndexFunc(n.text, func(r rune) bool { return !unicode.IsLower(r) }) < 0
}

// Only so much of a long text is looked up.
const (
	maxNames = 24
	maxPaths = 32
)

var (
	// An apostrophe opens a string only at the start of a word, or after a prefix such as Python's b.
	quotedPattern     = lazy.Regexp("`([^`\n]+)`" + `|"([^"\n]*)"|“([^”\n]*)”|(?:^|[^\pL\pN])[brf]?'([^'\n]*)'(?:$|[^\pL\pN])`)
	commandPattern    = lazy.Regexp(`\b(?:make|just|task|(?:npm|pnpm|yarn|bun|deno|composer)(?: run| task)?) +([\pL][\pL\pN_:-]*[\pL\pN])`)
	introducedPattern = lazy.Regexp(`\b[Tt]he ([a-z]{3,}) (?:function|method|helper|middleware|hook|handler|decorator|macro)\b`)
	denialPattern     = lazy.Regexp(`(?i)(?:\bno|\bnot|\bwithout|\blacks|instead of|rather than|(?:n.t|not) (?:have|take|accept))(?: an?| the| any)? \W?$`)
	wordPattern       = lazy.Regexp(`\d{1,3}(?:,\d{3})+\b|[\p{Latin}\p{Cyrillic}\p{Greek}\pN_@*./\\#:-]+\(?`)
)

func parse(fact Fact) *statement {
	s := &statement{Fact: fact, terms: map[string]bool{}}
	for _, match := range commandPattern().FindAllStringSubmatch(fact.Text, maxNames) {
		s.commands = append(s.commands, match[1])
	}
	from := 0
	for _, match := range quotedPattern().FindAllStringSubmatchIndex(fact.Text, -1) {
		group := 1 + slices.IndexFunc([]int{match[2], match[4], match[6], match[8]}, func(start int) bool { return start >= 0 })
		start, end := match[2*group], match[2*group+1]
		s.addWords(fact.Text[from:start], false)
		s.addQuoted(fact.Text[start:end], group == 1)
		from = end
	}
	s.addWords(fact.Text[from:], false)
	for _, match := range introducedPattern().FindAllStringSubmatch(fact.Text, maxNames) {
		s.addName(name{match[1], false})
	}
	s.search = newTermSearch(s.terms)
	return s
}

func (s *statement) addQuoted(text string, inBackticks bool) {
	s.addValue(text)
	if strings.Contains(text, " ") && isFileName(text) && len(s.paths) < maxPaths {
		s.paths = append(s.paths, text)
	}
	if !inBackticks && !isFileName(text) {
		for _, term := range termsOf(text) {
			s.terms[term] = true
		}
		return
	}
	const longestCode = 3 // words; more in backticks is a command or a message
	s.addWords(text, len(strings.Fields(text)) <= longestCode && !commandPattern().MatchString(text))
}

func (s *statement) addWords(text string, isCode bool) {
	for _, w := range wordPattern().FindAllString(text, -1) {
		w, called := strings.CutSuffix(w, "(")
		w = strings.TrimLeft(strings.TrimRight(w, ".:-"), "#:")
		if emphasised := strings.Trim(w, "*"); !strings.ContainsAny(w, "./") {
			w = emphasised
		}
		place, symbol, hasSymbol := cutPlace(w)
		if hasSymbol {
			s.addWord(place, false)
			w = symbol
		}
		if w != "" {
			s.addWord(w, isCode || called || hasSymbol)
		}
	}
}

// cutPlace splits auth.go:Verify and auth.go#Verify. It drops a line number.
func cutPlace(w string) (place, symbol string, found bool) {
	i := strings.IndexAny(w, ":#")
	if i < 0 || !isFileName(w[:i]) {
		return "", "", false
	}
	return w[:i], strings.TrimLeft(w[i:], ":#L0123456789-"), true
}

// dotted spells a qualified name of any language with dots.
var dotted = strings.NewReplacer("::", ".", "#", ".", "@", "", "*", "")

func (s *statement) addWord(w string, isCode bool) {
	lower := strings.ToLower(w)
	switch {
	case isFileName(w), strings.ContainsAny(w, `/\`):
		if len(s.paths) < maxPaths && !slices.Contains(s.paths, w) {
			s.paths = append(s.paths, w)
		}
		return
	case isNumeric(w):
		s.addValue(plainNumber(strings.TrimPrefix(w, "-")))
		return
	case isKeywordValue(w):
		s.addValue(lower)
		return
	}

	if !slices.Contains(s.spelled, w) && !rank.IsStopWord(lower) {
		s.spelled = append(s.spelled, w)
	}
	w = dotted.Replace(strings.TrimLeft(w, "."))
	_, isTool := lexicon.Lookup(lower)
	isFlag := strings.HasPrefix(w, "-")
	looksLikeCode := identifier.LooksLikeCode(w) && !identifier.IsAcronym(strings.TrimSuffix(w, "s")) && !isTool
	if len(w) > 1 && (isCode || isFlag || looksLikeCode) {
		s.addName(name{w, true})
		return
	}
	for part := range strings.SplitSeq(w, "-") {
		s.addPlainWord(part)
	}
}

func (s *statement) addPlainWord(w string) {
	lower := strings.ToLower(w)
	s.recommends = s.recommends || slices.Contains([]string{"use", "prefer", "reuse"}, lower)
	s.denies = s.denies || slices.Contains([]string{"no", "not", "t", "never", "cannot", "without", "lacks"}, lower)
	s.restricts = s.restricts || slices.Contains([]string{"only", "exactly", "just", "solely"}, lower)
	if len(w) < 2 || rank.IsStopWord(lower) || isScaffolding(lower) {
		return
	}
	if strings.IndexFunc(w, unicode.IsUpper) == 0 && len(w) > 2 {
		s.addName(name{w, false})
	}
	if !slices.Contains(s.words, lower) {
		s.words = append(s.words, lower)
	}
	s.terms[stemOf(lower)] = true
}

func (s *statement) addName(n name) {
	if len(s.names) == maxNames || slices.Contains(s.names, n) {
		return
	}
	s.names = append(s.names, n)
	for _, term := range termsOf(n.text) {
		s.terms[term] = true
	}
}

func (s *statement) addValue(text string) {
	if text != "" && len(s.values) < maxNames && !slices.Contains(s.values, text) {
		s.values = append(s.values, text)
	}
}

// isDenied reports a name that the fact only sets aside, as in "X has no max_size" or "use X instead of Y". The fact does not rest on it.
func (s *statement) isDenied(n name) bool {
	before, _, _ := strings.Cut(s.Text, n.text)
	return denialPattern().MatchString(before)
}

// hasName reports whether the fact spells an identifier, alone or as the end of a qualified name.
func (s *statement) hasName(text string) bool {
	return slices.ContainsFunc(s.names, func(n name) bool { return n.certain && identifier.Last(n.text) == text })
}

// nameOf finds one of the fact's names by its hash.
func (s *statement) nameOf(hash Hash) string {
	for _, n := range s.names {
		if hashOf(n.text) == hash {
			return n.text
		}
	}
	return ""
}

// isScaffolding reports a word that says how code is put together, and so is not to be looked for in it.
func isScaffolding(w string) bool {
	const words = ` use uses used using prefer reuse call calls called invoke invokes define defines defined declared lives live located found
		take takes accept accepts lacks never without default defaults set equals value argument arguments parameter parameters
		function method class constant variable file module currently one unless `
	return identifier.Occurs(words, w)
}

func isNumeric(w string) bool {
	w = strings.TrimPrefix(strings.TrimPrefix(w, "-"), "v")
	return w != "" && isDigit(w[0]) && !strings.Contains(w, "_") || strings.Trim(w, "0123456789_") == "" && strings.ContainsAny(w, "0123456789")
}

// isFileName tells net.py from client.get.
func isFileName(w string) bool {
	const others = ".sh .sql .env .lock .sum .conf .properties .proto .graphql .css .scss .html .tf .gradle .csv .mk .vue .svelte"
	base, extension := path.Base(w), strings.ToLower(path.Ext(w))
	isBuildFile := len(base) > len("file") && strings.HasSuffix(base, "file") && (unicode.IsUpper(rune(base[0])) || base == "justfile")
	isDotFile := strings.HasPrefix(base, ".") && (strings.HasSuffix(base, "rc") || strings.HasSuffix(base, "ignore") || strings.HasPrefix(base, ".env"))
	hasExtension := extension != "" && (index.Reads(w) || isData(w) || isProse(w) || slices.Contains(strings.Fields(others), extension))
	return len(w) < 256 && (isBuildFile || isDotFile || hasExtension)
}
