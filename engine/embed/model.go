package embed

// A binary has one model. These two declarations choose it, and nothing else names it.

// Dim is the number of components in an embedding. It is a constant so that vectors can be arrays.
const Dim = miniLMDim

func modelInUse() model { return miniLM() }

// A model describes all that is particular to one embedding model.
type model struct {
	name string // shown to the user, and the stem of its files' names in the model folder
	id   string // stored with each vector; change it when vectors stop being comparable

	repository string // on Hugging Face
	revision   string
	weights    pin // an ONNX export
	vocabulary pin

	tokenizer tokenizerSettings
	pool      pooling
	layout    *bertLayout // lets the pinned export run as a fused graph; with nil it runs as it is

	calibration Calibration
}
