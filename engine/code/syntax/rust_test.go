package syntax

import "testing"

func TestRust(t *testing.T) {
	checkExamples(t, "a.rs", []example{
		{"imports", `
use crate::a::{self, b::{C, D as E}, f::*};
pub use super::G;
use h;
fn private() {}
`, `
			import crate|a|a
			import crate::a::b|C|C
			import crate::a::b|D|E
			import crate::a::f|*|
			import super|G|G
			import h||h
			function private
			!uses`},
		{"items", `//! The shop.
/// Holds items.
#[derive(Debug)]
pub struct Cart<T> { pub items: Vec<Item>, db: Arc<db::Pool>, t: T }
pub enum State { Open, Paid(Money) }
pub trait Priced: Named { fn price(&self) -> Money; }
impl<T> Cart<T> {
    pub fn new() -> Result<Self, Error> { Self::empty() }
}
impl Priced for Cart<u8> { fn price(&self) -> Money { self.db.get() } }
#[get("/cart")]
async fn show() {}
mod tests { const MAX: Limit = 1; }
macro_rules! twice { ($a:expr) => { $a } }
`, `
			a.rs doc "The shop."
			struct Cart public < Priced
			Cart doc "Holds items."
			field Cart.items public = [Item()]
			field Cart.db = db.Pool()
			field State.Paid public
			interface Priced public < Named
			method Priced.price public abstract = Money()
			method Cart::new public = Cart()
			Cart::new: pub fn new() -> Result<Self, Error>
			Cart::new calls Cart.empty
			method Cart::price public decorated = Money()
			Cart::price calls this.db.get
			function show decorated
			show has get
			variable tests.MAX = Limit()
			macro twice
			!uses T`},
		{"bodies", `
fn f<S: Shape>(shape: &S, users: &[User], parse: fn()) {
    let open = open()?;
    open.close(); shape.area(); parse();
    let Point { x, y: down } = Point { x: 1, y: 2 };
    down.abs();
    if let Some(found) = find() { found.show() }
    match load() { Ok(page) => page.draw(), Kind::Other(dump) => dump(), None => {} }
    for user in users { user.greet() }
    assert_eq!(open.size(), util::count(1), total(2));
    crate::run::<u8>(handler);
}
`, `
			f calls open
			f calls open().close
			f calls Shape().area
			f calls Point().y.abs
			f calls find().show
			f calls load().draw
			f uses Kind.Other
			f calls User().greet
			f calls assert_eq
			f calls open().size
			f calls util.count
			f calls total
			f calls crate.run
			f uses handler
			!calls parse
			!dump
			!calls size`},
	})
}
