package syntax

import "testing"

func TestJava(t *testing.T) {
	checkExamples(t, "A.java", []example{
		{"declarations", `
package a.b;
import c.d.E;
import static c.F.g;
import h.*;
/** Serves users. */
@RequestMapping(method = GET, path = {"/users"})
public class Users<T extends Item> extends Base<T> implements Api, c.Closeable {
  public Repo first, second;
  private List<User> all;
  Users() {}
  @Override
  @GetMapping("/{id}")
  protected User show(@PathVariable("id") long id) { return null; }
  interface Api { void run(); }
  enum Color { RED }
  record Point(Unit x) {}
}
`, `
			package a.b
			import c.d|E|E
			import c.F|g|g
			import h|*|
			class Users public decorated < Base < Api < c.Closeable
			Users doc "Serves users."
			Users has RequestMapping
			field Users.first public = Repo()
			field Users.second public = Repo()
			field Users.all = [User()]
			method Users.Users
			method Users.show public decorated = User()
			Users.show: protected User show(@PathVariable("id") long id)
			Users.show has GetMapping
			method Users.Api.run public abstract
			field Users.Color.RED public
			field Users.Point.x public = Unit()`},
		{"bodies", `
class A {
  <T extends Shape> void f(Repo repo, List<User> users, T shape, Part... parts) {
    var log = new Log();
    log.info(); repo.save(); repo(); field.run(); super.f(); shape.area();
    for (var user : users) user.greet();
    users.get(0).leave();
    parts[0].fit();
    if (repo instanceof Cache cache) cache.clear();
    run(Util::parse, x -> x.go());
    new Task() { int count; public void call() { done(); } };
  }
}
`, `
			A.f calls Log().info
			A.f calls Repo().save
			A.f calls repo
			A.f calls field.run
			A.f calls super.f
			A.f calls Shape().area
			A.f calls User().greet
			A.f calls User().leave
			A.f calls Part().fit
			A.f calls Cache().clear
			A.f uses Util.parse
			A.f calls ?.go
			A.f.call calls done
			!uses log
			!uses var
			!uses cache
			!A.count`},
	})
}
