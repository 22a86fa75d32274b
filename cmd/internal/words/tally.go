package words

import "mesh/engine/tally"

// TokenEstimate says how markdown.Tokens counts.
const TokenEstimate = "estimated at 4 characters a token"

// Told names what agents were told, such as "3 memories with prompts".
func Told(e tally.Entry) string {
	switch e.Kind {
	case tally.PromptMemory:
		return Count(e.Count, "memory") + " with prompts"
	case tally.FileMemory:
		return Count(e.Count, "memory") + " with files"
	case tally.FailureMemory:
		return Count(e.Count, "memory") + " with failed commands"
	case tally.Doubt:
		return Count(e.Count, "fact") + " put in doubt"
	case tally.Request:
		return Count(e.Count, "request") + " to record a lesson"
	case tally.Notice:
		return Count(e.Count, "notice") + ", such as mail"
	}
	return Count(e.Count, Of(e.Kind))
}
