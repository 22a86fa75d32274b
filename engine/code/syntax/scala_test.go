package syntax

import "testing"

func TestScala(t *testing.T) {
	checkExamples(t, "a.scala", []example{
		{"imports", `
package shop
package api
import a.b.C, a.c._
import a.b.{D => E, F}
import a.b.G as H
`, `
			package shop.api
			import a.b|C|C
			import a.c|*|
			import a.b|D|E
			import a.b|F|F
			import a.b|G|H
			!import a||
			!uses`},
		{"definitions", `
/** Holds items. */
@Route("/cart")
case class Cart(repo: Repo) extends Base(repo) with a.Thing[Int] {
  private val items: List[Item] = Nil
  var store = new Store
  override def total(tax: Int): Money = { val sum = 1; sum }
  type Id = Key
}
trait Repo { def save(): Cart }
class Till(log: Log)
private[shop] enum State { case Open }
extension (cart: Cart) def tax: Money = none
`, `
			class Cart public decorated < Base < a.Thing
			Cart doc "Holds items."
			Cart has Route
			field Cart.repo public = Repo()
			field Cart.items = [Item()]
			field Cart.store public = Store()
			method Cart.total public decorated = Money()
			Cart.total: override def total(tax: Int): Money
			type Cart.Id public = Key()
			method Repo.save public abstract = Cart()
			field Till.log = Log()
			field State.Open public
			method Cart::tax public = Money()
			!sum`},
		{"receivers", `
def f(store: Store, items: Seq[Item], any: Any) = {
  val cart = store.open[Cart]()
  cart.close()
  cart.size
  cart add 1
  for (item <- items) item.price()
  items.map(each => each.tax())
  items(0).weigh()
  any match { case user: User => user.greet(); case Some(other) => other.run() }
  get("/a") { handle }
}
`, `
			f calls Store().open().close
			f uses Store().open().size
			f calls Store().open().add
			f calls Item().price
			f calls Item().tax
			f calls Item().weigh
			f calls User().greet
			f calls ?.run
			f calls get
			f uses handle`},
	})
}
