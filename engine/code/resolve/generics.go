package resolve

// withArguments replaces the type parameters in a value. One whose argument is not known keeps its constraint.
func (v value) withArguments(arguments []value) value {
	if len(arguments) == 0 {
		return v
	}
	if n := int(v.parameter); 0 < n && n <= len(arguments) {
		if argument := arguments[n-1]; argument.kind != unknown {
			return argument
		}
		return v
	}
	v.items = eachWithArguments(v.items, arguments)
	v.arguments = eachWithArguments(v.arguments, arguments)
	return v
}

func eachWithArguments(values, arguments []value) []value {
	var replaced []value
	for _, v := range values {
		replaced = append(replaced, v.withArguments(arguments))
	}
	return replaced
}

// memberOf gives a member the type arguments of the instance that has it. One from an embedded type has that type's already.
func (v value) memberOf(instance value) value {
	if v.arguments == nil {
		v.arguments = instance.arguments
		return v
	}
	return v.withArguments(instance.arguments)
}

// typeArguments reads the rest of #[A(),B()].
func (e *expression) typeArguments() []value {
	inner := *e
	inner.mayGuess = false
	inner.trail = nil
	arguments := []value{inner.chain()}
	for inner.accept(",") {
		arguments = append(arguments, inner.chain())
	}
	inner.accept("]")
	e.rest = inner.rest
	return arguments
}
