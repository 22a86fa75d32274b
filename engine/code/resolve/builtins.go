package resolve

import "strings"

// builtInMembers are names that the members of built-in types have in some language, in lower case and without underscores.
// Each has a space on both sides.
const builtInMembers = " add addall addeventlistener all any append apply arg args asref assert asstr at back begin bind build bytes call cancel " +
	"catch charat clear clone close collect compare compareto concat contains containskey copy count create data decode " +
	"default delete dispose done each emit empty encode end endswith entries equal equals err error exec execute exists " +
	"expect extend fetch filter finally find first firstordefault flatmap flush fmt fold foreach format from front get " +
	"getclass gethashcode getkey getmessage getname getorelse gettype getvalue group has hash hashcode hasnext head id " +
	"includes index indexof info init insert inspect into invoke isa isempty isfile isnone items iter iterator join key keys " +
	"last len length less list load lock log lower map match matches max merge message min mkstring name new next now of off " +
	"on once open parse path peek pop preventdefault print printf println push pushback put read readline reduce reject " +
	"remove replace reset resolve respondto reverse run search seek select send set shift size slice sort splice split start " +
	"startswith stop str stream string strip sub substring sum swap take test text then toa toarray toh toi toint tojson " +
	"tolist tolong tos tostring tosym trim type unlock unwrap update upper use value valueof values wait warn where write " +
	"writeline writeln zip "

// isBuiltInMember reports whether built-in types have a member of this name.
// A call of such a name may well not mean the project's definition, even if there is only one.
func isBuiltInMember(name string) bool {
	name = strings.TrimRight(name, "?!")
	name = strings.ReplaceAll(name, "_", "")
	return strings.Contains(builtInMembers, " "+strings.ToLower(name)+" ")
}

// collectionMethod gives a method that collections have in many languages.
func collectionMethod(collection value, name string) value {
	switch strings.ToLower(name) {
	case "get", "get_mut", "at", "first", "firstordefault", "single", "last", "pop", "shift", "peek", "poll", "next",
		"find", "front", "back", "head":
		return functionReturning(collection.items[0])
	case "iter", "iter_mut", "into_iter", "iterator", "values", "filter", "where", "slice", "stream", "tolist", "rev", "reverse":
		return functionReturning(collection)
	}
	return functionReturning(value{})
}

// unwraps reports whether a method of a pointer, option or lock gives the value inside.
// An Expr leaves such wrappers out, so the method seems to be called on that value.
func unwraps(name string) bool {
	switch name {
	case "unwrap", "expect", "clone", "as_ref", "as_mut", "borrow", "borrow_mut", "lock", "map_err", "context", "with_context", "ok", "dup":
		return true
	}
	return false
}
