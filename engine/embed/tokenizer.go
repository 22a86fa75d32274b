package embed

// tokenizerSettings is what a model needs of the tokenizer.
type tokenizerSettings struct {
	read           func(vocabulary []byte) (splitter, error)
	startID, endID int64 // of the tokens around each window
	windowing
}

// windowing is how a long text is cut up.
type windowing struct {
	windowTokens  int // the most that the model reads at once, without the start and end tokens
	windowOverlap int
}

// A splitter turns text into tokens.
type splitter interface {
	// tokenize returns the ids of text, without the start and end tokens.
	// A special token's name in the text, such as "[CLS]", is ordinary text.
	tokenize(text string) []int64
}

// A tokenizer is a model's settings with its vocabulary loaded.
type tokenizer struct {
	tokenizerSettings
	splitter
}

// windows covers ids with the fewest overlapping windows. They are of about
// equal length, so that no scrap at the end gets a vector of its own.
func (s windowing) windows(ids []int64) [][]int64 {
	if len(ids) <= s.windowTokens {
		return [][]int64{ids}
	}
	stride := s.windowTokens - s.windowOverlap
	span := len(ids) - s.windowOverlap
	count := (span + stride - 1) / stride

	windows := make([][]int64, count)
	for i := range windows {
		start := span * i / count
		end := span*(i+1)/count + s.windowOverlap
		windows[i] = ids[start:end]
	}
	return windows
}
