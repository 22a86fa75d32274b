package rules

import (
	"bytes"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"mesh/engine/anchor"
	"mesh/engine/code/index"
	"mesh/engine/config"
	"mesh/engine/git"
	"mesh/engine/identifier"
	"mesh/engine/lazy"
)

// isSource tells code and configuration from documents, where a name outlives its definition.
func isSource(file string) bool {
	documents := []string{".md", ".mdx", ".mdc", ".markdown", ".rst", ".adoc", ".log", ".patch", ".diff"}
	isChangelog := strings.HasPrefix(strings.ToUpper(path.Base(file)), "CHANGE") && (path.Ext(file) == "" || path.Ext(file) == ".txt")
	return !slices.Contains(documents, strings.ToLower(path.Ext(file))) && !isChangelog && !IsRulesFile(file)
}

var commentPattern = lazy.Regexp(`^\s*(?://|/\*|\* |#\s|-- )|\s(?://|#) `)

// codeOf is a line without its comment.
func codeOf(line string) string {
	if at := commentPattern().FindStringIndex(line); at != nil {
		return line[:at[0]]
	}
	return line
}

// eachWord gives visit the start and end of each identifier in a text.
func eachWord(text []byte, visit func(start, end int)) {
	start := 0
	for at := 0; at < len(text); {
		r, size := rune(text[at]), 1
		if r >= utf8.RuneSelf {
			r, size = utf8.DecodeRune(text[at:])
		}
		if !identifier.IsPart(r) {
			if at > start {
				visit(start, at)
			}
			start = at + size
		}
		at += size
	}
	visit(start, len(text))
}

// usedIn picks, from some words, those that a file has outside its comments.
func usedIn(content []byte, words map[string]bool) map[string]bool {
	const longestLine = 1000 // a longer one is generated, and has no comments to speak of
	used := map[string]bool{}
	eachWord(content, func(start, end int) {
		if !words[string(content[start:end])] || used[string(content[start:end])] {
			return
		}
		lead := content[max(0, start-longestLine):start]
		line := string(lead[bytes.LastIndexByte(lead, '\n')+1:])
		if len(line) == longestLine || codeOf(line) == line {
			used[string(content[start:end])] = true
		}
	})
	return used
}

// ownerOf is the Server of http.Server.Close. For a name without one, it is the name.
func ownerOf(name string) string {
	return identifier.Last(strings.TrimSuffix(name, "."+identifier.Last(name)))
}

// usage is how the work tree's code uses some names.
type usage struct {
	words  map[string]bool // the words that any file has
	inCode map[string]bool // the names that a file other than a test has, together with their owners
}

// usageOf makes one pass over the files, which is far quicker than parsing them.
func (c *checker) usageOf(references []reference) (usage, error) {
	wanted := map[string]bool{}
	namesOf := map[string][]string{}
	for _, r := range references {
		word := identifier.Last(r.name)
		wanted[word] = true
		wanted[ownerOf(r.name)] = true
		if !slices.Contains(namesOf[word], r.name) {
			namesOf[word] = append(namesOf[word], r.name)
		}
	}

	u := usage{words: map[string]bool{}, inCode: map[string]bool{}}
	sources := slices.DeleteFunc(slices.Clone(c.now.files), func(name string) bool { return !isSource(name) })
	err := c.now.read(c.ctx, sources, func(file string, content []byte) {
		const sniffed = 8000 // as git does
		if bytes.IndexByte(content[:min(len(content), sniffed)], 0) >= 0 {
			return
		}
		isTest := (&index.File{Path: file}).IsTest()
		used := usedIn(content, wanted)
		for word := range used {
			u.words[word] = true
			for _, name := range namesOf[word] {
				u.inCode[name] = u.inCode[name] || !isTest && used[ownerOf(name)]
			}
		}
	})
	return u, err
}

// missingSymbols finds the names that the code neither uses nor defines.
func (c *checker) missingSymbols(references []reference) ([]*suspect, error) {
	isModule := func(r reference) bool { return len(c.now.byName[r.name]) > 0 } // it goes by the name of its file
	references = slices.DeleteFunc(references, isModule)
	if len(references) == 0 {
		return nil, nil
	}
	u, err := c.usageOf(references)
	if err != nil {
		return nil, err
	}

	var suspects []*suspect
	var surviving []string
	for _, r := range references {
		if u.inCode[r.name] {
			continue
		}
		s := &suspect{reference: r, survives: u.words[identifier.Last(r.name)]}
		suspects = append(suspects, s)
		if s.survives {
			surviving = append(surviving, r.name)
		}
	}
	defined, err := anchor.NewTree(c.ctx, c.repo, git.WorkTree, &c.cache).Defined(surviving)
	return slices.DeleteFunc(suspects, func(s *suspect) bool { return defined[s.name] != "" }), err
}

// lostSymbols finds those of some missing names that a commit defined. One that it only used belongs to another project.
func (c *checker) lostSymbols(suspects []*suspect, commit string) ([]*Finding, error) {
	var names []string
	for _, s := range suspects {
		names = append(names, s.name)
	}
	defined, err := anchor.NewTree(c.ctx, c.repo, commit, &c.cache).Defined(names)
	if err != nil {
		return nil, err
	}

	var findings []*Finding
	for _, s := range suspects {
		file := defined[s.name]
		if file == "" || !isSource(file) || c.repo.Ignored(file) {
			continue
		}
		change, err := c.symbolRemoval(s, file)
		if err != nil {
			return nil, err
		}
		if s.survives && change.Commit.SHA == "" && !change.Uncommitted {
			continue // its file has it as before, in a form that the parser no longer takes for a definition
		}
		finding := s.finding(fmt.Sprintf("%s is gone from %s", s.name, file), change)
		finding.Stale = !s.survives // otherwise it may be inherited or generated now
		findings = append(findings, finding)
	}
	return findings, nil
}

// symbolRemoval finds the commit that took a name out of the code. It follows the name if it first moved to another file.
func (c *checker) symbolRemoval(s *suspect, file string) (anchor.Change, error) {
	const mostMoves = 5
	word := identifier.Last(s.name)
	words := map[string]bool{word: true}
	if s.survives {
		words[ownerOf(s.name)] = true
	}
	uses := func(content []byte) bool { return len(usedIn(content, words)) == len(words) }

	since := s.written
	var change anchor.Change
	for range mostMoves {
		if content, err := config.ReadFile(filepath.Join(c.repo.Root, file)); err == nil && uses(content) {
			break
		}
		next, err := c.lastRemoval(since, file, uses)
		if err != nil || next.Uncommitted {
			return next, err
		}
		if next.Commit.SHA == "" {
			break
		}
		change = next
		since = change.Commit.SHA

		file = ""
		err = c.repo.LinesChangedBy(c.ctx, []string{since}, func(line git.ChangedLine) {
			if file == "" && !line.Removed && bytes.Contains(line.Text, []byte(word)) && isSource(line.Path) && uses(line.Text) {
				file = line.Path
			}
		})
		if err != nil || file == "" {
			break // the commit stands, even if the clone lacks a part of it
		}
	}
	return change, c.ctx.Err()
}
