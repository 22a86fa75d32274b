package memory

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"mesh/engine/caller"
	"mesh/engine/rank"
	"mesh/engine/when"
)

// The words with which a question asks what was stored, and names no subject. They count with any ending.
const (
	decidingWords  = "decide decision agree chose "
	recordingWords = decidingWords + "learn learnt record note remember memory "
	generalWords   = recordingWords + "happen change new news made make thing everything work up show list tell add added " +
		"summarize summarise recap remind discuss talk"
)

// isAmong reports whether a word, as it is written in a question, is one of some.
func isAmong(words, written string) bool {
	tokens := rank.Tokens(written)
	if len(tokens) != 1 {
		return false
	}
	term := tokens[0].Term()
	return slices.ContainsFunc(strings.Fields(words), func(word string) bool {
		return word[0] == term[0] && rank.Token{Text: word}.Term() == term
	})
}

// dating is how a question's words for a time bear on the search.
type dating struct {
	when.Asked
	keywords   string // what to search by
	hasSubject bool
	decisions  bool // it asks what was decided
	// limits says that only the period's memories can answer. Else they merely come first, since
	// the answer to "why did the build fail yesterday?" may have been stored long before.
	limits bool
}

func datingOf(question string, now time.Time) dating {
	d := dating{Asked: when.InQuestion(question, now), keywords: question}
	d.hasSubject = d.Newest && d.Rest == "" // alone, "latest" is a name
	d.Rest = strings.NewReplacer("did the team", "did we", "has the team", "have we").Replace(d.Rest)
	var rest []string
	asksForRecords := false
	for word := range strings.FieldsSeq(d.Rest) {
		d.decisions = d.decisions || isAmong(decidingWords, word)
		d.hasSubject = d.hasSubject || subjectWords(word) > 0 && !isAmong(generalWords, word)
		if isAmong(recordingWords, word) {
			asksForRecords = true
		} else {
			rest = append(rest, word)
		}
	}

	isAboutRecords := !d.hasSubject || asksForRecords && isQuestion(question) && len(question) <= shortPrompt
	if isAboutRecords && d.namesATime() {
		d.limits = true
		d.keywords = strings.Join(rest, " ")
	}
	return d
}

func (d dating) namesATime() bool { return d.Newest || !d.IsOpen() }

// KeepTo limits the search to a period, beside the one that its question may name.
func (s *Search) KeepTo(given when.Period) {
	s.given = given
	s.Period = given
	if s.dating.limits {
		s.Period = given.Within(s.dating.Period)
	}
}

// fromOtherTimes keeps the hits that were stored outside the question's period, as near misses. One that names the time itself
// may still be an answer, since "what did we decide about the launch in March?" need not say when it was decided.
func (d dating) fromOtherTimes(hits []Hit) (others []Hit) {
	for _, hit := range hits {
		if d.Has(hit.CreatedAt.Local()) {
			continue
		}
		if !d.isNamedIn(hit.Content) {
			hit.verdict = min(hit.verdict, rank.Possible)
			hit.MatchReason += "; from another time"
		}
		others = append(others, hit)
	}
	return others
}

// isNamedIn reports whether a text has the name of the question's time, or its plural. English capitalises those, unlike the verb "may".
func (d dating) isNamedIn(text string) bool {
	if d.Name == "" {
		return false
	}
	name := strings.ToUpper(d.Name[:1]) + d.Name[1:]
	return slices.ContainsFunc(strings.Fields(text), func(word string) bool {
		word = strings.TrimFunc(word, unicode.IsPunct)
		return word == name || word == name+"s"
	})
}

// byDate answers a question that has a time and no subject, with the newest memories that the filter admits.
func (s *Store) byDate(c caller.Caller, f filter, n int) ([]Hit, error) {
	conditions, args := f.sql(s.db)
	memories, err := s.queryMarked(c, "WHERE "+current(c)+conditions+" ORDER BY created_at DESC, num DESC LIMIT ?", append(args, n)...)
	if err != nil {
		return nil, fmt.Errorf("listing the memories by date: %w", err)
	}
	hits := make([]Hit, len(memories))
	for i, m := range memories {
		hits[i] = Hit{Memory: m, Similarity: 1, MatchReason: "date", match: rank.Candidate{Score: 1}, verdict: rank.Likely}
	}
	return hits, nil
}

// decisionsByDate is byDate for decisions. It also looks among the latest facts, since that is the type of what was stored without one.
func (s *Store) decisionsByDate(c caller.Caller, f filter, n int) ([]Hit, error) {
	const latestFacts = 200
	f.memoryType = Decision
	decisions, err := s.byDate(c, f, n)
	if err != nil {
		return nil, err
	}
	f.memoryType = Fact
	facts, err := s.byDate(c, f, latestFacts)
	if err != nil {
		return nil, err
	}
	facts = slices.DeleteFunc(facts, func(hit Hit) bool { return InferType(hit.Content) != Decision })
	return append(decisions, facts...), nil
}

// putFirst takes hits, best first. Among the answers that are nearly as good as the best, it moves those of the time asked for to the front.
func (d dating) putFirst(hits []Hit) []Hit {
	const nearlyAsGood = 0.75
	var timely, others []Hit
	var best float32
	for _, hit := range hits {
		isAnswer := hit.verdict == rank.Likely
		if isAnswer {
			best = max(best, hit.match.Score)
		}
		if isAnswer && hit.match.Score >= nearlyAsGood*best && d.Has(hit.CreatedAt.Local()) {
			timely = append(timely, hit)
		} else {
			others = append(others, hit)
		}
	}
	if d.Newest {
		slices.SortStableFunc(timely, byAge)
	}
	return append(timely, others...)
}

func byAge(a, b Hit) int { return newestFirst(a.Memory, b.Memory) }
