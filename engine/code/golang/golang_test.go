package golang

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"mesh/engine/code/outline"
)

const shop = `// Package shop sells.
package shop

import (
	. "dot"
	"example.com/go-money/v2"
	db "example.com/store"
	"gopkg.in/yaml.v3"
)

// Cart holds items.
type Cart[T any] struct {
	*db.Base
	items, Extra map[Key][]Item // by shelf
}

type Priced interface {
	Named
	Price() Money
}

const (
	Red Color = iota
	blue
)

var till = Open()

// Total adds up.
func (c *Cart[T]) Total(
	tax T,
) (Money, error) {
	return 0, nil
}

//export hook
func hook()
`

func TestDefinitions(t *testing.T) {
	file := Parse("a/shop.go", []byte(shop))
	var got []string
	for _, d := range file.Defs {
		results, _, _ := strings.Cut(string(d.Type), ";")
		got = append(got, fmt.Sprintf("%s %s %d%s %d-%d %04b %s%s|%s|%s", d.Kind, d.Name, d.Parent, d.Owner, d.Line, d.EndLine, d.Flags, results, d.Bases, d.Signature, d.Doc))
	}
	want := `file shop.go 0 1-37 0000 []||Package shop sells.
struct Cart 0 12-15 0001 [db.Base]|type Cart[T any] struct|Cart holds items.
field Base 1 13-13 0001 db.Base()[]|*db.Base|
field items 1 14-14 0000 [[Item()],Key()][]|items, Extra map[Key][]Item|by shelf
field Extra 1 14-14 0001 [[Item()],Key()][]|items, Extra map[Key][]Item|by shelf
interface Priced 0 17-20 0001 [Named]|type Priced interface|
method Price 5 19-19 0011 Money()[]|Price() Money|
variable Red 0 23-23 0001 Color()[]|const Red Color = iota|
variable blue 0 24-24 0000 Color()[]|const blue|
variable till 0 27-27 0000 Open()[]|var till = Open()|
method Total 0Cart 30-34 0001 Money(),error()[]|func (c *Cart[T]) Total(tax T) (Money, error)|Total adds up.
function hook 0 37-37 0110 []|func hook()|`
	if strings.Join(got, "\n") != want || file.Package != "shop" || file.Partial {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
	if got := fmt.Sprint(file.Imports); got != "[{dot *  5} {example.com/go-money/v2  money 6} {example.com/store  db 7} {gopkg.in/yaml.v3  yaml 8}]" {
		t.Errorf("imports are %s", got)
	}
}

func calls(file *outline.File) (targets []string) {
	for _, ref := range file.Refs {
		if ref.Kind == outline.Calls {
			targets = append(targets, string(ref.Target))
		}
	}
	return targets
}

func TestLocalsAreSubstituted(t *testing.T) {
	for body, want := range map[string]string{
		`db.Close(); r.Run()`:                                     "db.DB().Close R().Run",
		`_, b := open(); b.M()`:                                   "open open()#1.M",
		`var s Shape; s, err := square(); s.M()`:                  "square Shape().M",
		`x := A{}; { x := B{}; x.M() }; x.N()`:                    "A B B().M A().N",
		`for k, v := range r.m { k.M(); v.N() }`:                  "R().m[]#1.M R().m[].N",
		`switch v := x.(type) { case *A: v.M(); default: v.N() }`: "A().M x.N",
		`if v, ok := x.(A); ok { v.M() }`:                         "A().M",
		`f := func() A { return g() }; f().M()`:                   "g [A()]().M",
		`(<-make(chan A)).M(); new(B).M(); append(all, 1)[0].M()`: "A().M B().M all[].M",
		`type row struct{ a A; n int }; row{}.a.M()`:              "[{a:A()}]().a.M",
		`Map[A, B](x); One[A](x); (*A)(x).M()`:                    "Map One A().M",
	} {
		file := Parse("a.go", []byte("package p\nfunc (r *R) f(db *db.DB) {\n"+body+"\n}"))
		if got := strings.Join(calls(file), " "); got != want {
			t.Errorf("%s calls %q, want %q", body, got, want)
		}
	}
}

func TestEveryCallIsKept(t *testing.T) {
	file := Parse("a.go", []byte("package p\nfunc f() {\nroute(`/a`, auth,\n show)\nroute(\"/b\")\n}"))
	for _, want := range []outline.Ref{
		{From: 1, Line: 3, Target: "route"},
		{From: 1, Line: 4, Target: "show", Kind: outline.Uses},
		{From: 1, Line: 5, Target: "route"},
	} {
		if !slices.Contains(file.Refs, want) {
			t.Errorf("%+v lacks %+v", file.Refs, want)
		}
	}
}

func TestBadInputIsPartial(t *testing.T) {
	for name, tail := range map[string]string{
		"many errors": strings.Repeat("func broken() { x := }\n", 30),
		"nesting":     "var v = " + strings.Repeat("(", 20_000) + "1" + strings.Repeat(")", 20_000),
		"a long sum":  "var v = 1" + strings.Repeat("+f()", 50_000),
	} {
		if file := Parse("a.go", []byte("package p\nfunc good() {}\n"+tail)); !file.Partial || file.Defs[1].Name != "good" {
			t.Errorf("%s: partial is %t", name, file.Partial)
		}
	}
	if file := Parse("a.go", []byte("package p\nvar v = "+strings.Repeat("[", 1<<20))); !file.Partial {
		t.Error("a file that the parser gives up on is not partial")
	}
}

func TestExprsAreBounded(t *testing.T) {
	for _, ref := range Parse("a.go", []byte("package p\nvar v = b"+strings.Repeat(".With()", 500))).Refs {
		if len(ref.Target) > maxExpr {
			t.Fatalf("a target has %d bytes", len(ref.Target))
		}
	}
}

func FuzzParse(f *testing.F) {
	source, err := os.ReadFile("statements.go")
	if err != nil {
		f.Fatal(err)
	}
	for cut := 0; cut < len(source); cut += 97 {
		f.Add(source[:cut])
	}
	f.Add([]byte(shop))
	f.Fuzz(func(t *testing.T, source []byte) {
		file := Parse("a.go", source)
		for _, ref := range file.Refs {
			if int(ref.From) >= len(file.Defs) || ref.Target == "" {
				t.Errorf("bad ref %+v", ref)
			}
		}
	})
}
