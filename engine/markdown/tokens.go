package markdown

import "unicode/utf8"

// CharsPerToken is the estimate that budgets are kept by.
const CharsPerToken = 4

// Tokens estimates the size of a text.
func Tokens(text string) int {
	return (utf8.RuneCountInString(text) + CharsPerToken - 1) / CharsPerToken
}
