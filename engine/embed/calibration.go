package embed

// Calibration is what a model's cosines mean. Each model spreads them differently, so each needs its own.
type Calibration struct {
	// LatinOnly says that all texts in other scripts look alike to the model.
	LatinOnly bool

	// Cosines between a query and a document.
	Background     float32 // even unrelated sentences are this close
	ForPrompt      float32 // enough to add a memory to a prompt unasked
	MatchesMeaning float32 // enough to give meaning as a reason for a match
	BeatsKeywords  float32 // enough for an answer that lacks most of a list of keywords
	BeatsUnknown   float32 // enough for an answer although the query names something unheard of
	ForPassage     float32 // with the words that it holds, enough to quote a repository's only commit or section

	// Cosines between two memories.
	Faint      float32 // barely more than unrelated, which is all that a correction in other words may be
	Neighbour  float32 // may be about the same thing, if it stands out
	Similar    float32 // likely about the same thing
	StandsOut  float32 // how far above the next few a memory must lie to stand out
	RunnerUp   float32 // how far below the closest a memory may lie and still be the one that is meant
	RivalBonus float32 // added where two memories name different tools for one job

	NearbyBonus float32 // added to the score of a memory that is anchored near the code in question

	// Strengths, which are how far a score, the cosine plus the keywords, lies above the background.
	AnswerStrength float32 // what the best document needs for there to be an answer at all
	FaintStrength  float32 // the least that any other answer needs
}

// DefaultCalibration is that of the default model. It also serves a search that goes by keywords alone.
func DefaultCalibration() Calibration { return models()[0].calibration }
