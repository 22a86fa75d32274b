package risks

import (
	"strings"

	"mesh/engine/guard"
	"mesh/engine/lazy"
)

var (
	// standIn matches a value that only shows where a secret goes.
	standIn = lazy.Regexp(`(?i)example|sample|dummy|fake|placeholder|your|change|xxxx|test|12345|abcde|abc123|\.\.\.|[<{$*]`)
	// published matches the keys that their vendors mean for web pages.
	published = lazy.Regexp(`^(?:phc_|pk[_.]|sb_publishable_)`)
	// forAnyone matches the name of a key that is meant to be published.
	forAnyone = lazy.Regexp(`(?i)public|publishable|vite_|react_app_|sentry_dsn|anon|site_?key|captcha_?key|integrity|checksum|sha\d|hash|example|placeholder`)
	inQuery   = lazy.Regexp(`[?&][\w-]+=$`)
	// namesPassword matches the code before a password that is given to a name, or is part of an address.
	namesPassword = lazy.Regexp(`(?i)(?:(?:password|passwd|secret|secret_?key)["']?\s*(?::?=>?|:)\s*["']?|://[\w.-]*:)$`)
)

// secrets finds the credentials that are written out.
func (s *source) secrets() (found []Finding) {
	for _, secret := range guard.Locate(s.text) {
		if s.isCredential(secret) {
			f := s.finding(Secret, secret.Start, secret.Start+len(secret.Value))
			f.Kind = secret.Kind
			found = append(found, f)
		}
	}
	return found
}

// isCredential asks for more than the guard does, which would rather hide a word too many.
func (s *source) isCredential(secret guard.Located) bool {
	const longKey = 200 // past this, any word may turn up by chance
	lead := lineBefore(s.text, secret.Start)
	if len(secret.Value) < longKey && standIn().MatchString(secret.Value) || forAnyone().MatchString(lead) {
		return false
	}
	if published().MatchString(secret.Value) {
		return false
	}
	if secret.IsEvident {
		return true
	}
	if inQuery().MatchString(lead) && !s.dialect.isCode { // a link that was copied into data
		return false
	}
	// In code, a string of several lines is a docstring or a help text, whose values are examples.
	if l, inString := s.literalAround(secret.Start); s.dialect.isCode && (!inString || strings.Contains(l.body, "\n")) {
		return false
	}
	return secret.LooksGenerated || !s.isComment(secret.Start) && namesPassword().MatchString(lead) && isChosen(secret.Value)
}

// isChosen tells a password that someone thought up from a label or a default such as "postgres".
func isChosen(value string) bool {
	const shortest = 8
	hasDigit := strings.ContainsAny(value, "0123456789")
	return len(value) >= shortest && hasDigit && !strings.ContainsAny(value, " /(")
}
