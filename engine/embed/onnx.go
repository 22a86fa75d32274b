package embed

import (
	"encoding/binary"
	"math"
	"strconv"
)

// Field numbers and enum values from onnx.proto.
const (
	modelIRVersion, modelGraph, modelOpset               = 1, 7, 8
	opsetDomain, opsetVersion                            = 1, 2
	graphNode, graphInitializer, graphInput, graphOutput = 1, 5, 11, 12
	nodeInput, nodeOutput, nodeOp, nodeAttr, nodeDomain  = 1, 2, 4, 5, 7
	attrName, attrFloat, attrInt, attrInts, attrType     = 1, 2, 3, 8, 20
	attrTypeFloat, attrTypeInt, attrTypeInts             = 1, 2, 7
	tensorName, tensorRaw, tensorExternal, tensorPlace   = 8, 9, 13, 14
	placeExternal                                        = 1
	entryKey, entryValue                                 = 1, 2
	valueName                                            = 1

	microsoftDomain = "com.microsoft" // ONNX Runtime's fused operators
)

// A graphWriter writes a new ONNX graph over the weights of an existing file.
type graphWriter struct {
	file     message
	fileName string
	unused   map[string]message // the file's tensors that the graph does not have yet
	graph    message
	values   int
}

func newGraphWriter(file []byte, fileName, input, output string) *graphWriter {
	w := &graphWriter{file: file, fileName: fileName, unused: map[string]message{}}
	for f := range w.file.find(modelGraph).fields() {
		switch f.number {
		case graphInitializer:
			w.unused[string(f.payload.find(tensorName))] = f.payload
		case graphInput, graphOutput:
			if name := string(f.payload.find(valueName)); name == input || name == output {
				w.graph = append(w.graph, f.whole...)
			}
		}
	}
	return w
}

// node adds an operator. An input is another node's output or a tensor of the file.
func (w *graphWriter) node(op message, inputs []string, outputs ...string) {
	for _, name := range inputs {
		if tensor, ok := w.unused[name]; ok {
			w.graph = w.graph.bytes(graphInitializer, w.reference(tensor))
			delete(w.unused, name)
		}
	}
	w.graph = w.graph.bytes(graphNode, op.text(nodeInput, inputs...).text(nodeOutput, outputs...))
}

// apply adds an operator that has one output, and returns the output's name.
func (w *graphWriter) apply(op message, inputs ...string) string {
	output := w.newValue()
	w.node(op, inputs, output)
	return output
}

// constant adds a tensor that is not in the file, and returns its name.
func (w *graphWriter) constant(tensor message) string {
	name := w.newValue()
	w.graph = w.graph.bytes(graphInitializer, tensor.text(tensorName, name))
	return name
}

func (w *graphWriter) newValue() string {
	w.values++
	return strconv.Itoa(w.values)
}

// reference points at a large tensor's place in the file instead of copying it.
// All the large ones hold 8-bit numbers or are only copied from, so their alignment does not matter.
func (w *graphWriter) reference(tensor message) message {
	const large = 64 << 10
	data := tensor.find(tensorRaw)
	if len(data) < large {
		return tensor
	}
	var ref message
	for f := range tensor.fields() {
		if f.number != tensorRaw {
			ref = append(ref, f.whole...)
		}
	}
	offset := cap(w.file) - cap(data) // data is a slice of the file
	entry := func(key, value string) message { return message{}.text(entryKey, key).text(entryValue, value) }
	return ref.number(tensorPlace, placeExternal).
		bytes(tensorExternal, entry("location", w.fileName)).
		bytes(tensorExternal, entry("offset", strconv.Itoa(offset))).
		bytes(tensorExternal, entry("length", strconv.Itoa(len(data))))
}

func (w *graphWriter) model() []byte {
	const irVersion, standardOpset, microsoftOpset = 8, 17, 1
	return message{}.number(modelIRVersion, irVersion).
		bytes(modelOpset, message{}.number(opsetVersion, standardOpset)).
		bytes(modelOpset, message{}.text(opsetDomain, microsoftDomain).number(opsetVersion, microsoftOpset)).
		bytes(modelGraph, w.graph)
}

func standard(op string) message { return message{}.text(nodeOp, op) }

func fused(op string) message { return standard(op).text(nodeDomain, microsoftDomain) }

func withInt(op message, name string, value int) message {
	return op.bytes(nodeAttr, message{}.text(attrName, name).number(attrType, attrTypeInt).number(attrInt, value))
}

// withInts sets an attribute that is a list, to one value.
func withInts(op message, name string, value int) message {
	return op.bytes(nodeAttr, message{}.text(attrName, name).number(attrType, attrTypeInts).number(attrInts, value))
}

func withFloat(op message, name string, value float32) message {
	attr := message{}.text(attrName, name).number(attrType, attrTypeFloat).tag(attrFloat, wireFixed32)
	return op.bytes(nodeAttr, binary.LittleEndian.AppendUint32(attr, math.Float32bits(value)))
}
