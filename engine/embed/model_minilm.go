package embed

// miniLM is all-MiniLM-L6-v2, with weights rounded to 8 bits.
func miniLM() model {
	return model{
		Model: Model{Name: "minilm", FullName: "all-MiniLM-L6-v2"},
		id:    "all-MiniLM-L6-v2/int8/1",

		repository: "Xenova/all-MiniLM-L6-v2",
		revision:   "751bff37182d3f1213fa05d7196b954e230abad9",
		weights: modelFile{suffix: ".onnx", source: pin{
			name:   "onnx/model_quantized.onnx",
			size:   22_972_370,
			sha256: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
		}},
		vocabulary: modelFile{suffix: ".vocab.txt", source: pin{
			name:   "vocab.txt",
			size:   231_508,
			sha256: "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3",
		}},

		tokenizer: tokenizerSettings{
			read:    readWordPieces,
			startID: bertStartID,
			endID:   bertEndID,
			windowing: windowing{
				windowTokens:  128 - 2, // it was trained on 128, the start and end tokens included
				windowOverlap: 24,
			},
		},
		pool:  meanOfTokens,
		graph: bertLayout{layers: 6, heads: 12, firstMatrix: 787}.graph,

		steering: 2,

		calibration: Calibration{
			LatinOnly: true,

			Background:     0.05,
			ForPrompt:      0.33,
			MatchesMeaning: 0.35,
			BeatsKeywords:  0.45,
			BeatsUnknown:   0.55,
			ForPassage:     0.4,

			Faint:      0.12,
			Neighbour:  0.35,
			Similar:    0.6,
			StandsOut:  0.15,
			RunnerUp:   0.25,
			RivalBonus: 0.25,

			NearbyBonus: 0.15,

			AnswerStrength: 0.26,
			FaintStrength:  0.12,
		},
	}
}
