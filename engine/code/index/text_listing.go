package index

import (
	"slices"
	"sync"
	"time"

	"mesh/engine/stamp"
)

// textListing is the files that may hold text, as they were on disk at one moment. It never changes.
type textListing struct {
	files     []stampedPath
	version   int64                    // of the graph
	unchecked *stamp.List[stampedPath] // those for whose stamps the graph does not answer
}

// lastTextListing keeps a listing for as long as it holds.
type lastTextListing struct {
	sync.Mutex
	*textListing
}

// textFiles stamps the files that may hold text. The graph has just done so for its own.
// It returns the same listing until one of them changes.
func (g *Graph) textFiles() *textListing {
	last := &g.textListing
	last.Lock()
	defer last.Unlock()
	holding := map[string]stamp.Stamp{}
	if last.textListing != nil {
		touched := last.unchecked.Touched(g.monitor)
		if len(touched) == 0 && last.version == g.Version {
			return last.textListing
		}
		for _, file := range last.unchecked.Items() {
			holding[file.path] = file.stamp
		}
		for _, file := range touched {
			delete(holding, file.path)
		}
	}

	var sources, unsure, foreign []stampedPath
	for _, f := range g.listed {
		sources = append(sources, stampedPath{f.Path, f.stamp})
		if f.stamp == stamp.Unsure {
			unsure = append(unsure, stampedPath{f.Path, f.stamp})
		}
	}
	now := time.Now()
	for _, name := range g.listing.foreign {
		if isAsset(name) {
			continue
		}
		s, holds := holding[name]
		if !holds {
			s = stamp.Of(g.absolute(name), now)
		}
		foreign = append(foreign, stampedPath{name, s})
	}
	last.textListing = &textListing{
		files:     append(sources, foreign...),
		version:   g.Version,
		unchecked: g.stampsOfPaths(slices.Concat(unsure, foreign)),
	}
	return last.textListing
}
