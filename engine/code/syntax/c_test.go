package syntax

import "testing"

func TestC(t *testing.T) {
	checkExamples(t, "a.c", []example{
		{"declarations", `
#include "a.h"
#include <sys/b.h>
#define MAX(a, b) ((a) > (b) ? (a) : (b))
/* A point. */
typedef struct { unit x, *y; void (*draw)(int size); } point;
typedef struct node { struct node *next; } node_t, *link;
typedef int (*compare)(void *left);
enum color { RED };
static item table[4];
item *find(const char *key);
static item *
first(void) { return size(left, key); }
`, `
			import a.h|*|
			import sys/b.h|*|
			macro MAX public
			MAX: #define MAX(a, b)
			struct point public
			point doc "A point."
			field point.y public = unit()
			field point.draw public
			struct node public
			field node.next public = node()
			type node_t public = node()
			type link public = node()
			type compare public
			field color.RED public
			variable table = [item()]
			function find public abstract = item()
			function first = item()
			first: static item * first(void)
			first calls size
			first uses left
			first uses key`},
		{"macros", `
#ifdef __cplusplus
extern "C" {
#endif
#define EACH(f, x) do { /* in order */ \
    if(x) f(lock(x)); } while (0)
BEGIN_DECLS
API int CALL open_db(UNUSED int flags, char *nonnull name) NOTHROW { return 0; }
EXPORT(item) close_db(void) { list_for_each(it, all) { drop(it); } }
typedef struct _WIN WIN;
typedef DWORD (WINAPI *waiter)(HANDLE);
#if 0
void dead(void) { it's
#elif A
int split(int a) {
#else
int split(long b) {
#endif
  TRACE(1)
  int n = count();
}
#ifdef A
void either(void) { unix(); }
#else
void either(void) { windows(); }
#endif
#ifdef __cplusplus
}
#endif
`, `
			type waiter public = DWORD()
			EACH calls lock
			open_db: API int CALL open_db(UNUSED int flags, char *nonnull name) NOTHROW
			function close_db public = item()
			close_db calls drop
			type WIN public = _WIN()
			split: int split(int a)
			split calls count
			either calls unix
			either calls windows
			!calls f
			!calls if
			!function close_db.
			!dead
			!long b`},
		{"bodies", `
void f(struct stat *stat, int (*parse)(void)) {
  struct stat other;
  conn *c = dial(), all[2];
  c->ops->close(c); all[0].send(); other.check();
  parse();
  { int sort = 0; }
  sort(compare);
}
`, `
			f calls conn().ops.close
			f calls conn().send
			f calls stat().check
			f calls sort
			f uses compare
			!calls parse
			!uses other`},
	})
}

func TestCPP(t *testing.T) {
	examples := []example{
		{"declarations", `
using namespace a::b;
using c::D;
namespace shop::core {
// Holds items.
template <typename T>
class Cart : public Base<T>, ui::View {
  std::vector<Item> items_;
 public:
  Cart();
  ~Cart() = default;
  Money total() const override;
  operator bool() const { return true; }
  bool operator==(const Cart& other) const;
  std::unique_ptr<db::Pool> pool;
  using Id = Key;
};
template <typename T> Money Cart<T>::total() const { return sum(); }
}
`, `
			import a::b|*|
			import c|D|D
			class shop.core.Cart public < Base < ui.View
			shop.core.Cart doc "Holds items."
			field shop.core.Cart.items_ = [Item()]
			method shop.core.Cart.Cart public abstract
			method shop.core.Cart.~Cart public
			method shop.core.Cart.total public abstract decorated = Money()
			method shop.core.Cart.operator bool public
			method shop.core.Cart.operator== public abstract
			field shop.core.Cart.pool public = db.Pool()
			type shop.core.Cart.Id public = Key()
			method shop.core.Cart::total public = Money()
			shop.core.Cart::total calls sum
			!uses T`},
		{"macros", `
BEGIN_NAMESPACE
class API Store final : public BASE, public Other {
  Q_OBJECT
 public:
  CONSTEXPR Store() {}
  int size() const LOCKS_EXCLUDED(mu) { return count(); }
  Table table GUARDED_BY(mu);
};
TEST(Store, Opens) { open(); }
END_NAMESPACE
`, `
			class Store public < BASE < Other
			method Store.Store public
			Store.size calls count
			field Store.table public = Table()
			TEST calls open`},
		{"bodies", `
using namespace std;
void a::B::f(const Repo& repo, std::vector<User> users) {
  auto log = std::make_unique<Log>();
  Lock lock(mutex);
  log->info(); repo.save<int>(); lock.release(); this->g(); x::y::z(1);
  for (const auto& user : users) user.greet();
  auto parse = [](Page page) { page.draw(); };
  parse(new Book(1));
}
`, `
			a.B::f calls Log().info
			a.B::f calls Repo().save
			a.B::f calls Lock().release
			a.B::f calls this.g
			a.B::f calls x.y.z
			a.B::f calls User().greet
			a.B::f calls Page().draw
			a.B::f calls Book
			!calls parse
			!uses y`},
	}
	checkExamples(t, "a.cpp", examples)
	checkExamples(t, "a.H", examples)
}
