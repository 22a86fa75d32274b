package syntax

import "testing"

func TestPHP(t *testing.T) {
	checkExamples(t, "a.php", []example{
		{"imports", `<?php
namespace App\Http;
use A\B\C;
use A\D as E;
use A\{G, H as I};
require_once 'a.php';
`, `
			package App.Http
			import A\B|C|C
			import A|D|E
			import A|G|G
			import A|H|I
			import a.php|*|
			!uses`},
		{"definitions", `<?php
/** Holds items. */
#[Route('/cart', methods: ['GET'])]
class Cart extends Base implements \A\Thing {
  use Priced;
  const MAX = 1;
  private ?Store $store = null;
  public function __construct(private Repo $repo, Log $log) { $this->log = $log; }
  private static function make(): static {}
}
interface Thing { function total(): Money; }
trait Priced {}
enum State { case Open; }
function helper() {}
`, `
			class Cart public decorated < Base < A.Thing < Priced
			Cart: class Cart extends Base implements \A\Thing
			Cart doc "Holds items."
			Cart has Route
			field Cart.MAX public
			field Cart.store = Store()
			field Cart.repo = Repo()
			field Cart.log public = Log()
			method Cart.make = Cart()
			method Thing.total public abstract = Money()
			interface Priced public
			field State.Open public
			function helper public`},
		{"receivers", `<?php
class A {
  function f(Store $store, $other) {
    $cart = new \Shop\Cart();
    $cart = $cart->open();
    $cart?->close();
    $store->save();
    self::make();
    parent::f();
    foreach ($this->items as $key => $item) { $item->price(); }
    try {} catch (Oops $e) { $e->report(); }
    $other->run();
    Route::get('/a', [Pages::class, 'home']);
  }
}
`, `
			A.f calls Shop.Cart().open
			A.f calls Shop.Cart().open().close
			A.f calls Store().save
			A.f calls A.make
			A.f calls super.f
			A.f calls this.items[].price
			A.f calls Oops().report
			A.f calls ?.run
			A.f calls Route.get
			A.f uses Pages
			!uses cart`},
	})
}
