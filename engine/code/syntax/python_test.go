package syntax

import "testing"

func TestPython(t *testing.T) {
	checkExamples(t, "a.py", []example{
		{"imports", `
import a.b, os as system
from ..c import d, e as f
from . import *
`, `
			import a.b||
			import os||system
			import ..c|d|d
			import ..c|e|f
			import .|*|
			!uses`},
		{"definitions", `#!/usr/bin/env python
"""The shop."""
LIMIT, _other = 1, Money()
class Cart(base.Model, Generic[T], metaclass=Meta):
    """Holds items.

    And more."""
    owner: Optional[User] = None
    def __init__(self, db: store.DB):
        self.db = db
        self.items: list[Item] = []
        self.log = Log()
        self.log = None
    # Adds up.
    @app.get("/total", methods=["GET"])
    async def _total(
        self,  # why
        tax=0,
    ) -> "Money":
        def inner(): pass
`, `
			a.py doc "The shop."
			variable LIMIT public
			variable _other = Money()
			class Cart public < base.Model < Generic
			Cart: class Cart(base.Model, Generic[T], metaclass=Meta)
			Cart doc "Holds items.\n\nAnd more."
			Cart @ 4-20
			field Cart.owner public = User()
			field Cart.db public = store.DB()
			field Cart.items public = [Item()]
			field Cart.log public = Log()
			Cart.__init__ calls Log
			Cart.__init__ uses store.DB
			method Cart._total decorated = Money()
			Cart._total: async def _total(self, tax=0) -> "Money"
			Cart._total doc "Adds up."
			Cart._total has app.get
			function Cart._total.inner
			!calls app.get`},
		{"receivers", `
class A:
    def f(self, items: list[Item], db: DB | None, other):
        s = store.open()
        s.close()
        self.db.query()
        super().f()
        for item in items:
            item.price()
        [each.tax() for each in items]
        with connect() as c:
            c.send(handler, key=other)
        x, y = pair()
        y.second()
        db.commit()
        other.run()
        ", ".join(items)
        items.append(1)
`, `
			A.f calls store.open().close
			A.f calls this.db.query
			A.f calls super.f
			A.f calls Item().price
			A.f calls Item().tax
			A.f calls connect().send
			A.f uses handler
			A.f calls pair()#1.second
			A.f calls DB().commit
			A.f calls ?.run
			!join
			!append
			!uses key`},
		{"shadowing", `
def f(parse, *rest):
    parse(rest)
    load = load()
    load()
    map(lambda dump: dump(), [])
def g():
    parse()
`, `
			g calls parse
			f calls load
			!f calls parse
			!dump
			!uses`},
	})
}
