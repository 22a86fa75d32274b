package syntax

import "testing"

func TestCSharp(t *testing.T) {
	checkExamples(t, "a.cs", []example{
		{"imports", `
using A.B;
using static A.C;
using D = A.E<int>;
namespace Shop.Api;
`, `
			package Shop.Api
			import A.B|*|
			import A.C|*|
			import A|E|D
			!uses`},
		{"definitions", `
/// <summary>
/// Holds each <see cref="Item"/>.
/// </summary>
/// <param name="repo">Keeps it.</param>
[Route("api/cart", Name = "x")]
public class Cart<T>(IRepo repo) : Base(repo), A.IThing<T> {
  private readonly List<Item> items = [];
  public Item? Top { get { var first = Find(); return first; } protected set {} }
  void Hidden() {}
  public static implicit operator int(Cart<T> c) => 1;
  [HttpGet("{id}")]
  public async Task<Item> Get(int id) => null;
}
public record Line(Item Item);
interface IRepo { void Save(); }
enum State { Open }
static class Helpers { public static Money Total(this Cart cart) => null; }
`, `
			class Cart public decorated < Base < A.IThing
			Cart: public class Cart<T>(IRepo repo) : Base(repo), A.IThing<T>
			Cart doc "Holds each Item.\nrepo: Keeps it."
			Cart has Route
			field Cart.repo = IRepo()
			field Cart.items = [Item()]
			field Cart.Top public = Item()
			method Cart.Hidden
			method Cart.operator int public decorated = int()
			method Cart.Get public decorated = Item()
			Cart.Get has HttpGet
			field Line.Item public = Item()
			method IRepo.Save public abstract
			field State.Open public
			method Helpers.Cart::Total public = Money()
			!first`},
		{"conditionals", `
class A {
  void Write(
#if SPAN
    Span text
#else
    Text text
#endif
  ) {
    Run(@"select ""a""
      from #t");
    Run("""
      from #t /*
      """);
  }
#if OLD
  void Old() {}
#else
  void New() {}
#endif
}
`, `
			method A.Write
			method A.Old
			method A.New`},
		{"receivers", `
class A {
  async void F(Store store, List<Item> items, object o) {
    var cart = await store.Open<Cart>();
    cart?.Close();
    Log log = new();
    log.Write();
    foreach (var item in items) item.Price();
    items.Select(each => each.Tax());
    if (o is User user) user.Greet();
    ((Order)o).Ship();
    this.db!.Query();
    base.F();
    app.MapGet("/a", Handle);
  }
}
`, `
			A.F calls Store().Open().Close
			A.F calls Log().Write
			A.F calls Item().Price
			A.F calls Item().Tax
			A.F calls User().Greet
			A.F calls Order().Ship
			A.F calls this.db.Query
			A.F calls super.F
			A.F calls app.MapGet
			A.F uses Cart
			!Select`},
	})
}
