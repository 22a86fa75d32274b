package embed

import (
	"encoding/binary"
	"math"
)

// Field numbers and enum values from onnx.proto.
const (
	tensorDims, tensorType              = 1, 2
	typeFloat, typeInt8, typeInt64      = 1, 3, 7
	typeUint8, typeFloat16              = 2, 10
	valueType, typeTensor, tensorOfType = 2, 1, 1
)

// tensorOf is a tensor that has no name yet.
func tensorOf(elementType int, data []byte, shape ...int) message {
	var tensor message
	for _, size := range shape {
		tensor = tensor.number(tensorDims, size)
	}
	return tensor.number(tensorType, elementType).bytes(tensorRaw, data)
}

func floatTensor(values []float32, shape ...int) message {
	data := make([]byte, 0, 4*len(values))
	for _, value := range values {
		data = binary.LittleEndian.AppendUint32(data, math.Float32bits(value))
	}
	return tensorOf(typeFloat, data, shape...)
}

func intTensor(values ...uint64) message {
	var data []byte
	for _, value := range values {
		data = binary.LittleEndian.AppendUint64(data, value)
	}
	return tensorOf(typeInt64, data, len(values))
}

// valueOfType declares a graph's input or output, of any shape.
func valueOfType(name string, elementType int) message {
	tensor := message{}.number(tensorOfType, elementType)
	return message{}.text(valueName, name).bytes(valueType, message{}.bytes(typeTensor, tensor))
}
