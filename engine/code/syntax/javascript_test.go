package syntax

import "testing"

func TestJavaScript(t *testing.T) {
	checkExamples(t, "a.jsx", []example{
		{"modules", `
import a, {b, c as d} from "./a"
import * as e from "e"
import "./style"
export {f as g} from "./f"
export * from "./h"
function i() {}
function j() {}
function hidden() {}
export const k = 1, l = () => 2
export {i as m}
export default j
`, `
			import ./a|default|a
			import ./a|b|b
			import ./a|c|d
			import e||e
			import ./style||
			import ./f|f|g
			import ./h|*|
			function i public
			function j public default
			function hidden
			variable k public = [?]
			function l public
			variable m public = i`},
		{"CommonJS", `
const a = require("./a"), {b, c: d} = require("./b"), e = require("./e").f
function Cart() { this.empty = function () {} }
/** Adds one. */
Cart.prototype.add = function (item) { this.save(item) }
Cart.of = () => new Cart()
Cart['from-list'] = () => {}
Cart[Symbol.dispose] = function dispose() {}
exports.total = function () { a.sum.call(null) }
const api = { get() {}, put: () => {} }
module.exports = { Cart, clear() {} }
`, `
			function dispose
			method Cart::from-list public
			import ./a||a
			import ./b|b|b
			import ./b|c|d
			import ./e|f|e
			function Cart public
			method Cart.Cart::empty
			method Cart::add public
			Cart::add doc "Adds one."
			Cart::add calls this.save
			method Cart::of public
			function total public
			total calls a.sum
			method api.get public
			method api.put public
			function clear public
			!variable b
			!require`},
		{"classes and components", `
export default class Page extends ui.View {
  #store = new Store()
  close = () => this.#store.close()
  constructor() { super(); this.log = new Log() }
  render() { return <div onClick={handle}><Row a={1} /><ui.Box></ui.Box></div> }
}
app.get("/users/:id", auth, show)
`, `
			class Page public default < ui.View
			field Page.#store = Store()
			Page.close calls this.#store.close
			field Page.log public = Log()
			Page.render calls Row
			Page.render calls ui.Box
			Page.render uses handle
			a.jsx calls app.get
			a.jsx uses show
			!div`},
		{"locals", `
async function f(parse, {load, a: [dump]}, ...rest) {
  const db = await open(), {query} = db, inner = () => {}
  parse(); load(); dump(); rest.push(1)
  query(); inner()
  if (db) { var later = g() } else { const save = 1 }
  later.run(); save()
  for (const row of db.rows) row.print()
  later.on(() => send())
  const send = emitter()
  try {} catch (fail) { fail() }
}
`, `
			f calls open().query
			f calls inner
			f calls g().run
			f calls save
			f calls open().rows[].print
			!calls parse
			!calls load
			!calls send
			!calls dump
			!fail
			!uses db`},
	})
}

func TestTypeScript(t *testing.T) {
	examples := []example{
		{"declarations", `
import type {A} from "./a"
export interface Repo<T> extends Base<T> { size: Count; find(id: string): Promise<User | null> }
export type Id = ids.Key
type Props = { user: User }
export enum Color { Red, Green = 2 }
export namespace Shop { export const till: Till = make() }
export function over(a: string): void
export function over(a: any) {}
export const load = async (id: Id): Promise<User[]> => []
`, `
			import ./a|A|A
			interface Repo public < Base
			field Repo.size public = Count()
			method Repo.find public abstract = User()
			type Id public = ids.Key()
			field Props.user public = User()
			field Color.Red public
			field Color.Green public
			variable Shop.till public = Till()
			function over public abstract = [?]
			function over public
			function load public = [User()]
			load: load = async (id: Id): Promise<User[]> =>
			!Repo uses T`},
		{"classes", `
/** Serves users. */
@Controller("users")
export abstract class Users extends Base<User> implements Api {
  constructor(private readonly repo: Repo, log: Log) { super(); repo.open(); log.info() }
  /** One user. */
  @Get(":id")
  private show(@Param("id") id: Id, all: User[]): User {
    all.forEach((each) => each.greet())
    ;(id as Key).hash()
    return this.repo.find(id)!
  }
  abstract other(): Page
}
`, `
			class Users public decorated < Base < Api
			Users doc "Serves users."
			Users has Controller
			field Users.repo = Repo()
			Users.constructor calls Repo().open
			Users.constructor calls Log().info
			method Users.show decorated = User()
			Users.show doc "One user."
			Users.show has Get
			Users.show calls User().greet
			Users.show calls Key().hash
			Users.show calls this.repo.find
			method Users.other public abstract = Page()
			!Users.log
			!has Param`},
	}
	checkExamples(t, "a.ts", examples)
	checkExamples(t, "a.tsx", append(examples, example{"component", `export const App: FC<Props> = ({user}) => <Row user={user} />`, `
		function App public
		App calls Row
		App uses Props
		!uses user`}))
}

func TestJavaScriptAssignedFunctions(t *testing.T) {
	checkExamples(t, "a.js", []example{{"aliases and own names", `
function listen() {
  let wrapper
  wrapper = function onMessage() { parse() }
}
Socket.prototype.on = listen
Socket.prototype.close = function () {}
`, `
		listen.onMessage calls parse
		!listen.wrapper
		field Socket::on public = listen
		method Socket::close public`}})
}
