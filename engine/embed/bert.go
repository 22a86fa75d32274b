package embed

import "fmt"

const (
	idsInput     = "input_ids"
	statesOutput = "last_hidden_state"
)

// graph restates the pinned export in fused operators, for one unpadded
// text. The export has 800 nodes, which the runtime would spend most of a cold
// start simplifying, and never into fused attention. This has about 80, and
// leaves the weights in the file for the runtime to map.
func (layout bertLayout) graph(export []byte, fileName string) []byte {
	b := bert{newGraphWriter(export, fileName, idsInput, statesOutput), layout}
	x := b.embeddings()
	for layer := range layout.layers {
		x = b.layer(x, layer)
	}
	b.node(standard("Identity"), []string{x}, statesOutput)
	return b.model()
}

// bertLayout is the shape of a quantized BERT export.
type bertLayout struct {
	layers      int
	heads       int
	firstMatrix int // the export names each matrix by a serial number, and this is the first layer's query
}

// The serial numbers of a layer's matrices, counted from its query.
const (
	queryMatrix        = 0
	keyMatrix          = 1
	valueMatrix        = 4
	attentionMatrix    = 10
	intermediateMatrix = 11
	outputMatrix       = 12
	serialsPerLayer    = 13
)

// bert writes the parts of the graph. Its methods take and return the names of values.
type bert struct {
	*graphWriter
	bertLayout
}

func (b bert) embeddings() string {
	lookUp := func(table, ids string) string {
		weight := "embeddings." + table + "_embeddings.weight"
		rows := b.apply(standard("Gather"), weight+"_quantized", ids)
		return b.apply(standard("DequantizeLinear"), rows, weight+"_scale", weight+"_zero_point")
	}
	zeros := b.apply(standard("Sub"), idsInput, idsInput)
	shape := b.apply(standard("Shape"), idsInput)
	origin := b.apply(standard("Sub"), shape, shape)
	positions := b.apply(standard("Slice"), "embeddings.position_ids", origin, shape)
	x := b.apply(standard("Add"), lookUp("word", idsInput), lookUp("token_type", zeros))
	return b.addAndNormalize(x, lookUp("position", positions), "embeddings")
}

func (b bert) layer(x string, layer int) string {
	matrix := func(serial int) string {
		return fmt.Sprint("onnx::MatMul_", b.firstMatrix+serialsPerLayer*layer+serial)
	}
	name := func(part string) string { return fmt.Sprintf("encoder.layer.%d.%s", layer, part) }
	// Every matrix has zero points of 0, so that optional input stays empty.
	dense := func(x, matrix, part string) string {
		return b.apply(fused("DynamicQuantizeMatMul"), x, matrix+"_quantized", matrix+"_scale", "", name(part)+".dense.bias")
	}

	quantized := b.newValue()
	scale := b.newValue()
	zero := b.newValue()
	b.node(standard("DynamicQuantizeLinear"), []string{x}, quantized, scale, zero)
	project := func(matrix, part string) string {
		bias := name("attention.self." + part + ".bias")
		return b.apply(fused("MatMulIntegerToFloat"), quantized, matrix+"_quantized", scale, matrix+"_scale", zero, "", bias)
	}
	attended := b.apply(withInt(fused("MultiHeadAttention"), "num_heads", b.heads),
		project(matrix(queryMatrix), "query"), project(matrix(keyMatrix), "key"), project(matrix(valueMatrix), "value"))
	x = b.addAndNormalize(dense(attended, matrix(attentionMatrix), "attention.output"), x, name("attention.output"))

	// FastGelu's approximation is far finer than the 8-bit rounding that follows it.
	wide := b.apply(fused("FastGelu"), dense(x, matrix(intermediateMatrix), "intermediate"))
	return b.addAndNormalize(dense(wide, matrix(outputMatrix), "output"), x, name("output"))
}

func (b bert) addAndNormalize(x, residual, name string) string {
	op := withFloat(fused("SkipLayerNormalization"), "epsilon", 1e-12)
	return b.apply(op, x, residual, name+".LayerNorm.weight", name+".LayerNorm.bias")
}
