package index

import (
	"context"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"mesh/engine/internal/store"
	"mesh/engine/stamp"
)

// stampedPath is one version of a file on disk.
type stampedPath struct {
	path  string
	stamp stamp.Stamp
}

// fileRow is what a table keeps of one version of a text file.
type fileRow interface {
	version() stampedPath
	save(*store.Tx) error
}

// stampedCache mirrors a table that has a row for each text file. The first question that needs it fills it.
// Its methods need the lock.
type stampedCache[Row fileRow] struct {
	sync.Mutex
	table  string
	byPath map[string]Row
}

// load reads the table once. What other processes write later is not needed, since each row is checked against its file.
func (c *stampedCache[Row]) load(db *store.DB, table string, scan func(store.Row) (Row, error)) error {
	if c.byPath != nil {
		return nil
	}
	byPath := map[string]Row{}
	err := store.Each(db, func(stored store.Row) error {
		row, err := scan(stored)
		byPath[row.version().path] = row
		return err
	}, "SELECT * FROM "+table)
	if err != nil {
		return err
	}
	c.table = table
	c.byPath = byPath
	return nil
}

// changed picks the files that have to be read again.
func (c *stampedCache[Row]) changed(present []stampedPath) []stampedPath {
	return slices.DeleteFunc(slices.Clone(present), func(file stampedPath) bool {
		row, known := c.byPath[file.path]
		return known && row.version() == file && file.stamp != stamp.Unsure
	})
}

// refresh reads the changed files on all cores, and drops the rows of those that are gone.
func (c *stampedCache[Row]) refresh(ctx context.Context, g *Graph, present []stampedPath, read func(*os.Root, stampedPath) Row) error {
	root, err := os.OpenRoot(g.Root())
	if err != nil {
		return err
	}
	defer root.Close()

	var rows []Row
	err = inParallel(ctx, c.changed(present), func(file stampedPath) func() error {
		row := read(root, file)
		return func() error {
			rows = append(rows, row)
			return nil
		}
	})
	if err != nil {
		return err
	}
	for _, row := range rows {
		c.byPath[row.version().path] = row
	}
	gone := c.keepOnly(present)
	if len(rows)+len(gone) > 0 {
		_ = c.save(g.db, rows, gone) // it only spares other processes the reading
	}
	return nil
}

// keepOnly is given files that all have a row, and returns the paths of the other rows.
func (c *stampedCache[Row]) keepOnly(files []stampedPath) (gone []string) {
	if len(c.byPath) == len(files) {
		return nil
	}
	others := c.byPath
	c.byPath = make(map[string]Row, len(files))
	for _, file := range files {
		c.byPath[file.path] = others[file.path]
		delete(others, file.path)
	}
	return slices.Collect(maps.Keys(others))
}

func (c *stampedCache[Row]) save(db *store.DB, rows []Row, gone []string) error {
	return db.WriteWithin(time.Second, func(tx *store.Tx) error {
		for _, row := range rows {
			if err := row.save(tx); err != nil {
				return err
			}
		}
		return tx.Exec("DELETE FROM "+c.table+" WHERE path IN (SELECT value FROM json_each(?))", store.List(gone))
	})
}
