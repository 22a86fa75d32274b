package syntax

import (
	"strings"

	"mesh/engine/code/outline"
)

// A pattern gives a node a role. Its other captures are parts of that role, or marks on it; @_x serves only a predicate.
// Where patterns compete, that which starts at the outer node wins, and then the earlier one.
//
// Definitions, with @name and perhaps @body, @owner, @type (declared, or returned), @value or @each (an element of it), and marks:
//
//	@namespace @class @struct @interface @enum @alias @macro @method
//	@function    a method, in a type or with an @owner; abstract without a @body
//	@variable    a field, in a type; a local, in a function or @scope, from the end of the node on
//	@field       a member of the nearest type, even from within a method
//	@extension   what it holds belongs to @owner, which implements @type if there is one
//	@local       binds @name (or the node itself) from the start of the node on
//	             with @typed, it is the first parameter of a function of that type
//	@early       hides @name from the start of the node on, before it is declared
//	@assign      gives the local @name a @value, if it has none that is known
//	@scope       its locals end with it; @block is the same, but the variables in it stay definitions
//	@part        within a name: leads to @name, which is the member @key, belongs to @owner, or is @many or @callable
//	@tuple       a name, value or type whose children are several results
//
// About the definition whose header holds the node, or else the next one:
//
//	@decorator   with @callee or @name
//	@modifier    with marks: @public @private @abstract @override @default @fixture @autouse
//
// About the definition around the node:
//
//	@base        a type that it inherits
//	@doc         its doc string
//	@section     with @public or @private, for the members that follow
//	@export      its member @name has the marks
//
// Values and types. A name that plays no other part is reported as used.
//
//	@identifier  a name, which a local may shadow; @global is one that none can
//	@this @super @self (the type around it)
//	@member      @name of @object
//	@call        of @callee, or of @name on @object if there is one
//	@same        stands for @value, or for an instance of @type
//	@element     of @value; with the mark @many, only if that is known to be a collection
//	@list        a collection of @value, or any value of a built-in type
//	@taking      the type of a function whose first parameter has @type
//	@injected    the name of a fixture that the definition around it asks for
//	@verbatim    a macro's body, left unparsed, in which a name before a bracket is a call
//
// The file:
//
//	@import      @module, and @name or the mark @all or @default, known here by @as; or @path, whose last part is the name
//	@loaded      imports @module, and stands for it; with the mark @default, it uses the default export
//	@prefix      its @module goes before those of the imports within
//	@package     with the mark @many, it lies within the one before
//	@comment
//	@skip        holds nothing of interest
type role uint8

const (
	noRole role = iota
	defines
	extends
	bindsLocal
	hidesEarly
	assigns
	opensScope
	opensBlock
	isPart
	isTuple
	decorates
	modifies
	isBase
	isDoc
	opensSection
	exports
	isIdentifier
	isGlobal
	isThis
	isSuper
	isSelf
	isMember
	isCall
	isSame
	isElement
	isList
	isTaking
	isVerbatim
	isInjected
	imports
	loads
	prefixesImports
	isPackage
	isComment
	isSkipped
)

type part uint8

const (
	noPart part = iota
	namePart
	bodyPart
	ownerPart
	typePart
	valuePart
	eachPart
	typedPart
	keyPart
	objectPart
	calleePart
	modulePart
	pathPart
	asPart
	partCount
)

type marks uint16

const (
	public marks = 1 << iota
	private
	abstract
	override
	byDefault
	all
	many
	callable
	fixture
	autouse
)

// capture is what an @name in a query means: a role, a part or a mark.
type capture struct {
	name string
	role role
	kind *outline.Kind // of a definition
	part part
	mark marks
}

// captureNamed also reports whether a query may use the name.
func captureNamed(name string) (capture, bool) {
	c := capture{name: name, role: roleNames[name], part: partNames[name], mark: markNames[name]}
	if kind, ok := kindNames[name]; ok {
		c.role = defines
		c.kind = &kind
	}
	known := c.role != noRole || c.part != noPart || c.mark != 0
	return c, known || strings.HasPrefix(name, "_")
}

var (
	kindNames = map[string]outline.Kind{
		"namespace": outline.Namespace, "class": outline.Class, "struct": outline.Struct, "interface": outline.Interface,
		"enum": outline.Enum, "alias": outline.Alias, "macro": outline.Macro, "method": outline.Method,
		"function": outline.Function, "variable": outline.Variable, "field": outline.Field,
	}
	roleNames = map[string]role{
		"extension": extends, "local": bindsLocal, "early": hidesEarly, "assign": assigns,
		"scope": opensScope, "block": opensBlock, "part": isPart, "tuple": isTuple,
		"decorator": decorates, "modifier": modifies, "base": isBase, "doc": isDoc, "section": opensSection, "export": exports,
		"identifier": isIdentifier, "global": isGlobal, "this": isThis, "super": isSuper, "self": isSelf, "member": isMember,
		"call": isCall, "same": isSame, "element": isElement, "list": isList, "verbatim": isVerbatim,
		"import": imports, "prefix": prefixesImports, "package": isPackage, "comment": isComment, "skip": isSkipped,
		"injected": isInjected, "loaded": loads, "taking": isTaking,
	}
	partNames = map[string]part{
		"name": namePart, "body": bodyPart, "owner": ownerPart, "type": typePart, "value": valuePart, "each": eachPart, "typed": typedPart,
		"key": keyPart, "object": objectPart, "callee": calleePart, "module": modulePart, "path": pathPart, "as": asPart,
	}
	markNames = map[string]marks{
		"public": public, "private": private, "abstract": abstract, "override": override, "default": byDefault,
		"all": all, "many": many, "callable": callable, "fixture": fixture, "autouse": autouse,
	}
)
