package anchor

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"mesh/engine/lexicon"
)

// A citation is an identifier or value that a text shares with a file. "3\tMAX_RETRIES"
// is a value beside its name: a 3 somewhere else in the file is no comfort.
type citation string

const (
	maxCitations = 24
	// nearby is how far past its name a value may stand, so that rewrapping a line changes nothing.
	nearby = 200
)

func (c citation) String() string {
	if value, name, paired := strings.Cut(string(c), "\t"); paired {
		return name + " with " + value
	}
	return string(c)
}

func (c citation) holds(content []byte) bool {
	value, name, paired := strings.Cut(string(c), "\t")
	if _, isTool := lexicon.Lookup(value); isTool {
		content = bytes.ToLower(content)
	}
	if !paired {
		return indexWord(content, value) >= 0 || !isNumber(value) && strings.Contains(value, ".") && indexWord(unwrapped(content), value) >= 0
	}
	if strings.Contains(name, ".") {
		content = unwrapped(content)
	}
	for at := indexWord(content, name); at >= 0; at = indexWord(content, name) {
		content = content[at+len(name):]
		if indexWord(statement(content), value) >= 0 {
			return true
		}
	}
	return false
}

// unwrapped joins a chain of calls that a formatter has spread over lines.
func unwrapped(content []byte) []byte {
	pieces := bytes.Split(content, []byte("."))
	for i, piece := range pieces {
		pieces[i] = bytes.TrimSpace(piece)
	}
	return bytes.Join(pieces, []byte("."))
}

// statement is the rest of a line, with those that follow while it is plainly unfinished.
func statement(rest []byte) []byte {
	end, text, open := 0, 0, 0
	for line := range bytes.Lines(rest) {
		trimmed := bytes.TrimSpace(line)
		end, text = end+len(line), text+len(trimmed)
		for _, pair := range []string{"()", "[]", "{}"} {
			open += bytes.Count(line, []byte(pair[:1])) - bytes.Count(line, []byte(pair[1:]))
		}
		if text > nearby || open <= 0 && len(trimmed) > 0 && !bytes.ContainsAny(trimmed[len(trimmed)-1:], "=:([{\\") {
			break
		}
	}
	return rest[:end]
}

// indexWord finds a word that is not part of a longer word or number.
func indexWord(content []byte, word string) int {
	for from := 0; ; from++ {
		at := bytes.Index(content[from:], []byte(word))
		if at < 0 {
			return -1
		}
		from += at
		before, _ := utf8.DecodeLastRune(content[:from])
		rest := content[from+len(word):]
		after, _ := utf8.DecodeRune(rest)
		starts, ends := !isWordy(before), !isWordy(after)
		if isNumber(word) { // a "v" may lead it, and a unit follow
			decimals := after == '.' && len(rest) > 1 && unicode.IsDigit(rune(rest[1]))
			starts, ends = starts && before != '.' || before == 'v', !unicode.IsDigit(after) && !decimals
		}
		if starts && ends {
			return from
		}
	}
}

func isWordy(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func isNumber(word string) bool { return strings.Trim(word, "0123456789.") == "" }

// cite picks what in a text is written like code or data, and is in the file. Plain words, and
// whatever only a comment has, are left out: they come and go while the code stays the same.
func cite(text, path string, content []byte) (cited []string) {
	if !isProse(path) {
		content = withoutComments(content)
	}
	var names, values []string
	for i, piece := range strings.Split(strings.ReplaceAll(text, `"`, "`"), "`") {
		words := strings.FieldsFunc(piece, func(r rune) bool { return !isWordy(r) && r != '.' && r != '-' && r != '(' })
		for _, word := range words {
			word, _, called := strings.Cut(strings.TrimLeft(word, "("), "(")
			word = strings.Trim(word, ".-")
			number := strings.TrimRight(strings.TrimPrefix(word, "v"), "abcdefghijklmnopqrstuvwxyzKMGB")
			tool, isTool := lexicon.Lookup(strings.ToLower(word))
			switch {
			case number != "" && isNumber(number):
				values = append(values, number)
			case isTool && !tool.Everyday:
				cited = append(cited, strings.ToLower(word))
			case len(word) > 2 && (i%2 == 1 && len(words) <= 3 || called || isCode(word) && (!isProse(path) || !isAcronym(word))):
				names = append(names, word)
				if last := word[strings.LastIndexByte(word, '.')+1:]; !citation(word).holds(content) && len(last) > 3 {
					names[len(names)-1] = last // auth.Verify is declared as Verify
				}
			}
		}
	}
	cited = append(cited, names...)
	for _, value := range values {
		if i := slices.IndexFunc(names, func(name string) bool { return citation(value + "\t" + name).holds(content) }); i >= 0 {
			cited = append(cited, value+"\t"+names[i])
		} else if len(value) > 1 {
			cited = append(cited, value)
		}
	}
	var kept []string
	for _, c := range cited {
		if len(kept) < maxCitations && !slices.Contains(kept, c) && citation(c).holds(content) {
			kept = append(kept, c)
		}
	}
	return kept
}

func isCode(word string) bool {
	_, size := utf8.DecodeRuneInString(word)
	return strings.ContainsAny(word, "_.0123456789") && word != "e.g" && word != "i.e" ||
		strings.ContainsFunc(word[size:], unicode.IsUpper)
}
