package swift

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"mesh/engine/code/outline"
)

func describe(file *outline.File) (lines []string) {
	for _, def := range file.Defs[1:] {
		owner := def.Owner
		if def.Parent > 0 {
			owner = file.Defs[def.Parent].Name
		}
		lines = append(lines,
			fmt.Sprintf("%s %s.%s %d-%d", def.Kind, owner, def.Name, def.Line, def.EndLine),
			def.Name+": "+def.Signature,
			def.Name+" = "+string(def.Type),
			fmt.Sprintf("%s < %s", def.Name, def.Bases),
			fmt.Sprintf("%s public %v", def.Name, def.Flags&outline.Public != 0),
			def.Name+" doc "+def.Doc)
	}
	for _, ref := range file.Refs {
		lines = append(lines, fmt.Sprintf("%s %s %s", file.Defs[ref.From].Name, []string{"calls", "uses", "has"}[ref.Kind], ref.Target))
	}
	return lines
}

func TestOutline(t *testing.T) {
	for _, test := range []struct{ name, source, want string }{
		{"declarations", `import Foundation
/// A till.
@MainActor public final class Till<T: Item>: Base, @unchecked Sendable where T: Equatable {
    public private(set) var items: [Item] = [], tax = Tax()
    var total: Int {
        items.sum()
    }
    class func make(for shop: Shop, _ n: Int = limit()) async throws -> Till? { shop.open() }
    init?(a: T) { a.scan() }
    static func == (a: Till, b: Till) -> Bool { true }
    enum State: String { case open = "o", shut(Reason) }
}
protocol Item {
    var price: Int { get set }
    func scan()
}
public extension Till: Codable { func ring() {} }`, `
			class .Till 3-12
			Till doc A till.
			Till has MainActor
			Till < [Base Sendable Codable]
			items: public private(set) var items: [Item]
			items public true
			items = [Item()]
			tax = Tax()
			field Till.total 5-7
			total public false
			total calls items.sum
			make: class func make(for shop: Shop, _ n: Int = limit()) async throws -> Till?
			make = Till()
			make calls limit
			make calls Shop().open
			init calls Item().scan
			method Till.== 10-10
			field State.shut 11-11
			shut uses Reason
			method Item.scan 15-15
			method Till.ring 17-17
			ring public true
			!uses get
			!uses set`},
		{"code", `func run(carts: [Cart], done: @escaping (Int) -> Void) {
    guard let db = try? Store.open(at: path) as? DB, db.isOpen else { return }
    for cart in carts where cart.isFull { cart.pay(with: db) }
    if let first = carts[0].owner, first.isKnown { first.greet() }
    db.query { [weak self] row, path in self?.show(row); path.hidden() }
        .close()
    switch db.state { case let .failed(why): why.log() default: break }
    let size: Size = .make(1)
    let box = Box<Cart>()
    box.shut()
    repeat { tick() } while busy
    let later = Clock()
    later.ring()
    done(1)
}`, `
			run calls Store.open
			run uses path
			run uses DB().isOpen
			run calls Cart().pay
			run calls Cart().owner.greet
			run calls DB().query
			run calls DB().query().close
			run calls this.show
			run calls ?.hidden
			run calls ?.log
			run calls Size().make
			run calls Box().shut
			run calls Clock().ring
			!calls Cart().isFull
			!uses at
			!calls done`},
		{"text", "/* a() /* b() */ c() */\nfunc `default`() {\n#if DEBUG\n say(\"d() } \\(e(\"}\")) \\\\(g())\", #\"\\(h()) \"\"#, \"\"\"\n \"i()\" \\(j())\n \"\"\")\n#endif\n}", `
			function .default 2-8
			default calls e
			default calls j
			!calls b
			!calls c
			!calls d
			!calls g
			!calls h
			!calls i
			!DEBUG`},
	} {
		t.Run(test.name, func(t *testing.T) {
			file := Parse("a.swift", []byte(test.source))
			got := describe(file)
			if file.Partial {
				t.Error("the outline is partial")
			}
			for want := range strings.Lines(strings.TrimSpace(test.want)) {
				want, banned := strings.CutPrefix(strings.TrimSpace(want), "!")
				if banned && strings.Contains(strings.Join(got, "\n"), want) || !banned && !slices.Contains(got, want) {
					t.Errorf("%q is wrongly there or missing", want)
				}
			}
			if t.Failed() {
				t.Log(strings.Join(got, "\n"))
			}
		})
	}
}

func TestBrokenFileKeepsTheRest(t *testing.T) {
	for _, broken := range []string{"func b() {", "let s = \"open", "}", "/* open", strings.Repeat("f(", 50_000), strings.Repeat(`"\(`, 50_000)} {
		file := Parse("a.swift", []byte("func a() { c() }\n"+broken))
		if !file.Partial || !slices.Contains(describe(file), "a calls c") {
			t.Errorf("%.20q: partial is %v", broken, file.Partial)
		}
	}
}

func TestRandomTokens(t *testing.T) {
	words := strings.Split("a|B|é|$|$0|self|Self|class|enum|case|extension|func|init|var|let|typealias|import|if|guard|for|in|where|as|private|"+
		"(|)|{|}|[|]|<|>|.|,|:|=|->|?|&|@|#|\"|\"s\"|\\(|`|/*|//|\n|a()|1", "|")
	random := rand.New(rand.NewPCG(1, 2))
	for range 100_000 {
		var source []byte
		for range random.IntN(20) {
			source = append(source, words[random.IntN(len(words))]+" "[:random.IntN(2)]...)
		}
		file := Parse("a.swift", source)
		for i, def := range file.Defs[1:] {
			if def.Name == "" || int(def.Parent) > i || def.Line < 1 || def.EndLine < def.Line {
				t.Fatalf("%q defines %+v", source, def)
			}
		}
		for _, ref := range file.Refs {
			if ref.Target == "" || ref.Line < 1 || int(ref.From) >= len(file.Defs) {
				t.Fatalf("%q refers to %+v", source, ref)
			}
		}
	}
}
