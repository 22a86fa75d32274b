package task

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"mesh/engine/caller"
	"mesh/engine/internal/store"
	"mesh/engine/topic"
)

// Headline is an item in brief.
type Headline struct {
	ShortID string `json:"short_id"`
	Title   string `json:"title"`
	Status  Status `json:"status"`
	Summary string `json:"summary,omitempty"`
	Byline  string `json:"byline,omitempty"`
}

// TopicCache keeps what each item says and which files it touched, until the ledger next changes.
type TopicCache struct {
	mu      sync.Mutex
	version string
	items   []searchable
}

// searchable is what an item says, and the files that its commits changed.
type searchable struct {
	id, text string
	files    []string
	open     bool
}

func (cache *TopicCache) load(db *store.DB) ([]searchable, error) {
	cache.mu.Lock()
	defer cache.mu.Unlock()
	version, err := store.Value[string](db,
		"SELECT concat_ws(' ', (SELECT max(rowid) FROM events), (SELECT max(rowid) FROM links), (SELECT max(rowid) FROM commits))")
	if err != nil {
		return nil, err
	}
	if version == cache.version {
		return cache.items, nil
	}

	items, err := readSearchable(db)
	if err != nil {
		return nil, err
	}
	cache.version = version
	cache.items = items
	return items, nil
}

// readSearchable reads all items but the cancelled, newest first.
func readSearchable(db *store.DB) ([]searchable, error) {
	files := map[string][]string{}
	err := store.Each(db, func(row store.Row) error {
		var item string
		var paths []string
		if err := row.Scan(&item, store.Lines(&paths)); err != nil {
			return err
		}
		files[item] = append(files[item], paths...)
		return nil
	}, "SELECT item, files FROM links JOIN commits USING (sha) WHERE "+isLinked)
	if err != nil {
		return nil, err
	}

	scan := func(row store.Row) (item searchable, err error) {
		var title, description, note, summary, evidence string
		err = row.Scan(&item.id, &item.open,
			store.Text(&title), store.Text(&description), store.Text(&note), store.Text(&summary), store.Text(&evidence))
		item.text = strings.Join([]string{title, description, note, summary, evidence}, "\n")
		item.files = files[item.id]
		return item, err
	}
	return store.All(db, scan, `SELECT id, status != 'done', title, description, note, summary, evidence FROM items
		WHERE status != 'cancelled' ORDER BY created_at DESC`)
}

// Concerning returns up to n items about a symbol, file or folder: those that name it, then those that name or changed its file.
func (l *Ledger) Concerning(c caller.Caller, cache *TopicCache, subject topic.Topic, n int) ([]Headline, error) {
	all, err := cache.load(l.db)
	if err != nil {
		return nil, fmt.Errorf("reading the tasks: %w", err)
	}
	var headlines []Headline
	for batch := range slices.Chunk(rankByTopic(all, subject), n) { // some may be hidden from c
		items, err := l.ByID(c, batch)
		if err != nil {
			return nil, err
		}
		for _, id := range batch {
			item, visible := items[id]
			if !visible {
				continue
			}
			headline := Headline{ShortID: item.ShortID, Title: item.Title, Status: item.Status, Summary: item.Summary, Byline: item.Byline()}
			headlines = append(headlines, headline)
			if len(headlines) == n {
				return headlines, nil
			}
		}
	}
	return headlines, nil
}

// rankByTopic returns the ids of the items about a topic, the closest first. Among equals, open ones come first.
func rankByTopic(items []searchable, subject topic.Topic) []string {
	folder := subject.Path + "/"
	isInTopic := func(file string) bool { return file == subject.Path || strings.HasPrefix(file, folder) }

	var ids []string
	weights := map[string]int{}
	for _, item := range items {
		touchesFile := slices.ContainsFunc(item.files, isInTopic) ||
			strings.Contains(item.text, path.Base(subject.Path)) && Cites([]string{item.text}, subject.Path)
		bearing := subject.Bearing(item.text, touchesFile)
		if bearing == topic.Unrelated {
			continue
		}
		ids = append(ids, item.id)
		weights[item.id] = 2 * int(bearing)
		if item.open {
			weights[item.id]++
		}
	}
	slices.SortStableFunc(ids, func(a, b string) int { return weights[b] - weights[a] })
	return ids
}
