package syntax

import (
	"strings"

	"mesh/engine/code/outline"
)

func (x *extractor) setPackage(n node, f *fact) {
	name := dotted(x.text(n))
	if f.marks&many != 0 && x.file.Package != "" {
		name = x.file.Package + "." + name
	}
	x.file.Package = name
}

// addImport adds the import that f describes, unless the same node has just given it. That node's imports start at first.
func (x *extractor) addImport(n node, f *fact, first int) {
	in := x.importOf(n, f)
	count := len(x.file.Imports)
	repeated := count > first && x.file.Imports[count-1] == in
	if in.Module == "" || repeated {
		return
	}
	x.file.Imports = append(x.file.Imports, in)
	x.unshadow(in.As)
}

// addLoad imports a module that an expression loads. That node's imports start at first.
func (x *extractor) addLoad(n node, f *fact, first int) {
	name := x.loadedName(f)
	if len(x.file.Imports) == first {
		x.file.Imports = append(x.file.Imports, outline.Import{Module: unquote(x.text(f.parts[modulePart])), As: name, Line: x.line(n)})
	}
	if f.marks&byDefault != 0 {
		x.addUseOf(x.def, outline.Expr(name+".default"), n)
	}
}

// loadedName is what Exprs call a module that has no name in the code.
func (x *extractor) loadedName(f *fact) string {
	return outline.NameOfModule(unquote(x.text(f.parts[modulePart])))
}

func (x *extractor) importOf(n node, f *fact) outline.Import {
	in := outline.Import{
		Module: x.imported + unquote(x.pathTo(f.parts[modulePart])),
		Name:   unquote(x.text(f.parts[namePart])),
		Line:   x.line(n),
	}
	if path := f.parts[pathPart]; path != 0 {
		in.Module = strings.TrimSuffix(in.Module+x.pathTo(path), "::self")
		if cut := strings.LastIndexAny(in.Module, `.:\`); cut >= 0 {
			in.Name = in.Module[cut+1:]
			in.Module = strings.TrimRight(in.Module[:cut], ":")
		} else {
			in.As = in.Module
		}
	}

	switch {
	case f.marks&all != 0:
		in.Module = strings.TrimSuffix(in.Module, "::")
		in.Name = "*"
	case f.marks&byDefault != 0:
		in.Name = "default"
	case in.Name != "":
		in.As = in.Name
	}
	if as := f.parts[asPart]; as != 0 {
		in.As = x.text(as)
	}
	return in
}

// pathTo is n's text, and that of the names and dots before it where a grammar has no one node for a.b.c.
func (x *extractor) pathTo(n node) string {
	first := n
	for first > root+1 && x.text(first-1) == "." {
		first -= 2
	}
	return x.source[x.start(first):x.end(n)]
}
