package embed

import _ "embed" // for the centres

var (
	//go:embed centres/granite-english.json
	graniteEnglishCentre []byte
	//go:embed centres/granite-multilingual.json
	graniteMultilingualCentre []byte
)

// graniteWindow is far less than the Granite models can read. A longer window costs more, and blurs what its parts say.
func graniteWindow() windowing {
	return windowing{windowTokens: modernBERTTokens - 2, windowOverlap: 24}
}

// graniteEnglish is IBM's granite-embedding-small-english-r2.
func graniteEnglish() model {
	return model{
		Model: Model{Name: "granite-english", FullName: "granite-embedding-small-english-r2"},
		id:    "granite-embedding-small-english-r2/int8/1",

		repository: "ibm-granite/granite-embedding-small-english-r2",
		revision:   "2ab6fa8ea2d674564defd37171ae19079b864b33",
		weights: modelFile{
			suffix:    ".onnx",
			source:    pin{name: "model.safetensors", size: 95_332_048, sha256: "dcbfaf2ee50d358763cbc0c08e5b045ecbf6aeb02dc0e86ffb910029bf9ebb5f"},
			convert:   quantizeWeights,
			converted: "677a54ff999844fd35c1b7abc34b1444f5b7d7d2f736714df684c4904d691ea9",
			crc:       0x89c38101,
		},
		vocabulary: modelFile{
			suffix:    ".vocab",
			source:    pin{name: "tokenizer.json", size: 3_583_228, sha256: "6c8aaa9a542084f2457eab775d4eeb51f92a70c0fd9de28d5edb0ddec3c08d30"},
			convert:   packVocabulary,
			converted: "2ad66a476c7a6a1f163d4da51b3ced1e17fec4a6501535b617ba4b8a7e459c98",
		},

		tokenizer: tokenizerSettings{
			read:      bytePairRules{words: gpt2Words, composes: true, twoSpacesID: 50276, longestSpaceRun: 24}.read,
			startID:   50281,
			endID:     50282,
			windowing: graniteWindow(),
		},
		graph:  modernBERTLayout{layers: 12, heads: 12, globalTheta: 80_000, localTheta: 10_000, activation: gelu}.graph,
		pool:   firstToken,
		centre: graniteEnglishCentre,

		calibration: miniLM().calibration,
	}
}

// graniteMultilingual is IBM's granite-embedding-97m-multilingual-r2.
func graniteMultilingual() model {
	return model{
		Model: Model{Name: "granite-multilingual", FullName: "granite-embedding-97m-multilingual-r2", Multilingual: true},
		id:    "granite-embedding-97m-multilingual-r2/int8/1",

		repository: "ibm-granite/granite-embedding-97m-multilingual-r2",
		revision:   "d0638e6c9b1f30388df3fd3187951b547c422883",
		weights: modelFile{
			suffix:    ".onnx",
			source:    pin{name: "model.safetensors", size: 194_889_568, sha256: "f3ea88b230492811046145513710e76b4cc8c2ad49e8708da0e7247e548903be"},
			convert:   quantizeWeights,
			converted: "ec569fd34a018576e961c0f943e08ef1a14b6b79046ceeead3e1fa13787cd270",
			crc:       0xd3fbf0f2,
		},
		vocabulary: modelFile{
			suffix:    ".vocab",
			source:    pin{name: "tokenizer.json", size: 25_301_672, sha256: "4f2842d568e2724370aec203652a42ac783c7937f8347a1a2cc7506d71f1582f"},
			convert:   packVocabulary,
			converted: "9653eeb4b514ce07b9d084d33ca2e3e55752e14efa6661e65b38a9d510350b39",
		},

		tokenizer: tokenizerSettings{
			read:      bytePairRules{words: o200kWords, wholeWordsFirst: true}.read,
			startID:   179_934,
			endID:     179_938,
			windowing: graniteWindow(),
		},
		graph:  modernBERTLayout{layers: 12, heads: 12, globalTheta: 150_000, localTheta: 160_000, activation: silu}.graph,
		pool:   firstToken,
		centre: graniteMultilingualCentre,

		calibration: graniteMultilingualCalibration(),
	}
}

// Once they are centred, these models' cosines spread much as MiniLM's do, so only the differences are given.
func graniteMultilingualCalibration() Calibration {
	c := miniLM().calibration
	c.LatinOnly = false
	c.Background = 0.08
	c.ForPrompt = 0.36
	c.MatchesMeaning = 0.38
	c.ForPassage = 0.43
	c.AnswerStrength = 0.28
	return c
}
