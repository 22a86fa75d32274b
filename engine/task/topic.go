package task

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"mesh/engine/anchor"
	"mesh/engine/caller"
	"mesh/engine/internal/store"
)

// Headline is an item in brief.
type Headline struct {
	ShortID string `json:"short_id"`
	Title   string `json:"title"`
	Status  Status `json:"status"`
	Summary string `json:"summary,omitempty"`
}

// TopicCache keeps what each item says and which files it touched, until the ledger next changes.
type TopicCache struct {
	mu      sync.Mutex
	version string
	all     []footprint
}

type footprint struct {
	id, text string
	files    []string
	open     bool
}

func (f *TopicCache) of(db *store.DB) ([]footprint, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	version, err := store.Value[string](db, `SELECT concat_ws(' ', (SELECT max(rowid) FROM events), (SELECT max(rowid) FROM links), (SELECT max(rowid) FROM commits))`)
	if err != nil || version == f.version {
		return f.all, err
	}
	files := map[string][]string{}
	err = store.Each(db, func(row store.Row) error {
		var item string
		var paths []string
		err := row.Scan(&item, store.Lines(&paths))
		files[item] = append(files[item], paths...)
		return err
	}, "SELECT item, files FROM links JOIN commits USING (sha) WHERE "+isLinked)
	all, allErr := store.All(db, func(row store.Row) (p footprint, err error) {
		var texts [5]string
		err = row.Scan(&p.id, &p.open, store.Text(&texts[0]), store.Text(&texts[1]), store.Text(&texts[2]), store.Text(&texts[3]), store.Text(&texts[4]))
		p.text, p.files = strings.Join(texts[:], "\n"), files[p.id]
		return p, err
	}, "SELECT id, status != 'done', title, description, note, summary, evidence FROM items WHERE status != 'cancelled' ORDER BY created_at DESC")
	if err = cmp.Or(err, allErr); err == nil {
		f.version, f.all = version, all
	}
	return all, err
}

// Concerning returns up to n items about a symbol, file or folder: those that name it, then those that name or changed its file.
func (l *Ledger) Concerning(c caller.Caller, cache *TopicCache, topic anchor.Topic, n int) ([]Headline, error) {
	all, err := cache.of(l.db)
	if err != nil {
		return nil, err
	}
	var ids []string
	weights, folder := map[string]int{}, topic.Path+"/"
	for _, p := range all {
		tied := slices.ContainsFunc(p.files, func(file string) bool { return file == topic.Path || strings.HasPrefix(file, folder) }) ||
			strings.Contains(p.text, path.Base(topic.Path)) && Cites([]string{p.text}, topic.Path)
		if bearing := topic.Bearing(p.text, tied); bearing != anchor.Unrelated {
			if ids, weights[p.id] = append(ids, p.id), 2*int(bearing); p.open {
				weights[p.id]++
			}
		}
	}
	slices.SortStableFunc(ids, func(a, b string) int { return weights[b] - weights[a] })
	var headlines []Headline
	for batch := range slices.Chunk(ids, n) { // some may be hidden from c
		items, err := l.ByID(c, batch)
		for _, id := range batch {
			if item, visible := items[id]; visible && len(headlines) < n {
				headlines = append(headlines, Headline{item.ShortID, item.Title, item.Status, item.Summary})
			}
		}
		if err != nil || len(headlines) == n {
			return headlines, err
		}
	}
	return headlines, nil
}
