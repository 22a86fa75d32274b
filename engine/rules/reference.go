package rules

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"mesh/engine/identifier"
	"mesh/engine/lazy"
	"mesh/engine/lexicon"
)

// Kind is what sort of thing a statement names.
type Kind string

const (
	Path    Kind = "path"
	Command Kind = "command"
	Symbol  Kind = "symbol"
	Changed Kind = "change" // it rests on code that differs from the base
)

// reference is something in a statement that may be a part of the repository. Only the history can tell whether it is.
type reference struct {
	*statement
	kind    Kind
	name    string // a path without "./", a script or target, or an identifier
	spelled string // as it stands in the statement
	runner  string // of a command: make, npm and so on
	aimed   bool   // the command has options, which may send it to another folder
}

// maxReferences is how many are taken from one line.
const maxReferences = 64

var (
	urlPattern        = lazy.Regexp(`\b[a-z][a-z+]*://[^\s)>\x60]+`)
	spanPattern       = lazy.Regexp("`+([^`]+)`+")
	wordPattern       = lazy.Regexp(`(?:/\([\w-]+\)|/\[+[\w.]+\]+|[\p{Latin}\p{Cyrillic}\p{Greek}\pN_@~$%*./\\+-]|::|<[\w -]+>|\{[\w,. -]+\})+`)
	spacedPathPattern = lazy.Regexp(`^[\pL\pN_.-]+/[\pL\pN_./-]+ [\pL\pN_./ -]+\.\w+$`)
	symbolPattern     = lazy.Regexp(`^[@<]?([\pL_][\pL\pN_]*(?:(?:\.|::|#)[\pL_][\pL\pN_]*)*)(?:\(.*\)|\s*/?>)?$`)
)

// references finds what a statement may name.
func (s *statement) references() []reference {
	if s.form == sample {
		return nil
	}
	text := urlPattern().ReplaceAllString(s.text, " ")
	var found []reference
	add := func(r reference) {
		r.statement = s
		isKnown := slices.ContainsFunc(found, func(other reference) bool { return other.kind == r.kind && other.name == r.name })
		if r.name != "" && !isKnown && len(found) < maxReferences {
			found = append(found, r)
		}
	}

	for _, command := range commandsIn(text, s.form == listing) {
		add(command)
	}
	for _, span := range spanPattern().FindAllStringSubmatch(text, -1) {
		code := span[1]
		if spacedPathPattern().MatchString(code) {
			add(reference{kind: Path, name: path.Clean(code), spelled: code})
		}
		if match := symbolPattern().FindStringSubmatch(code); match != nil {
			add(symbolOf(match[1]))
		}
	}
	for _, word := range wordPattern().FindAllString(text, -1) {
		word = strings.TrimRight(strings.TrimPrefix(word, "**"), ".*")
		add(reference{kind: Path, name: pathOf(word), spelled: word})
		if s.form == prose && looksLikeSymbol(word) {
			add(symbolOf(word))
		}
	}
	return found
}

// pathOf gives the path that a word spells, or "". Of a glob or a pattern such as pages/<name>.tsx, it gives the folder.
func pathOf(word string) string {
	if unescaped, err := url.PathUnescape(word); err == nil {
		word = unescaped // as in a link
	}
	word = strings.ReplaceAll(strings.ReplaceAll(word, `\_`, "_"), `\`, "/")
	word = strings.TrimPrefix(strings.TrimPrefix(word, "@/"), "@") // an import, or a host's way to include a file
	if at := strings.IndexAny(word, "*<{$"); at >= 0 {
		word = word[:strings.LastIndex(word[:at], "/")+1]
	}
	if before, _, isCut := strings.Cut(word, "/..."); isCut {
		word = before + "/"
	}

	hasExtension := len(path.Ext(word)) > 1 && identifier.LooksLikeCode(word)
	isRoute := strings.HasPrefix(word, "/") && !hasExtension && !strings.HasSuffix(word, "/")
	isBuildFile := slices.Contains([]string{"Makefile", "Dockerfile", "Justfile", "justfile"}, word)
	if strings.HasPrefix(word, "~") || isRoute || !hasExtension && !strings.Contains(word, "/") && !isBuildFile {
		return ""
	}
	name := strings.TrimPrefix(path.Clean(word), "/")
	if strings.Trim(name, "./") == "" {
		return ""
	}
	return name
}

// looksLikeSymbol reports a word of plain text that is spelled as only code is, such as max_size or parseURL.
func looksLikeSymbol(word string) bool {
	_, isTool := lexicon.Lookup(strings.ToLower(word))
	isIdentifier := !strings.ContainsFunc(word, func(r rune) bool { return !identifier.IsPart(r) })
	hasLowerCase := strings.ToUpper(word) != word
	isCompound := strings.Contains(strings.Trim(word, "_"), "_") || hasLowerCase && identifier.LooksLikeCode(strings.Trim(word, "_0123456789"))
	return isIdentifier && isCompound && !isTool
}

func symbolOf(spelled string) reference {
	const shortest = 4
	name := strings.NewReplacer("::", ".", "#", ".").Replace(spelled)
	if len(identifier.Last(name)) < shortest {
		return reference{}
	}
	return reference{kind: Symbol, name: name, spelled: spelled}
}

// isBare reports a name that does not say where the thing is.
func (r reference) isBare() bool {
	return r.kind != Command && !strings.Contains(r.name, "/") && !strings.HasPrefix(r.spelled, "./")
}

// isClaimed reports whether the statement takes the thing to be there.
func (r reference) isClaimed() bool {
	isMention := r.isBare() && r.onlyMentions(r.spelled)
	return !isMention && !r.speaksOfThePast(r.spelled)
}

// folders lists where a statement may be read from: the folder of its file, and each one above it.
func (s *statement) folders() []string {
	folders := []string{path.Dir(s.file)}
	for folder := folders[0]; folder != "."; {
		folder = path.Dir(folder)
		folders = append(folders, folder)
	}
	return folders
}
