package history

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"mesh/engine/guard"
	"mesh/engine/lazy"
)

// RecentWindow is how many of the newest commits RecentWork looks at.
const RecentWindow = 50

// plainPath is a path that is safe in a sentence and in a shell.
var plainPath = lazy.Regexp(`^[\pL\d_][\pL\d_./@+-]{0,99}$`)

// RecentWork is a sentence that names the busiest folders of the newest commits, or "".
func (h *History) RecentWork() string {
	const most, leastCommits = 3, 2
	recent := h.newest(RecentWindow)
	counts := map[string]int{}
	for _, c := range recent {
		areas := map[string]bool{}
		for _, name := range c.workedOn() {
			areas[areaOf(name)] = true
		}
		for area := range areas {
			counts[area]++
		}
	}

	busiestFirst := func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) }
	var named []string
	for _, area := range slices.SortedFunc(maps.Keys(counts), busiestFirst) {
		if len(named) < most && counts[area] >= leastCommits && isShowable(area) {
			named = append(named, fmt.Sprintf("%s (%d)", area, counts[area]))
		}
	}
	if len(named) == 0 {
		return ""
	}
	newest := slices.MaxFunc(recent, func(a, b commit) int { return cmp.Compare(a.written, b.written) })
	return fmt.Sprintf("Busiest in the %d commits up to %s: %s", len(recent), newest.time().Format(time.DateOnly), strings.Join(named, ", "))
}

// areaOf is a file's folder or, for one at the top, the file itself.
func areaOf(name string) string {
	folder, _ := path.Split(name)
	return cmp.Or(folder, name)
}

// Highlight is a sentence about the history, and the file to ask about for more.
type Highlight struct {
	Text, File string
}

// ClosestPair tells of the two files that have most often changed together lately, if any have.
// It passes over tests and documents, since nobody needs telling that they change with their code.
func (h *History) ClosestPair() Highlight {
	const window, leastTogether = 500, 3
	type pair struct{ file, other string }
	recent := h.newest(window)
	changes := map[string]int{}
	together := map[pair]int{}
	for _, c := range recent {
		files := slices.DeleteFunc(c.workedOn(), isTestOrDocument)
		for i, file := range files {
			changes[file]++
			for _, other := range files[i+1:] {
				together[pair{file, other}]++
			}
		}
	}

	closestFirst := func(a, b pair) int {
		return cmp.Or(together[b]-together[a], cmp.Compare(a.file, b.file), cmp.Compare(a.other, b.other))
	}
	for _, p := range slices.SortedFunc(maps.Keys(together), closestFirst) {
		file, other := p.file, p.other
		if changes[other] < changes[file] {
			file, other = other, file
		}
		if together[p] >= leastTogether && 2*together[p] > changes[file] && isShowable(file) && isShowable(other) {
			text := fmt.Sprintf("%s changed with %s in %d of %d recent commits", file, other, together[p], changes[file])
			return Highlight{text, file}
		}
	}
	return Highlight{}
}

// LastRevert tells of the newest change to the work's files that was taken back, and not brought in again.
func (h *History) LastRevert() Highlight {
	const window = 1000
	later := map[string]bool{}
	for _, c := range slices.Backward(h.newest(window)) {
		later[withoutNumber(c.subject)] = true
		undone := c.reverts
		if undone == nil || c.revertedBy != nil || undone.reverts != nil || undone.subject == withheld {
			continue
		}
		files := undone.workedOn()
		if at := slices.IndexFunc(files, isShowable); at >= 0 && !later[withoutNumber(undone.subject)] {
			return Highlight{fmt.Sprintf("Reverted on %s: %s (%s)", c.time().Format(time.DateOnly), undone.subject, files[at]), files[at]}
		}
	}
	return Highlight{}
}

func (h *History) newest(n int) []commit { return h.commits[max(0, len(h.commits)-n):] }

// workedOn lists the files of a person's ordinary commit that still exist, without those of mere upkeep.
func (c *commit) workedOn() (paths []string) {
	if c.weight <= choreWeight {
		return nil
	}
	for _, f := range c.files {
		if f.exists && !isUpkeep(f.path) {
			paths = append(paths, f.path)
		}
	}
	return paths
}

// isUpkeep reports whether a file changes with work of any kind: settings, lock files, and the notes at the top.
func isUpkeep(name string) bool {
	base := strings.ToLower(path.Base(name))
	extension := path.Ext(base)
	isAtTop := !strings.Contains(name, "/")
	return strings.HasPrefix(name, ".") ||
		isAtTop && slices.Contains([]string{"", ".md", ".rst", ".txt", ".json", ".yml", ".yaml", ".toml", ".xml", ".cfg", ".ini"}, extension) ||
		slices.Contains([]string{".lock", ".mod", ".sum"}, extension) ||
		slices.Contains([]string{"package.json", "package-lock.json", "cargo.toml", "pom.xml", "changelog.md", "libs.versions.toml"}, base)
}

func isTestOrDocument(name string) bool {
	name = strings.ToLower(name)
	isDocument := strings.HasPrefix(name, "docs/") || slices.Contains([]string{".md", ".mdx", ".rst", ".txt"}, path.Ext(name))
	return isDocument || strings.Contains(name, "test") || strings.Contains(name, "spec")
}

// isShowable reports whether a path may reach an agent unasked.
func isShowable(name string) bool {
	if !plainPath().MatchString(name) {
		return false
	}
	checked := guard.Bounded(name, len(name))
	return checked.String() == name && !checked.GivesOrders()
}
