package archive

import (
	"cmp"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"mesh/engine/lazy"
)

// codeOrLink matches code too, so that what looks like a link within it is passed over.
var codeOrLink = lazy.Regexp("(?s:```.*?```)|`[^`\n]*`" +
	`|\[\[([^\]\[|#\n]+)[^\]\[\n]*\]\]` + // [[note|label]]
	`|\[[^\]\[\n]*\]\((?:<([^>\[\n]+)>|([^)"\[\n]+))[^)\[\n]*\)` + // [label](note.md "title")
	`|(?m:^\[[^\]\n]+\]: +(\S+))` + // [label]: note.md
	`|(?:^|\s)@([\w~./-]+\.\w+)`) // @note.md

// followLinks queues the notes that an entry links to, and names those that it may not read.
// It reports whether there were links and all of them are read.
func (n *note) followLinks(e entry) bool {
	if !strings.ContainsAny(e.text, "[@") {
		return false
	}
	text := replaceStruckOut(e.text, func(string) string { return "" })
	var followed, refused bool
	for _, match := range codeOrLink().FindAllStringSubmatch(text, -1) {
		wikiName := strings.TrimSpace(match[1])
		imported := match[5]
		target := fileOf(cmp.Or(match[2], match[3], match[4], imported))
		if wikiName != "" {
			target = n.findWikiNote(wikiName)
		}
		if !isMarkdown(target) {
			if imported != "" {
				n.reader.batch.omitted.add("imported files that are not Markdown", imported)
			} else if isOtherNote(target) {
				n.reader.batch.omitted.add("linked notes that are not Markdown", target)
			}
			continue
		}
		if n.follow(target, e) {
			followed = true
		} else {
			refused = true
		}
	}
	return followed && !refused
}

// fileOf is the file that a link names, or "" for a web address.
func fileOf(link string) string {
	link = strings.TrimSpace(link)
	address, err := url.Parse(link)
	if err != nil {
		return link
	}
	if address.Host != "" {
		return ""
	}
	return filepath.FromSlash(address.Path)
}

// follow queues the note at a path from this note's folder, and reports whether it will be read.
// It never leaves the folder, since a repository's notes could name any of the user's files.
func (n *note) follow(target string, from entry) bool {
	r := n.reader
	path := filepath.Join(filepath.Dir(n.path), target)
	if filepath.IsAbs(target) {
		path = strings.TrimPrefix(filepath.Clean(target), r.folder+string(filepath.Separator))
	}
	if !filepath.IsLocal(path) || strings.HasPrefix(target, "~") {
		r.batch.omitted.add("linked notes outside the folder", target)
		return false
	}
	if r.queued[path] {
		return true
	}
	whole := filepath.Join(r.folder, path)
	resolved, err := filepath.EvalSymlinks(whole)
	if err != nil {
		r.batch.omitted.add("linked notes that were not found", target)
		return false
	}
	if resolved != whole || !isFile(whole) {
		r.batch.omitted.add("linked notes that are symbolic links, or not plain files", target)
		return false
	}
	// An index's headings sort its notes, as under "Rejected". A link in passing says nothing of its note.
	var context []string
	if startsWithLink(from.text) {
		context = slices.Concat(from.section.path(), []string{from.leadIn})
	}
	r.enqueue(path, context, n.private)
	return true
}

// findWikiNote returns the path from this note to one that is named without its folder or its extension.
func (n *note) findWikiNote(name string) string {
	name = filepath.FromSlash(name)
	if !isMarkdown(name) {
		name += ".md"
	}
	r := n.reader
	here := filepath.Dir(n.path)
	if isFile(filepath.Join(r.folder, here, name)) {
		return name
	}
	if r.byName == nil {
		r.byName = map[string][]string{}
		notes, _, _ := r.listFolder() // the link is then reported as not found
		for _, path := range notes {
			key := strings.ToLower(filepath.Base(path))
			r.byName[key] = append(r.byName[key], path)
		}
	}
	for _, path := range r.byName[strings.ToLower(filepath.Base(name))] {
		relative, err := filepath.Rel(here, path)
		if err == nil && strings.HasSuffix(strings.ToLower(path), strings.ToLower(name)) {
			return relative
		}
	}
	return name
}

func startsWithLink(text string) bool {
	link := codeOrLink().FindStringIndex(text)
	return link != nil && link[0] == 0 && text[0] != '`'
}

// isIndexEntry reports whether an entry only stands for the note that it links to.
func (n *note) isIndexEntry(e entry) bool {
	if filepath.Base(n.path) == notesIndex && startsWithLink(e.text) && !strings.Contains(e.text, "\n") {
		return true
	}
	return startsWithLink(e.text) && !strings.Contains(e.text, "`") && len(wordsOf(codeOrLink().ReplaceAllString(e.text, ""))) == 0
}
