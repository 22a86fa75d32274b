package syntax

import "testing"

func TestKotlin(t *testing.T) {
	checkExamples(t, "a.kt", []example{
		{"imports", `
package shop.api
import a.b.C
import a.b.*
import a.b.D as E
`, `
			package shop.api
			import a.b|C|C
			import a.b|*|
			import a.b|D|E
			!import a|b
			!uses`},
		{"definitions", `
/** Holds items. */
@Route("/cart")
class Cart private constructor(val repo: Repo, limit: Int) : Base(repo), a.Thing<Int> {
  private val items: List<Item> = listOf()
  var store = Store()
    private set
  val log by lazy { Log() }
  override fun total(): Money = sum()
  companion object {
    fun make() = Cart()
  }
}
interface Repo {
  fun save()
}
enum class State { OPEN }
internal fun Cart.tax(): Money = none
`, `
			class Cart public decorated < Base < a.Thing
			Cart doc "Holds items."
			Cart has Route
			field Cart.repo public = Repo()
			field Cart.items = [Item()]
			field Cart.store public = Store()
			field Cart.log public = Log()
			method Cart.total public decorated = Money()
			Cart.total: override fun total(): Money
			method Cart.make public = Cart()
			method Repo.save public abstract
			field State.OPEN public
			method Cart::tax = Money()
			!Cart.limit`},
		{"what the grammar misreads", `
@Target(A.B)
annotation class Marker

actual class Bytes
internal actual constructor(val data: Data) {
  val size
    @JvmName("size")
    get() = count()
  context(log: Log)
  fun price() = $$"$5"
}
`, `
			class Marker public decorated
			field Bytes.data public = Data()
			Bytes.size calls count
			method Bytes.price public`},
		{"receivers", `
fun f(store: Store, items: List<Item>, any: Any, done: () -> Unit) {
  val cart = store.open()
  cart!!.close()
  for (item in items) item.price()
  items.forEach { each -> each.tax() }
  (any as User).greet()
  get("/a") { it.send(::handle) }
  done()
}
`, `
			f calls Store().open().close
			f calls Item().price
			f calls Item().tax
			f calls User().greet
			f calls get
			f calls ?.send
			f uses handle
			!calls done`},
	})
}
