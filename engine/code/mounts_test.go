package code

import (
	"strings"
	"testing"
)

func TestMountedRoutes(t *testing.T) {
	for _, test := range []struct {
		framework string
		files     files
		want      string
	}{
		{"FastAPI", files{
			"app/items.py": "router = APIRouter(prefix='/items')\n@router.get('/{id}')\ndef one(): pass\n",
			"app/api.py":   "from . import items\napi = APIRouter(prefix='/v1')\napi.include_router(items.router, tags=['a'])\n",
			"app/main.py":  "from app.api import api as inner\ndef make():\n  app = FastAPI()\n  app.include_router(inner, prefix='/api')\n",
			"test_main.py": "from app.api import api\napp.include_router(api, prefix='/a')\n",
		}, "GET /api/v1/items/{id}"},
		{"Flask", files{
			"app/auth/__init__.py": "bp = Blueprint('auth', __name__, url_prefix='/auth')\n",
			"app/auth/views.py":    "from . import bp\n@bp.post('/login')\ndef login(): pass\n",
			"app/blog.py":          "bp = Blueprint('blog', __name__, url_prefix='/blog')\n@bp.route('/new')\ndef new(): pass\n",
			"app/main.py":          "from . import auth, blog\napp.register_blueprint(auth.bp)\napp.register_blueprint(blog.bp, url_prefix='/news')\n",
		}, "POST /auth/login, GET /news/new"},
		{"Django", files{
			"app/shop/urls.py": "from django.urls import path\nurlpatterns = [path('cart/', cart)]\nurlpatterns += [path('pay/', pay)]\n",
			"app/urls.py":      "from django.urls import include, path\nurlpatterns = [path('shop/', include(('app.shop.urls', 'shop')))]\n",
		}, "ANY /shop/cart/, ANY /shop/pay/"},
		{"Express", files{
			"app/a.js":    "const router = express.Router()\nrouter.get('/:id', show)\nmodule.exports = router\n",
			"app/b.ts":    "export default function make() { const router = Router(); router.post('/', add); return router }\n",
			"app/c.js":    "const router = express.Router()\nrouter.use('/a', auth, require('./a'))\nrouter.use('/loop', router)\nexport default router\n",
			"app/main.js": "import api from './c'\nimport b from './b'\nconst app = express()\napp.use('/api', api)\napp.use('/b', b())\n",
		}, "GET /api/a/:id, POST /b"},
		{"Hono and Fastify", files{
			"app/a.ts":    "export const books = new Hono()\nbooks.get('/:id', (c) => c.text(''))\n",
			"app/b.ts":    "export async function plugin(fastify) { fastify.get('/ping', ping) }\n",
			"app/main.ts": "import {books} from './a'\nimport {plugin} from './b'\napp.route('/books', books)\nserver.register(plugin, {prefix: '/v2'})\n",
		}, "GET /books/:id, GET /v2/ping"},
		{"gin and chi", files{
			"go.mod":   "module m\n",
			"app/a.go": "package a\nfunc users(router *gin.RouterGroup) { router.GET(\"/:id\", show) }\nfunc (s *S) teams(r *gin.RouterGroup) { r.PUT(\"/t\", put) }\n",
			"app/b.go": "package a\ntype S struct{}\nfunc admin() http.Handler {\n r := chi.NewRouter()\n r.Get(\"/stats\", stats)\n return r\n}\n",
			"app/main.go": "package a\nfunc run(r *gin.Engine, s *S) {\n v1 := r.Group(\"/v1\")\n users(v1.Group(\"/users\", auth))\n s.teams(v1)\n}\n" +
				"func other(r chi.Router) { r.Mount(\"/admin\", admin()) }\n",
		}, "GET /v1/users/:id, PUT /v1/t, GET /admin/stats"},
		{"Koa", files{
			"app/a.js": "const Router = require('@koa/router')\nconst router = new Router()\nrouter.get('/:id', show)\nmodule.exports = router\n",
			"app/b.js": "import Router from '@koa/router'\nexport const teams = new Router({ prefix: '/teams' })\nteams.post('/new', add)\n",
			"app/main.js": "import Router from '@koa/router'\nimport users from './a'\nimport { teams } from './b'\nconst api = new Router()\n" +
				"api.use('/users', users.routes(), users.allowedMethods())\napi.use('/v1', teams.routes())\napp.use(api.routes())\n",
		}, "GET /users/:id, POST /v1/teams/new"},
		{"echo", files{
			"go.mod":         "module m\n",
			"app/users/a.go": "package users\nimport \"github.com/labstack/echo/v4\"\nfunc Register(g *echo.Group) { g.GET(\"/:id\", show) }\n",
			"app/main.go": "package main\nimport (\n \"github.com/labstack/echo/v4\"\n \"m/app/users\"\n)\n" +
				"func main() {\n e := echo.New()\n api := e.Group(\"/api\")\n users.Register(api.Group(\"/users\"))\n}\n",
		}, "GET /api/users/:id"},
		{"axum", files{
			"app/main.rs":  "mod users;\nfn app() -> Router { Router::new().nest(\"/users\", users::routes()) }\n",
			"app/users.rs": "pub fn routes() -> Router { Router::new().route(\"/{id}\", get(show)) }\n",
		}, "GET /users/{id}"},
	} {
		t.Run(test.framework, func(t *testing.T) {
			g := test.files.graph(t)
			folder, err := newReader(g).folder("app")
			check(t, err)
			var names []string
			for _, route := range folder.Routes.First {
				names = append(names, route.Name)
				found, err := Lookup(g, nameOf(route.Name))
				check(t, err)
				expect(t, "lookup", found.Symbol.Name+" "+found.Symbol.At, route.Name+" "+route.At)
			}
			expect(t, "routes", strings.Join(names, ", "), test.want)
		})
	}
}

func TestImpactNamesEachPathOfARoute(t *testing.T) {
	g := files{
		"a.py":    "router = APIRouter()\n@router.get('/x')\ndef show(): pass\n",
		"main.py": "from a import router\napp.include_router(router, prefix='/v1')\napp.include_router(router, prefix='/v2')\n",
	}.graph(t)
	got, err := Impact(t.Context(), g, nil, nameOf("show"), Reach{})
	check(t, err)
	expect(t, "routes", strings.Join(got.Routes, ", "), "GET /v1/x, GET /v2/x")
	expect(t, "dependents", namesIn(got.Dependents), "GET /v1/x")
}

func TestRouteBelowAComputedPrefix(t *testing.T) {
	g := files{
		"a.py":    "router = APIRouter()\n@router.get('/x')\ndef show(): pass\n",
		"main.py": "from a import router\napp.include_router(router, prefix=API)\n",
	}.graph(t)
	for _, name := range []string{"GET /api/v1/x", "GET /x"} {
		found, err := Lookup(g, nameOf(name))
		check(t, err)
		expect(t, name, found.Symbol.Name, "GET /<API>/x")
	}
}
