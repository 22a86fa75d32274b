package route

import (
	"slices"
	"strings"
	"testing"

	"mesh/engine/code/golang"
	"mesh/engine/code/outline"
	"mesh/engine/code/syntax"
)

func withRoutes(path, source string) *outline.File {
	parse := syntax.Parse
	if strings.HasSuffix(path, ".go") {
		parse = golang.Parse
	}
	file := parse(path, []byte(source))
	Add(file, []byte(source))
	return file
}

func routes(path, source string) string {
	var signatures []string
	for _, def := range withRoutes(path, source).Defs {
		if def.Kind == outline.Route {
			signatures = append(signatures, def.Signature)
		}
	}
	return strings.Join(signatures, "; ")
}

var examples = []struct{ name, path, source, want string }{
	{"net/http", "a.go", `package a
import "net/http"
func (s *Server) routes(m *http.ServeMux) {
	m.HandleFunc("GET /users/{id}", s.user)
	http.Handle("/files/", files)
	m.HandleFunc("PUT "+base+"/a", a)
	m.HandleFunc(pathB, b)
}`, "GET /users/{id} -> s.user; ANY /files/ -> files; PUT /<base>/a -> a; ANY /<pathB> -> b"},
	{"gin", "a.go", `package a
import "github.com/gin-gonic/gin"
func g(r *gin.Engine) {
	v1 := r.Group("/v1")
	v2 := r.Group("/v2")
	users := v1.Group("users")
	users.GET("", auth, list)
	v2.POST("/a", add)
	r.Group("/v3").
		PUT("/a", put)
}
func h(v1 *gin.RouterGroup) { v1.Any("/b", all) }`, "GET /v1/users -> list; POST /v2/a -> add; PUT /v3/a -> put; ANY /b -> all"},
	{"echo", "a.go", `package a
import "github.com/labstack/echo/v4"
func f(e *echo.Echo) { e.GET("/a", show, auth) }`, "GET /a -> show"},
	{"chi", "a.go", `package a
import "github.com/go-chi/chi/v5"
func f(r chi.Router) {
	r.Route("/a", func(r chi.Router) {
		r.With(page).Get("/", list) // ) r.Get("/no", no)
		r.Route("/{id}", func(r chi.Router) { r.Delete("/", drop) })
	})
	r.Method(http.MethodPut, "/b", b)
	r.Method(http.MethodPost, "/c", c)
}`, "GET /a -> list; DELETE /a/{id} -> drop; PUT /b -> b; POST /c -> c"},
	{"gorilla", "a.go", `package a
import "github.com/gorilla/mux"
func f(r *mux.Router) {
	s := r.PathPrefix("/api").Subrouter()
	s.HandleFunc("/a", a).Methods("GET", http.MethodPost)
	s.Path("/b").Methods("PUT").HandlerFunc(b)
	s.Methods("GET").Path("/c").Handler(c)
}`, "GET /api/a -> a; POST /api/a -> a; PUT /api/b -> b; GET /api/c -> c"},
	{"Go clients", "a.go", `package a
import ("net/http"; "github.com/gofiber/fiber/v2")
func f(app *fiber.App, c *Client, k *Store) {
	app.Get("/a", a)
	http.Get("/no")
	http.Post("/no", kind, body)
	c.Post("/no", body)
	k.Put("/no", value)
	app.Get("/no", &out)
}`, "GET /a -> a"},
	{"Flask", "a.py", `bp = Blueprint("a", __name__, url_prefix="/a")
@bp.route("/<int:id>", methods=["GET", "POST"])
def one(id): client.get("/no")
@app.route("/")
def home(): pass
@mock.patch("a.b")
def test(): pass
app.add_url_rule("/b", view_func=B.as_view("b"))`, "GET /a/<int:id> -> one; POST /a/<int:id> -> one; GET / -> home; ANY /b -> B"},
	{"FastAPI", "a.py", `items = APIRouter(tags=["a"], prefix="/items")
@items.delete(
    path="/{id}",  # don't
)
async def drop(id): pass`, "DELETE /items/{id} -> drop"},
	{"Django", "urls.py", `from django.urls import path, re_path, include
urlpatterns = [
    path("a/", views.a, name="a"),
    re_path(r"^b/$", B.as_view()),
    path("c/", include("c.urls")),
    path("d/", include([path("e/", views.e)])),
]`, "ANY /a/ -> views.a; ANY ^b/$ -> B; ANY /d/e/ -> views.e"},
	{"Express", "a.js", `const router = require("express").Router()
router.get("/a", auth, users.list)
router.route("/b")
  .get(show)
  .put(save)
api.post(['/c', '/d'], async (req, res) => { res.send(/\)/) })`, "GET /a -> users.list; GET /b -> show; PUT /b -> save; POST /c; POST /d"},
	{"Koa, Fastify and Hono", "a.ts", `import { Hono } from "hono"
const users = new Router({ prefix: "/users" })
users.del("/:id", drop)
fastify.route({ method: ["GET", "HEAD"], url: "/a", handler: a })
fastify.get<{ Params: P }>("/b", { schema, handler: b })
const v1 = new Hono().basePath("/v1")
v1.get("/c", (c) => c.text("hi")).post("/d", d)`, "DELETE /users/:id -> drop; GET /a -> a; HEAD /a -> a; GET /b -> b; GET /v1/c; POST /v1/d -> d"},
	{"JavaScript clients", "a.ts", `import express from "express"
axios.get("/no", config); axios.post("/no", body); api.post("/no", body); map.get("/no")
request(app).get("/no", done); this.http.post("/no", body); app.get("/no"); app.get("env", x)
apiClient.get("/no", (res) => {}); $.get("/no", function (data) {}); server.get("/no", { headers })`, ""},
	{"NestJS", "a.ts", `@Controller({ path: "cats" })
export class Cats {
  @Get()
  list() {}
  @Post(":id")
  add() {}
}
class Other { @Get("no") no() {} }`, "GET /cats -> Cats.list; POST /cats/:id -> Cats.add"},
	{"Next.js", "src/app/(shop)/api/[id]/route.ts", "export async function GET() {}\nexport const POST = wrap(x)\nfunction PUT() {}", "GET /api/[id] -> GET; POST /api/[id] -> POST"},
	{"Next.js pages", "pages/api/a/index.js", "export default function handler() {}", "ANY /api/a -> handler"},
	{"Spring", "A.java", `@RestController @RequestMapping("/a")
class A {
  @GetMapping void list() {}
  @PostMapping(produces = "text/plain", path = {"/b", "/c"}) void add() {}
  @RequestMapping(value = "/d", method = RequestMethod.PUT) void put() {}
  @GetMapping(Paths.E) void e() {}
}
@FeignClient("b") interface B { @GetMapping("/no") void no(); }`, "GET /a -> A.list; POST /a/b -> A.add; POST /a/c -> A.add; PUT /a/d -> A.put; GET /a/<Paths.E> -> A.e"},
	{"JAX-RS", "A.java", `@Path("a") class A {
  @GET void list() {}
  @DELETE
  @Path("{id}")
  void drop() {}
}
interface Retrofit { @GET("no") void no(@Path("id") int id); }`, "GET /a -> A.list; DELETE /a/{id} -> A.drop"},
	{"ASP.NET", "A.cs", `[Route("api/[controller]")]
class UsersController {
  [HttpGet("{id}", Name = "one")] public void One() {}
  [HttpPost, Route("[action]")] public void AddAsync() {}
  [HttpGet("~/top")] public void Top() {}
}
class HomeController { [HttpPost] public void Index() {} }`,
		"GET /api/Users/{id} -> UsersController.One; POST /api/Users/Add -> UsersController.AddAsync; GET /top -> UsersController.Top"},
	{"minimal APIs", "Program.cs", `var api = app.MapGroup("api").WithTags("a");
api.MapGet("/a", Items.List);
app.MapMethods("/b", new[] { "PUT" }, () => 1);`, "GET /api/a -> Items.List; PUT /b"},
	{"Rails", "config/routes.rb", `Rails.application.routes.draw do
  root "home#index"
  get "/a" => "pages#a", as: :a
  namespace :admin do
    resources :stories, only: %i[index show] do
      member do
        post :hide
      end
      get :top, on: :collection
      resource :vote, only: [:create]
    end
  end
  match "b",
    to: "user_pages#b", via: [:put]
end`, "GET / -> HomeController#index; GET /a -> PagesController#a; GET /admin/stories -> Admin::StoriesController#index; " +
		"GET /admin/stories/:id -> Admin::StoriesController#show; POST /admin/stories/:id/hide -> Admin::StoriesController#hide; " +
		"GET /admin/stories/top -> Admin::StoriesController#top; POST /admin/stories/:story_id/vote -> Admin::VotesController#create; PUT /b -> UserPagesController#b"},
	{"Sinatra", "app.rb", "get '/a' do\n  list\nend\npost('/b') { add }\nit 'works' do\n  get '/no', params: {}\n  conn.get('/no') { |r| r }\nend", "GET /a; POST /b"},
	{"Laravel", "routes/web.php", `<?php
Route::middleware('auth')->prefix('admin')->group(function () {
    Route::get('a', [Users::class, 'show']);
    Route::group(['prefix' => 'b'], function () { Route::match(['put'], '/', 'Users@save'); });
});
Route::apiResource('photos', Photos::class)->only(['index', 'destroy']);
Route::post('/c', Upload::class);
$this->post('/no', $data); Http::get('/no', $query);`,
		"GET /admin/a -> Users::show; PUT /admin/b -> Users::save; GET /photos -> Photos::index; DELETE /photos/{photo} -> Photos::destroy; POST /c -> Upload::__invoke"},
	{"Symfony", "A.php", `<?php
#[Route('/a', name: 'a_')]
class A {
    #[Route(path: '/{id}', methods: ['GET'])]
    public function one() {}
}
#[Route('/b')]
class B { public function __invoke() {} }`, "GET /a/{id} -> A.one; ANY /b -> B"},
	{"axum", "a.rs", `fn app<'a>() -> Router {
    Router::new()
        .nest("/api", Router::new().route("/a", get(users::list).post(add)))
        .route("/b", any(|| async { 'x' }));
    client.get("/no");
}`, "GET /api/a -> users::list; POST /api/a -> add; ANY /b"},
	{"actix and Rocket", "a.rs", `#[get("/a/<id>", rank = 2)]
fn a() {}
#[route("/b", method = "GET", method = "PUT")]
fn b() {}
fn app() {
    App::new().service(web::scope("/api").service(web::resource("/c").route(web::post().to(c)))).service(web::resource("/d").wrap(log).to(d));
}`, "GET /a/<id> -> a; GET /b -> b; PUT /b -> b; POST /api/c -> c; ANY /d -> d"},
	{"Ktor", "A.kt", `import io.ktor.server.routing.*
fun Application.module() {
    routing {
        route("/a") {
            get { list() }
            post("{id}") { client.get("/no") { accept(json) } }
        }
        put<Login> { }
    }
}`, "GET /a; POST /a/{id}; PUT /<Login>"},
}

func TestRoutes(t *testing.T) {
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			for _, newline := range []string{"\n", "\r\n"} {
				if got := routes(e.path, strings.ReplaceAll(e.source, "\n", newline)); got != e.want {
					t.Fatalf("with %q\n got %s\nwant %s", newline, got, e.want)
				}
			}
		})
	}
}

func TestRoutesReferToTheirHandlers(t *testing.T) {
	for _, c := range []struct {
		path, source string
		want         outline.Expr // from the last route
	}{
		{"a.go", "package a\nfunc (s *Server) f() {\nmux.Handle(\"/a\", s.user)\nmux.Handle(\"/b\", auth(s.user))\n}", "Server().user"},
		{"a.go", "package a\nfunc f() {\nmux.HandleFunc(\"/a\", func() {\nsave()\n})\n}", "save"},
		{"a.py", "class A:\n  @app.get('/a')\n  def a(self): pass", "A().a"},
		{"a.js", "class A { f() {\napp.get('/a', this.list)\n} }", "A().list"},
		{"config/routes.rb", "get 'a', to: 'admin/users#show'", "Admin.UsersController().show"},
		{"web.php", "<?php\nRoute::get('a', [Users::class, 'show']);", "Users().show"},
		{"a.rs", "fn f() { r.route(\"/a\", get(users::list)); }", "users.list"},
	} {
		t.Run(c.path, func(t *testing.T) {
			file := withRoutes(c.path, c.source)
			last := len(file.Defs) - 1
			if file.Defs[last].Kind != outline.Route || !slices.ContainsFunc(file.Refs, func(ref outline.Ref) bool { return int(ref.From) == last && ref.Target == c.want }) {
				t.Errorf("no reference to %s in %+v", c.want, file.Refs)
			}
		})
	}
}

func TestSourcesCutShortKeepTheirShape(t *testing.T) {
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			for n := range len(e.source) {
				for _, def := range withRoutes(e.path, e.source[:n]).Defs {
					if def.Kind == outline.Route && (def.Line < 1 || def.EndLine < def.Line || !strings.ContainsAny(def.Name, "/^")) {
						t.Fatalf("%q gives %+v", e.source[:n], def)
					}
				}
			}
		})
	}
}

func TestTooManyRoutesArePartial(t *testing.T) {
	file := withRoutes("a.go", "package a\nfunc f() {\n"+strings.Repeat("app = app.Group(\"/a\")\napp.GET(\"/b\", h)\n", maxCalls)+"}")
	if last := file.Defs[len(file.Defs)-1]; !file.Partial || len(file.Defs) != 2+maxRoutes || len(last.Name) > len("GET ")+maxPathBytes {
		t.Errorf("partial is %v, with %d Defs that end in %s", file.Partial, len(file.Defs), last.Name)
	}
}
