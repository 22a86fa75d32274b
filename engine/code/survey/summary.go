package survey

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"mesh/engine/code/index"
	"mesh/engine/guard"
)

// Summary is the overview's first lines, for the brief.
func Summary(g *index.Graph) string {
	sc := newScope(g, ".")
	return strings.Join(sc.summary(sc.ranking()), "\n")
}

// summary gives the code's languages, size, main folders and central symbols in at most two lines.
// They reach an agent unasked, so they hold only plain names.
func (sc *scope) summary(ranked []*centrality) []string {
	const firstLineLength, totalLength, mostSymbols = 140, 219, 8
	if len(sc.code) == 0 {
		return nil
	}
	languages := strings.Join(sc.notableLanguages(), ", ")
	first := fmt.Sprintf("%s: %s in %s", languages, count(linesOf(sc.code), "line"), count(len(sc.code), "file"))
	first += listNames("; mainly ", sc.notableFolders(), firstLineLength-len(first)-1) + "."

	var symbols []string
	for _, c := range head(ranked, mostSymbols) {
		symbols = append(symbols, qualifiedName(c.Symbol))
	}
	second := listNames("Central: ", symbols, totalLength-len(first)-1)
	if second == "" {
		return []string{first}
	}
	return []string{first, second + "."}
}

func (sc *scope) notableLanguages() []string {
	const most, leastPercent = 3, 10
	total := linesOf(sc.code)
	var names []string
	for i, language := range head(sc.languages(), most) {
		if i == 0 || percent(language.Lines, total) >= leastPercent {
			names = append(names, language.Name)
		}
	}
	return names
}

func (sc *scope) notableFolders() []string {
	const most, leastPercent = 4, 5
	const topLevel = "*"
	regions := head(regionsOf(sc.core, most), most)
	if regions[0].path == topLevel { // the code is mainly in no folder
		return nil
	}

	total := linesOf(sc.core)
	var folders []string
	for _, r := range regions {
		if r.path != topLevel && percent(r.lines, total) >= leastPercent {
			folders = append(folders, strings.TrimSuffix(r.path, "*"))
		}
	}
	return folders
}

// listNames writes a lead and then the plain names that fit in some room. It is empty if none does.
func listNames(lead string, names []string, room int) string {
	text := ""
	separator := lead
	for i, name := range names {
		longer := text + separator + name
		if len(longer) <= room && !slices.Contains(names[:i], name) && isPlainName(name) {
			text = longer
			separator = ", "
		}
	}
	return text
}

// isPlainName reports whether a name is one short word, and no secret.
func isPlainName(name string) bool {
	const longest = 50
	isOdd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-./@$", r)
	}
	return !strings.ContainsFunc(name, isOdd) && guard.Bounded(name, longest).String() == name
}
