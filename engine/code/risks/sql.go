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
	recordKey   = lazy.Regexp(`(?i)(?:\.|->)(?:\w+_)?id$`)
	fromRequest = lazy.Regexp(`(?i)req|param|arg|query|body|form|input`)
)

// queries finds SQL that has a value written into it, where a parameter belongs.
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
		isRisky := func(h hole) bool {
			isOwnKey := s.dialect.isRuby && h.value == "id" // that of the model whose method this is
			return takesValue(b, h) && !isOwnKey && s.isOpen(h, b.start)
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
	return !startsName && !parameter().MatchString(b.text) && !pieceOfSQL().MatchString(h.value) && !isRecordKey(h.value)
}

// isRecordKey reports whether a value is the id of a stored record, and so came from the database.
func isRecordKey(value string) bool {
	return recordKey().MatchString(value) && !fromRequest().MatchString(value)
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
