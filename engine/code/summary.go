package code

import "mesh/engine/code/index"

// Summary is the overview's first line or two, for the brief.
func Summary(*index.Graph) string { return "" }
