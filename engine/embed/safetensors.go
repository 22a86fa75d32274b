package embed

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
)

// The names of a converted file's tensors.
const (
	embeddingTable  = "embeddings.tok_embeddings.weight"
	quantizedSuffix = "_quantized"
	scaleSuffix     = "_scale"
)

// matrixPeak leaves one of a weight's 8 bits unused, or the sums overflow on x86 processors without VNNI.
const matrixPeak = math.MaxInt8 / 2

// quantizeWeights turns a safetensors file into an ONNX file that has the tensors, in 8 bits, but no graph.
// It only divides and rounds, so every processor writes the same bytes.
func quantizeWeights(safetensors []byte) ([]byte, error) {
	tensors, err := readSafetensors(safetensors)
	if err != nil {
		return nil, err
	}
	graph := make(message, 0, len(safetensors)*2/3)
	graph = graph.bytes(graphInput, valueOfType(idsInput, typeInt64)).bytes(graphOutput, valueOfType(statesOutput, typeFloat))
	add := func(name string, tensor message) {
		graph = graph.bytes(graphInitializer, tensor.text(tensorName, name))
	}
	for _, t := range tensors {
		switch {
		case len(t.shape) == 1:
			add(t.name, floatTensor(t.row(0), t.shape...))
		case t.name == embeddingTable:
			rounded, scales := t.quantizeRows(math.MaxInt8)
			add(t.name+quantizedSuffix, tensorOf(typeInt8, rounded, t.shape...))
			add(t.name+scaleSuffix, floatTensor(scales, len(scales), 1))
		default: // PyTorch keeps a row for each output, and ONNX a column
			rounded, scales := t.quantizeRows(matrixPeak)
			add(t.name+quantizedSuffix, tensorOf(typeInt8, transpose(rounded, t.shape[0]), t.shape[1], t.shape[0]))
			add(t.name+scaleSuffix, floatTensor(scales, len(scales)))
		}
	}
	return message{}.bytes(modelGraph, graph), nil
}

// A storedTensor is a vector or matrix of bfloat16 numbers, each the upper half of a float32.
type storedTensor struct {
	name  string
	shape []int
	data  []byte
}

const bfloat16Size = 2

// readSafetensors lists a file's tensors by name. The file is the length of a JSON header, the header, and the data.
func readSafetensors(file []byte) ([]storedTensor, error) {
	const lengthSize = 8
	if len(file) < lengthSize || binary.LittleEndian.Uint64(file) > uint64(len(file)-lengthSize) {
		return nil, errors.New("it is not a safetensors file")
	}
	dataStart := lengthSize + binary.LittleEndian.Uint64(file)
	var header map[string]struct {
		Type    string `json:"dtype"`
		Shape   []int  `json:"shape"`
		Offsets [2]int `json:"data_offsets"`
	}
	if err := json.Unmarshal(file[lengthSize:dataStart], &header); err != nil {
		return nil, err
	}
	delete(header, "__metadata__")

	data := file[dataStart:]
	var tensors []storedTensor
	for _, name := range slices.Sorted(maps.Keys(header)) {
		entry := header[name]
		start, end := entry.Offsets[0], entry.Offsets[1]
		if entry.Type != "BF16" || len(entry.Shape) < 1 || len(entry.Shape) > 2 || start < 0 || start > end || end > len(data) {
			return nil, fmt.Errorf("%s is not a vector or matrix of bfloat16", name)
		}
		tensors = append(tensors, storedTensor{name, entry.Shape, data[start:end]})
	}
	return tensors, nil
}

func (t storedTensor) row(i int) []float32 {
	row := make([]float32, t.shape[len(t.shape)-1])
	data := t.data[i*len(row)*bfloat16Size:]
	for j := range row {
		row[j] = math.Float32frombits(uint32(binary.LittleEndian.Uint16(data[j*bfloat16Size:])) << 16)
	}
	return row
}

// quantizeRows rounds each row to whole numbers of which the largest is peak, and gives the factors that restore them.
func (t storedTensor) quantizeRows(peak float32) (rounded []byte, scales []float32) {
	rounded = make([]byte, 0, len(t.data)/bfloat16Size)
	for i := range t.shape[0] {
		row := t.row(i)
		largest := float32(1e-30) // so that a row of zeros has a scale too
		for _, x := range row {
			largest = max(largest, x, -x)
		}
		scale := largest / peak
		for _, x := range row {
			rounded = append(rounded, byte(int8(math.RoundToEven(float64(x/scale)))))
		}
		scales = append(scales, scale)
	}
	return rounded, scales
}

func transpose(matrix []byte, rows int) []byte {
	columns := len(matrix) / rows
	transposed := make([]byte, len(matrix))
	for i, x := range matrix {
		transposed[i%columns*rows+i/columns] = x
	}
	return transposed
}
