package standing

import (
	"bytes"
	"cmp"
	"fmt"
	"hash/crc32"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"mesh/engine/git"
)

const (
	sampleSize     = 48
	lastSampleSize = 8
	// A line of this many bytes is unlikely to be written twice, so it counts in whichever file it turns up.
	distinctive = 24
)

// mark is the hash of a changed line.
type mark uint32

func markOf(line git.ChangedLine) mark {
	text := bytes.TrimSpace(line.Text)
	sum := crc32.ChecksumIEEE(text)
	if len(text) < distinctive {
		sum = crc32.Update(sum, crc32.IEEETable, []byte(path.Base(line.Path)))
	}
	if line.Removed {
		sum = ^sum
	}
	return mark(sum)
}

// work is a side branch's changes, up to one commit.
type work struct {
	Commit string `json:",omitempty"` // "" for uncommitted changes
	Base   string `json:",omitempty"` // where it left the default branch
	At     int64  `json:",omitempty"` // the commit's time, in Unix seconds
	Marks  []mark `json:",omitempty"` // a sample of the whole
	// Last is a sample of the last commit, which the other may miss. It tells new work from old on a branch that was squashed before.
	Last []mark `json:",omitempty"`
}

func (w work) all() []mark { return slices.Concat(w.Marks, w.Last) }

// shareIn is how much of the work is among some marks, from 0 to 1.
func (w work) shareIn(found []mark) float64 {
	if len(w.Marks) == 0 {
		return 0
	}
	return float64(len(common(w.Marks, found))) / float64(len(w.Marks))
}

func (w work) isWhollyIn(found []mark) bool {
	return w.shareIn(found) == 1 && len(common(w.Last, found)) == len(w.Last)
}

// isMostlyIn allows for a squash that had a conflict, or was edited in review.
func (w work) isMostlyIn(found []mark) bool {
	const most = 0.75
	return w.shareIn(found) >= most && (len(w.Last) == 0 || len(common(w.Last, found)) > 0)
}

// isPartlyIn is more than any two changes have in common by chance.
func (w work) isPartlyIn(found []mark) bool {
	const some = 0.25
	return w.shareIn(found) >= some
}

func common(marks, others []mark) []mark {
	return slices.DeleteFunc(slices.Clone(marks), func(m mark) bool { return !slices.Contains(others, m) })
}

// sampler picks the marks by which a change is known.
type sampler struct {
	added, removed map[string][]mark // by file
}

func newSampler() *sampler {
	return &sampler{added: map[string][]mark{}, removed: map[string][]mark{}}
}

func (s *sampler) add(line git.ChangedLine) {
	isWordy := bytes.ContainsFunc(line.Text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
	switch {
	case !isWordy:
	case line.Removed:
		s.removed[line.Path] = append(s.removed[line.Path], markOf(line))
	default:
		s.added[line.Path] = append(s.added[line.Path], markOf(line))
	}
}

// byFile is the added lines. Removed ones count only if there are no others, since a rival change removes the same.
func (s *sampler) byFile() map[string][]mark {
	if len(s.added) > 0 {
		return s.added
	}
	return s.removed
}

// all is every mark that a sample could hold.
func (s *sampler) all() map[mark]bool {
	all := map[mark]bool{}
	for _, marks := range s.byFile() {
		for _, m := range marks {
			all[m] = true
		}
	}
	return all
}

// sample takes the lowest marks from each file by turns, so that a generated file does not crowd out the rest.
// As a change grows, no old line enters its sample.
func (s *sampler) sample(n int) []mark {
	turns := map[mark]int{}
	for _, marks := range s.byFile() {
		lowest := slices.Compact(slices.Sorted(slices.Values(marks)))
		for turn, m := range lowest[:min(len(lowest), n)] {
			if earlier, seen := turns[m]; !seen || turn < earlier {
				turns[m] = turn
			}
		}
	}
	sample := slices.SortedFunc(maps.Keys(turns), func(a, b mark) int { return cmp.Or(turns[a]-turns[b], cmp.Compare(a, b)) })
	return sample[:min(len(sample), n)]
}

// formatShared writes works as teammates get them: "commit:base:time:marks:last", with a space between two.
func formatShared(works []work) string {
	var parts []string
	for _, w := range works {
		parts = append(parts, fmt.Sprintf("%s:%s:%d:%s:%s", w.Commit, w.Base, w.At, formatMarks(w.Marks), formatMarks(w.Last)))
	}
	return strings.Join(slices.Compact(parts), " ")
}

func formatMarks(marks []mark) string {
	var hashes []string
	for _, m := range marks {
		hashes = append(hashes, strconv.FormatUint(uint64(m), 16))
	}
	return strings.Join(hashes, ",")
}

// IsWork reports whether a teammate's text describes a side branch's work.
func IsWork(text string) bool {
	first, _ := parseShared(text)
	return first.Commit != ""
}

// parseShared is the reverse of formatShared. A text that makes no sense gives no work.
func parseShared(text string) (first, latest work) {
	const longest = 2048
	if len(text) > longest {
		return work{}, work{}
	}
	firstText, latestText, _ := strings.Cut(text, " ")
	return parseWork(firstText), parseWork(cmp.Or(latestText, firstText))
}

func parseWork(text string) work {
	fields := strings.Split(text, ":")
	if len(fields) != 5 || !git.IsHash(fields[0]) || (fields[1] != "" && !git.IsHash(fields[1])) {
		return work{}
	}
	at, err := strconv.ParseUint(fields[2], 10, 32)
	if err != nil {
		return work{}
	}
	return work{Commit: fields[0], Base: fields[1], At: int64(at), Marks: parseMarks(fields[3]), Last: parseMarks(fields[4])}
}

func parseMarks(text string) []mark {
	var marks []mark
	for hash := range strings.SplitSeq(text, ",") {
		if m, err := strconv.ParseUint(hash, 16, 32); err == nil {
			marks = append(marks, mark(m))
		}
	}
	return marks
}
