package main

import (
	"archive/tar"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"regexp"
	"strings"
)

// The kinds of claim.
const (
	claimConstant = "constant" // the detail is its value
	claimPlace    = "place"    // the detail is its file
	claimCalls    = "calls"    // the detail is a callee
	claimLacks    = "lacks"    // the detail is a parameter that it does not have
	claimUse      = "use"      // it exists and is not deprecated
)

// claim is one statement about a definition. A method's name is Type.Method.
type claim struct{ kind, name, detail string }

// goOracle knows what holds in the Go code of one commit. It uses go/ast, and so shares
// no mistakes with Mesh's own parsers.
type goOracle struct {
	claims     map[claim]bool // every kind but claimLacks
	files      map[string][]string
	parameters map[string]map[string]bool
	computed   map[string]bool // constants and variables whose value is not written out
}

func newGoOracle() *goOracle {
	return &goOracle{
		claims:     map[claim]bool{},
		files:      map[string][]string{},
		parameters: map[string]map[string]bool{},
		computed:   map[string]bool{},
	}
}

var sideCode = regexp.MustCompile(`(^|/)(_?examples?|docs?|tests?|testdata|vendor|mocks?)/|_(test|mock)\.go$`)

func readGoOracle(repo *replay, commit string) (*goOracle, error) {
	archive, err := repo.Run("git", "archive", commit, "--", "*.go")
	if err != nil {
		return nil, fmt.Errorf("reading the Go files of %.10s: %w", commit, err)
	}
	oracle := newGoOracle()
	files := tar.NewReader(strings.NewReader(archive))
	for {
		header, err := files.Next()
		if errors.Is(err, io.EOF) {
			return oracle, nil
		}
		if err != nil {
			return nil, fmt.Errorf("unpacking %.10s: %w", commit, err)
		}
		if header.Typeflag != tar.TypeReg || sideCode.MatchString(header.Name) {
			continue
		}
		if err := oracle.addFile(header.Name, files); err != nil {
			return nil, fmt.Errorf("parsing %.10s: %w", commit, err)
		}
	}
}

func (o *goOracle) holds(c claim) bool {
	if c.kind != claimLacks {
		return o.claims[c]
	}
	parameters, exists := o.parameters[c.name]
	return exists && !parameters[c.detail]
}

// canJudge is false for a name that several definitions share, and for a value that is
// worked out, since it may well be the same.
func (o *goOracle) canJudge(c claim) bool {
	if len(o.files[c.name]) > 1 {
		return false
	}
	return c.kind != claimConstant || !o.computed[c.name]
}

func (o *goOracle) addFile(path string, source io.Reader) error {
	file, err := parser.ParseFile(token.NewFileSet(), path, source, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	if ast.IsGenerated(file) {
		return nil
	}
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			o.addFunction(path, decl)
		case *ast.GenDecl:
			o.addGroup(path, decl)
		}
	}
	return nil
}

func (o *goOracle) addGroup(path string, group *ast.GenDecl) {
	for _, spec := range group.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			o.addDefinition(path, spec.Name.Name, group.Doc.Text()+spec.Doc.Text())
		case *ast.ValueSpec:
			o.addValues(path, spec)
		}
	}
}

var deprecationNote = regexp.MustCompile(`(?m)^Deprecated:`)

func (o *goOracle) addDefinition(path, name, doc string) {
	o.files[name] = append(o.files[name], path)
	o.claims[claim{claimPlace, name, path}] = true
	if !deprecationNote.MatchString(doc) {
		o.claims[claim{claimUse, name, ""}] = true
	}
}

// plainValue matches a short string, a number, a truth value, or a duration such as 5 * time.Second.
var plainValue = regexp.MustCompile(`^("[^"\\]{1,30}"|-?[0-9][0-9_.]*( \* time\.\w+)?|true|false)$`)

func (o *goOracle) addValues(path string, spec *ast.ValueSpec) {
	for i, ident := range spec.Names {
		o.files[ident.Name] = append(o.files[ident.Name], path)
		value := ""
		if i < len(spec.Values) {
			value = types.ExprString(spec.Values[i])
		}
		if plainValue.MatchString(value) {
			o.claims[claim{claimConstant, ident.Name, value}] = true
		} else {
			o.computed[ident.Name] = true
		}
	}
}

func (o *goOracle) addFunction(path string, function *ast.FuncDecl) {
	name := function.Name.Name
	if function.Recv != nil && len(function.Recv.List) > 0 {
		name = lastName(function.Recv.List[0].Type) + "." + name
	}
	o.addDefinition(path, name, function.Doc.Text())

	o.parameters[name] = map[string]bool{}
	for _, field := range function.Type.Params.List {
		for _, parameter := range field.Names {
			o.parameters[name][parameter.Name] = true
		}
	}
	for node := range ast.Preorder(function) {
		if call, ok := node.(*ast.CallExpr); ok {
			o.claims[claim{claimCalls, name, lastName(call.Fun)}] = true
		}
	}
}

// lastName gives Name for pkg.Name, *Name and Name[T], and nothing for other expressions.
func lastName(expr ast.Expr) string {
	switch expr := expr.(type) {
	case *ast.Ident:
		return expr.Name
	case *ast.SelectorExpr:
		return expr.Sel.Name
	case *ast.StarExpr:
		return lastName(expr.X)
	case *ast.IndexExpr:
		return lastName(expr.X)
	case *ast.IndexListExpr:
		return lastName(expr.X)
	}
	return ""
}
