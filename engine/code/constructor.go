package code

import "mesh/engine/code/index"

// IsConstructor reports whether a method is called by way of its type's name.
func IsConstructor(s index.Symbol) bool { return isConstructor(s) }
