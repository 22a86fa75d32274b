package main

import (
	"cmp"
	"database/sql"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	_ "github.com/mattn/go-sqlite3" // its FTS5 is a BM25 that shares no code with Mesh's
)

var (
	camelHump = regexp.MustCompile(`([a-z])([A-Z])`)
	plainWord = regexp.MustCompile(`[a-z0-9]+`)
)

// plainWords splits text, and its identifiers, into words in lower case.
func plainWords(text string) []string {
	return plainWord.FindAllString(strings.ToLower(camelHump.ReplaceAllString(text, "$1 $2")), -1)
}

// bm25 ranks the source files by their path and text. It reads them when it is first asked, from the checkout.
func (s *commitSpan) bm25() fileFinder {
	open := sync.OnceValues(s.indexSources)
	return func(task string) ([]string, error) {
		db, err := open()
		if err != nil {
			return nil, fmt.Errorf("indexing for BM25: %w", err)
		}
		const query = "SELECT coalesce(group_concat(path, char(10)), '') FROM (SELECT path FROM files(?) ORDER BY rank LIMIT ?)"
		anyWord := `"` + strings.Join(plainWords(task), `" OR "`) + `"`
		var paths string
		if err := db.QueryRow(query, anyWord, filesCounted).Scan(&paths); err != nil {
			return nil, err
		}
		return strings.Split(paths, "\n"), nil
	}
}

func (s *commitSpan) indexSources() (*sql.DB, error) {
	db, err := sql.Open("sqlite3", ":memory:")
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1) // each connection has a memory of its own
	if _, err := db.Exec("CREATE VIRTUAL TABLE files USING fts5(path UNINDEXED, text, tokenize=porter)"); err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(s.tracked)) {
		if !s.isSource(name) {
			continue
		}
		text, _ := os.ReadFile(filepath.Join(s.repo.Repo, name)) // a broken link still has its path
		words := strings.Join(plainWords(name+" "+string(text)), " ")
		if _, err := db.Exec("INSERT INTO files VALUES (?, ?)", name, words); err != nil {
			return nil, err
		}
	}
	return db, nil
}

// coChange ranks files by the past commits that changed them together with one file. Old commits count for less.
func (s *commitSpan) coChange(file string) ([]string, error) {
	const halfLife, bulkCommit = 1000, 20 // in commits, and in files
	weights := map[string]float64{}
	var others []string
	for age, c := range s.past {
		if len(c.files) > bulkCommit || !slices.Contains(c.files, file) {
			continue
		}
		for _, other := range c.files {
			if other == file || !s.tracked[other] {
				continue
			}
			if weights[other] == 0 {
				others = append(others, other)
			}
			weights[other] += math.Pow(0.5, float64(age)/halfLife)
		}
	}
	slices.SortStableFunc(others, func(a, b string) int { return cmp.Compare(weights[b], weights[a]) })
	return others, nil
}
