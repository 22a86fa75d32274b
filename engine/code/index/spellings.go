package index

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"

	"mesh/engine/git"
	"mesh/engine/stamp"
)

// spellings knows the exact words of every file that git does not ignore, excluded and generated ones too, so that git grep
// can be given the few files that may have a word. Its hashes are long enough to give a secret away, so it is never stored.
type spellings struct {
	sync.Mutex
	words  inverted
	paths  []string               // by their places in words
	unread []string               // too large to keep the words of, so they may have any
	stamps map[string]stamp.Stamp // as each was read; nil until then

	present *stamp.List[stampedPath] // the files that there are now, with those stamps. A new one has none, and so is touched
	version int64                    // of the graph whose listing gave them, if it did
	own     *stamp.List[watchedPath] // what the listing was made from, where the graph's would not do
}

const (
	mostSpelledFiles   = 50_000
	mostSpellings      = 12_000_000 // counting a word once for each file. They take about 100 MB
	largestSpelledFile = 8 << 20    // a larger one is a dump or a log, which git searches without keeping it
	mostTouchedFiles   = 100        // beyond that, all are read anew
	mostFilesToGrep    = 300        // git matches each path against each file
	longestFileList    = 30_000     // in bytes, since a command line on Windows has at most 32,767 characters
	shortestSpelling   = 3
)

// ErrUnread is the error of FilesSpelling until ReadSpellings has run, and again once many files have changed.
var ErrUnread = errors.New("the files' words have not been read")

// FilesSpelling lists some files among which are all that have any of some whole words, as git grep --word-regexp finds them.
// It is not ok if they are many, or the words are too short to tell.
func (g *Graph) FilesSpelling(ctx context.Context, words []string) (paths []string, ok bool, err error) {
	s := &g.spellings
	s.Lock()
	defer s.Unlock()
	if s.stamps == nil {
		return nil, false, ErrUnread
	}
	if err := s.relist(ctx, g); err != nil {
		return nil, false, err
	}
	touched := s.present.Touched(g.monitor)
	if len(touched) > mostTouchedFiles {
		return nil, false, ErrUnread
	}

	paths, err = g.containing(touched, words)
	if err != nil {
		return nil, false, err
	}
	paths = append(paths, s.unread...)
	for _, word := range words {
		var longest []byte
		eachSpelling([]byte(word), func(part []byte) {
			if len(part) > len(longest) {
				longest = part
			}
		})
		if longest == nil {
			return nil, false, nil
		}
		for place := range s.words.holders(spellingHash(longest)) {
			paths = append(paths, s.paths[place])
		}
	}
	slices.Sort(paths)
	paths = slices.Compact(paths)
	if len(paths) > mostFilesToGrep || len(strings.Join(paths, " ")) > longestFileList {
		return nil, false, nil
	}
	return paths, true, nil
}

// containing lists those of some files that have any of some words, even as part of a longer one, or are too large to tell.
func (g *Graph) containing(files []stampedPath, words []string) (paths []string, err error) {
	root, err := os.OpenRoot(g.Root())
	if err != nil {
		return nil, err
	}
	defer root.Close()
	for _, file := range files {
		text, isTooLarge := wholeText(root, file.path)
		if isTooLarge || slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(text, []byte(word)) }) {
			paths = append(paths, file.path)
		}
	}
	return paths, nil
}

// ReadSpellings reads every file, on one core. It takes a few times as long as one git grep, so it pays only in a long-lived process.
func (g *Graph) ReadSpellings(ctx context.Context) error {
	if len(g.listed)+len(g.listing.foreign)+g.listing.excluded > mostSpelledFiles {
		return nil
	}
	var read spellings
	if err := read.relist(ctx, g); err != nil {
		return err
	}
	root, err := os.OpenRoot(g.Root())
	if err != nil {
		return err
	}
	defer root.Close()

	var bags []Bag
	var files []stampedPath
	read.stamps = map[string]stamp.Stamp{}
	room := mostSpellings
	for _, file := range read.present.Items() {
		if err := ctx.Err(); err != nil {
			return err
		}
		file.stamp = stamp.Of(g.absolute(file.path), time.Now())
		text, isTooLarge := wholeText(root, file.path)
		bag := spellingsOf(text)
		if isTooLarge || len(bag.postings) > room {
			read.unread = append(read.unread, file.path)
			bag = Bag{}
		}
		room -= len(bag.postings)
		bags = append(bags, bag)
		files = append(files, file)
		read.paths = append(read.paths, file.path)
		read.stamps[file.path] = file.stamp
	}
	words := invert(bags)

	s := &g.spellings
	s.Lock()
	defer s.Unlock()
	s.words = words
	s.paths = read.paths
	s.unread = read.unread
	s.stamps = read.stamps
	s.present = g.stampsOfPaths(files)
	s.version = read.version
	s.own = read.own
	return nil
}

// relist brings the list of files up to date. The graph's listing serves, unless it leaves some out.
func (s *spellings) relist(ctx context.Context, g *Graph) error {
	if g.listing.excluded == 0 && len(g.excludedPatterns()) == 0 {
		if s.present == nil || s.own != nil || s.version != g.Version {
			paths := slices.Clone(g.listing.foreign)
			for _, f := range g.listed {
				paths = append(paths, f.Path)
			}
			s.setPresent(g, paths, nil)
		}
		return nil
	}

	if s.own != nil {
		touched := s.own.Touched(g.monitor)
		if len(touched) == 0 {
			return nil
		}
		if watched, holds := g.restamp(s.own.Items(), touched); holds {
			s.own = g.stampsOfListing(watched)
			return nil
		}
	}
	began := time.Now()
	paths, err := g.tree.Unignored(ctx)
	if err != nil {
		return err
	}
	watched, err := g.watchTree(ctx, began, foldersOf(paths), func(string, bool) bool { return false })
	if err != nil {
		return err
	}
	s.setPresent(g, paths, g.stampsOfListing(watched))
	return nil
}

func (s *spellings) setPresent(g *Graph, paths []string, own *stamp.List[watchedPath]) {
	files := make([]stampedPath, len(paths))
	for i, name := range paths {
		files[i] = stampedPath{name, s.stamps[name]}
	}
	s.present = g.stampsOfPaths(files)
	s.version = g.Version
	s.own = own
}

// wholeText gives all of a regular file, or nil for one that cannot be read, that git takes for binary or that is too large.
func wholeText(root *os.Root, name string) (content []byte, isTooLarge bool) {
	const sniffed = 8000 // how far git looks for a NUL
	file, size, ok := git.OpenRegular(root, name)
	if !ok {
		return nil, false
	}
	defer file.Close()

	var text bytes.Buffer
	if _, err := text.ReadFrom(io.LimitReader(file, sniffed)); err != nil || isBinary(text.Bytes()) {
		return nil, false
	}
	if size > largestSpelledFile {
		return nil, true
	}
	text.Grow(max(0, int(size)-text.Len()) + bytes.MinRead)
	if _, err := text.ReadFrom(file); err != nil {
		return nil, false
	}
	return text.Bytes(), false
}

func spellingsOf(text []byte) Bag {
	var terms []uint32
	var recent [1024]uint32 // most words are repeats, which need not be sorted
	eachSpelling(text, func(word []byte) {
		term := uint32(spellingHash(word))
		slot := &recent[term%uint32(len(recent))]
		if *slot != term {
			*slot = term
			terms = append(terms, term)
		}
	})
	return Bag{postings: appendPostings(nil, 0, terms)}
}

// spellingHash is never 0, which stands for an empty slot.
func spellingHash(word []byte) Term { return max(1, Term(xxhash.Sum64(word))) }

// eachSpelling visits the runs of the characters that git takes for a word's, other than short ones and numbers.
func eachSpelling(text []byte, visit func(word []byte)) {
	for end := 0; end < len(text); end++ {
		start := end
		for end < len(text) && isGitWordByte(text[end]) {
			end++
		}
		if end-start >= shortestSpelling && text[start] > '9' {
			visit(text[start:end])
		}
	}
}

func isGitWordByte(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '_'
}
