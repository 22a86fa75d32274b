package embed

import (
	"fmt"
	"math"
)

// What all ModernBERT models that Mesh runs have in common.
const (
	modernBERTTokens = 128 // the longest input, which sizes the tables of positions
	globalEvery      = 3   // every third layer attends to the whole text
	localReach       = 64  // the others to this many tokens on either side
	normEpsilon      = 1e-5
)

// modernBERTLayout is what a model's config.json says of its shape.
type modernBERTLayout struct {
	layers, heads           int
	globalTheta, localTheta float64 // the bases of the rotary position embeddings
	activation              func() message
}

func gelu() message { return fused("FastGelu") }

func silu() message { return withFloat(fused("QuickGelu"), "alpha", 1) }

// graph runs one unpadded text through the weights that quantizeWeights wrote.
func (layout modernBERTLayout) graph(weights []byte, fileName string) []byte {
	b := modernBERT{newGraphWriter(weights, fileName, idsInput, statesOutput), layout}
	global := attentionKind{}
	global.cosines, global.sines = b.rotations(layout.globalTheta)
	local := attentionKind{mask: b.localMask()}
	local.cosines, local.sines = b.rotations(layout.localTheta)

	x := b.normalize(b.embeddings(), "embeddings.norm")
	for layer := range layout.layers {
		name := fmt.Sprintf("layers.%d.", layer)
		kind := local
		if layer%globalEvery == 0 {
			kind = global
		}
		normalized := x
		if layer > 0 { // the embeddings are normalized already
			normalized = b.normalize(x, name+"attn_norm")
		}
		x = b.apply(standard("Add"), x, b.attention(normalized, name+"attn.", kind))
		x = b.apply(standard("Add"), x, b.feedForward(b.normalize(x, name+"mlp_norm"), name+"mlp."))
	}
	b.node(standard("Identity"), []string{b.normalize(x, "final_norm")}, statesOutput)
	return b.model()
}

// modernBERT writes the parts of the graph. Its methods take and return the names of values.
type modernBERT struct {
	*graphWriter
	modernBERTLayout
}

// attentionKind is how a layer sees positions. The mask is empty for one that sees the whole text.
type attentionKind struct{ cosines, sines, mask string }

func (b modernBERT) embeddings() string {
	rows := b.apply(standard("Gather"), embeddingTable+quantizedSuffix, idsInput)
	scales := b.apply(standard("Gather"), embeddingTable+scaleSuffix, idsInput)
	return b.apply(standard("Mul"), b.apply(withInt(standard("Cast"), "to", typeFloat), rows), scales)
}

func (b modernBERT) attention(x, name string, kind attentionKind) string {
	projected := b.split(b.dense(x, name+"Wqkv"), 3)
	firstPosition := b.constant(intTensor(0))
	rotate := func(x string) string {
		return b.apply(withInt(fused("RotaryEmbedding"), "num_heads", b.heads), x, firstPosition, kind.cosines, kind.sines)
	}
	attended := b.apply(withInt(fused("MultiHeadAttention"), "num_heads", b.heads),
		rotate(projected[0]), rotate(projected[1]), projected[2], "", "", kind.mask)
	return b.dense(attended, name+"Wo")
}

func (b modernBERT) feedForward(x, name string) string {
	halves := b.split(b.dense(x, name+"Wi"), 2)
	gated := b.apply(standard("Mul"), b.apply(b.activation(), halves[0]), halves[1])

	// A few tokens have huge values here, and rounding the whole text to 8 bits would erase the others. So each is scaled by itself.
	peaks := b.apply(withInts(standard("ReduceMax"), "axes", 2), b.apply(standard("Abs"), gated))
	peaks = b.apply(standard("Max"), peaks, b.constant(floatTensor([]float32{1e-12}, 1)))
	scaled := b.dense(b.apply(standard("Div"), gated, peaks), name+"Wo")
	return b.apply(standard("Mul"), scaled, peaks)
}

func (b modernBERT) dense(x, name string) string {
	return b.apply(fused("DynamicQuantizeMatMul"), x, name+".weight"+quantizedSuffix, name+".weight"+scaleSuffix)
}

func (b modernBERT) normalize(x, name string) string {
	return b.apply(withFloat(standard("LayerNormalization"), "epsilon", normEpsilon), x, name+".weight")
}

// split cuts each token's state into equal parts.
func (b modernBERT) split(x string, count int) []string {
	parts := make([]string, count)
	for i := range parts {
		parts[i] = b.newValue()
	}
	b.node(withInt(standard("Split"), "axis", 2), []string{x}, parts...)
	return parts
}

// rotations tabulates the angle by which each pair of a head's components turns at each position.
func (b modernBERT) rotations(theta float64) (cosines, sines string) {
	pairs := Dim / b.heads / 2
	var cos, sin []float32
	for position := range modernBERTTokens {
		for pair := range pairs {
			angle := float64(position) / math.Pow(theta, float64(pair)/float64(pairs))
			cos = append(cos, float32(math.Cos(angle)))
			sin = append(sin, float32(math.Sin(angle)))
		}
	}
	return b.constant(floatTensor(cos, modernBERTTokens, pairs)), b.constant(floatTensor(sin, modernBERTTokens, pairs))
}

// localMask is added to the attention between two tokens, and shuts out those that are too far apart.
func (b modernBERT) localMask() string {
	const shutOut = -1e9
	mask := make([]float32, modernBERTTokens*modernBERTTokens)
	for from := range modernBERTTokens {
		for to := range modernBERTTokens {
			if max(from-to, to-from) > localReach {
				mask[from*modernBERTTokens+to] = shutOut
			}
		}
	}
	longest := b.constant(floatTensor(mask, 1, 1, modernBERTTokens, modernBERTTokens))
	length := b.apply(withInt(standard("Shape"), "start", 1), idsInput)
	ends := b.apply(withInt(standard("Concat"), "axis", 0), length, length)
	return b.apply(standard("Slice"), longest, b.constant(intTensor(0, 0)), ends, b.constant(intTensor(2, 3)))
}
