package risks

import (
	"slices"
	"strings"

	"mesh/engine/lazy"
)

var (
	// statement matches the start of a query. In lower case it takes more, since those are English words too.
	statement = lazy.Regexp(`^[\s(]*(?:(?:SELECT|WITH|INSERT|UPDATE|DELETE|REPLACE|WHERE|AND|OR|ORDER BY|(?:CREATE|ALTER|DROP) [A-Z]+)\s|` +
		`(?s:select\s.*\sfrom\s.*\swhere\s|insert into\s|update\s\S*\sset\s|delete from\s))`)
	// clauseCall matches the methods of query builders that take a piece of SQL.
	clauseCall = lazy.Regexp(`(?:\b(?:[wW]here|having)|Raw|\.raw)[( ]\s*$`)
	// beforeValue matches what comes before a value. A name, such as a table's, cannot be a parameter and is seldom a user's.
	beforeValue = lazy.Regexp(`(?i)(?:[=<>]\s*(?:\\?["'])?|[\s(,]'%?|\slike\s+["%]*|\sin\s*\(|\svalues\s*\(|\border by\s+)\s*$`)
	parameter   = lazy.Regexp(`[\s=(,](?:\?|\$\d|[:@][a-z]|%s)`)
	pieceOfSQL  = lazy.Regexp(`(?i)^[\w.]*(?:sql|clause|bind|expr|table_?name|column)|^(?:sub)?(?:query|params)$`)
	// ofSchema matches the names of values that describe the database or a query's shape, which the program chooses.
	ofSchema = lazy.Regexp(`(?i)table|schema|database|class|column|field|period|format|interval|version`)
	// fromRequest matches code that reads what a client sent.
	fromRequest = lazy.Regexp(`\b(?:req|request)(?:\.|->|\[)|\bparams\[|\$_(?:GET|POST|REQUEST|COOKIE)|\b(?:FormValue|getParameter|searchParams)\b|` +
		`URL\.Query\(|\bc\.(?:Param|Query|PostForm)\(`)
	// isGivenAValue matches what follows a name that is assigned, alone or in a pattern such as { a, b }.
	isGivenAValue = lazy.Regexp(`^[\w ,:}\]]*=[^=>]`)
	// inParameters matches a function's header up to one of its parameters.
	inParameters = lazy.Regexp(`\b(?:def|func|function|fn|fun|async|public|private|protected|static)\b[^=]*\((?:[^()]*[ ,])?\$?$|= *\((?:[^()]*[ ,])?$`)
)

// queries finds SQL that has a value from a request or a caller written into it, where a parameter belongs.
func (s *source) queries() (found []Finding) {
	done := 0
	for _, l := range s.literals {
		if l.start < done || s.isTagged(l) || !s.mayBeSQL(l) {
			continue
		}
		b := s.builtAt(l.start)
		done = b.end
		if !statement().MatchString(b.text) && !clauseCall().MatchString(before(s.code, l.start)) {
			continue
		}
		// Code that also writes names or clauses into a query is a layer over the database, whose callers are the program's own.
		isPlain := !slices.ContainsFunc(b.holes, func(h hole) bool { return !takesValue(b, h) })
		isRisky := func(h hole) bool {
			if !s.isOpen(h, b.start) {
				return false
			}
			source := s.sourceOf(h.value, b.start)
			return source == aRequest && takesValue(b, h) || source == aCaller && isPlain && !ofSchema().MatchString(h.value)
		}
		if slices.ContainsFunc(b.holes, isRisky) {
			found = append(found, s.finding(SQL, l.start, b.end))
		}
	}
	return found
}

// isTagged reports whether a template follows a tag, with or without type arguments. The tag makes parameters of its values.
func (s *source) isTagged(l literal) bool {
	lead := s.code[:l.start]
	followsType := strings.HasSuffix(lead, ">") && !strings.HasSuffix(lead, "=>")
	return l.quote == '`' && (l.prefix != "" || followsType)
}

// takesValue reports whether a hole stands where a parameter could.
func takesValue(b built, h hole) bool {
	lead := before(b.text, h.at)
	if !beforeValue().MatchString(lead) {
		return false
	}
	if strings.HasSuffix(strings.TrimRight(lead, "%"), "'") {
		return true
	}
	// Outside quotes it may be a piece of SQL instead, as is likely where other values are parameters.
	startsName := h.at < len(b.text) && (isNamePart(rune(b.text[h.at])) || b.text[h.at] == '.')
	return !startsName && !parameter().MatchString(b.text) && !pieceOfSQL().MatchString(h.value)
}

// valueSource is where a value comes from, as far as the lines just before it show.
type valueSource int

const (
	theProgram valueSource = iota
	aCaller
	aRequest
)

func (s *source) sourceOf(value string, at int) valueSource {
	if fromRequest().MatchString(value[:min(len(value), shortText)]) {
		return aRequest
	}
	name := strings.TrimPrefix(value, "$")
	if name == "" || strings.TrimFunc(name, isNamePart) != "" || strings.ContainsAny(name, ".-([") { // a member is mostly a stored record's
		return theProgram
	}
	for _, start := range s.mentionsBefore(name, at) {
		lead := lineBefore(s.code, start)
		rest, _, _ := strings.Cut(s.code[start+len(name):min(start+len(name)+shortText, len(s.code))], "\n")
		switch {
		case rest != "" && isNamePart(rune(rest[0])): // a longer name
		case inParameters().MatchString(lead):
			return aCaller
		case isGivenAValue().MatchString(rest) && fromRequest().MatchString(rest):
			return aRequest
		case assigns().MatchString(rest):
			return theProgram
		}
	}
	return theProgram
}

// mayBeSQL spares most strings the slower tests.
func (s *source) mayBeSQL(l literal) bool {
	words := strings.TrimLeft(l.body, " \t\r\n(")
	first := words[:len(words)-len(strings.TrimLeftFunc(words, isNamePart))]
	switch strings.ToUpper(first) {
	case "SELECT", "WITH", "INSERT", "UPDATE", "DELETE", "REPLACE", "WHERE", "AND", "OR", "ORDER", "CREATE", "ALTER", "DROP":
		return true
	}
	call := strings.TrimRight(before(s.code, l.start), "( \t\r\n")
	return strings.HasSuffix(call, "here") || strings.HasSuffix(call, "having") || strings.HasSuffix(call, "aw")
}
