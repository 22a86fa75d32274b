package embed

import (
	"fmt"
	"hash/crc32"
)

// Dim is the number of components in an embedding. Every model has as many, so that vectors can be arrays.
const Dim = 384

// models is the table of models. The first is the default.
func models() []model { return []model{miniLM(), graniteEnglish(), graniteMultilingual()} }

// A model describes all that is particular to one embedding model.
type model struct {
	Model
	id string // stored with each vector; change it when vectors stop being comparable

	repository string // on Hugging Face
	revision   string
	weights    modelFile
	vocabulary modelFile

	tokenizer tokenizerSettings
	graph     graphBuilder // with nil, the weights are an export that runs as it is
	pool      pooling
	centre    []byte // what the vectors of all texts have in common, as JSON; see centred

	// steering is how much a query's own vector counts in its sketch, beside its words.
	// It is zero unless the model's vectors are known to resemble the rows of its first layer.
	steering float32

	calibration Calibration
}

// Model is what a person is told of a model.
type Model struct {
	Name         string // what `mesh setup --model` takes
	FullName     string // its makers' name for it, and the stem of its files' names in the model folder
	Multilingual bool
}

// A modelFile is a file in the model folder, and the download that it comes from.
type modelFile struct {
	suffix string
	source pin

	// A download that cannot be used as it is has a conversion, whose result is pinned too.
	convert   func(download []byte) ([]byte, error)
	converted string

	// A large file may have a CRC-32 too. It shows damage at each load, in a seventh of the time that the hash takes.
	crc uint32
}

// isWhole reports whether data is the file that was installed.
func (f modelFile) isWhole(data []byte) bool {
	if f.crc != 0 {
		return crc32.ChecksumIEEE(data) == f.crc
	}
	return hash(data) == f.sha256()
}

// sha256 is the hash of the file in the model folder.
func (f modelFile) sha256() string {
	if f.convert != nil {
		return f.converted
	}
	return f.source.sha256
}

// prepare makes the file from its download.
func (f modelFile) prepare(download []byte) ([]byte, error) {
	if f.convert == nil {
		return download, nil
	}
	data, err := f.convert(download)
	if err != nil {
		return nil, fmt.Errorf("it cannot be converted: %w", err)
	}
	if got := hash(data); got != f.converted {
		return nil, fmt.Errorf("once converted, its SHA-256 is %s, not the pinned %s", got, f.converted)
	}
	return data, nil
}

// A graphBuilder writes a graph that takes token ids alone, over the tensors in a file of weights.
type graphBuilder func(weights []byte, fileName string) []byte
