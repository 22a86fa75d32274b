package route

import (
	"strings"
	"sync"

	"mesh/engine/code/outline"
)

// convention is one way in which frameworks declare routes.
type convention struct {
	languages string // separated by spaces, as are the names
	kind      outline.RefKind
	names     string // one with get, Get or GET in it stands for the same name with each HTTP method
	read      func(*finder, call)
}

func conventions() []convention {
	const calls, decorates = outline.Calls, outline.Decorates
	return []convention{
		// net/http, gin, echo, chi, gorilla and fiber
		{"Go", calls, "GET Get Any All Handle HandleFunc Method MethodFunc Add Match", (*finder).readRouterCall},
		{"Go", calls, "Group Route PathPrefix Path", (*finder).readGroup},
		{"Go", calls, "Mount", (*finder).readMount},

		// Express, Koa, Fastify and Hono
		{"JavaScript", calls, "get all del", (*finder).readRouterCall},
		{"JavaScript", calls, "route", (*finder).readExpressRoute},
		{"JavaScript", calls, "basePath", (*finder).readGroup},

		// Koa, FastAPI and Flask
		{"JavaScript Python", calls, "Router APIRouter Blueprint", (*finder).readNewRouter},

		// Mounts in Express, Koa, Starlette, Fastify, FastAPI and Flask
		{"JavaScript", calls, "use", (*finder).readMount},
		{"JavaScript", calls, "register", (*finder).readMountWithOption},
		{"Python", calls, "mount", (*finder).readMount},
		{"Python", calls, "include_router register_blueprint", (*finder).readMountWithOption},

		// NestJS and Micronaut
		{"JavaScript Java Kotlin", decorates, "Get All", (*finder).readDecoratorInController},
		{"JavaScript Java Kotlin", decorates, "Controller", (*finder).readDecorator},

		// Flask, FastAPI, actix and Rocket
		{"Python Rust", decorates, "get route api_route websocket", (*finder).readDecoratorWithPath},

		// Django, Flask and FastAPI
		{"Python", calls, "path re_path url add_url_rule add_api_route", (*finder).readURLRule},

		// Spring and JAX-RS
		{"Java Kotlin Scala", decorates, "GetMapping RequestMapping GET Path", (*finder).readDecorator},
		{"Java Kotlin Scala", decorates, "FeignClient RegisterRestClient", (*finder).readClientDecorator},

		// Ktor
		{"Kotlin", calls, "get route webSocket", (*finder).readKtorRoute},
		{"Kotlin", outline.Uses, "get", (*finder).readKtorRoute}, // the grammar takes get<Login> { } for a comparison

		// ASP.NET
		{"C#", decorates, "HttpGet Route RoutePrefix", (*finder).readDecorator},
		{"C#", calls, "MapGet MapMethods", (*finder).readMinimalAPI},
		{"C#", calls, "MapGroup", (*finder).readGroup},

		// Rails and Sinatra
		{"Ruby", calls, "get match root", (*finder).readRubyRoute},
		{"Ruby", calls, "namespace scope member collection", (*finder).readRubyScope},
		{"Ruby", calls, "resources resource", (*finder).readRailsResources},

		// Laravel and Symfony
		{"PHP", calls, "get any match view resource apiResource", (*finder).readLaravelRoute},
		{"PHP", calls, "prefix group", (*finder).readLaravelGroup},
		{"PHP", decorates, "Route", (*finder).readDecorator},

		// axum and actix
		{"Rust", calls, "route", (*finder).readRustRoute},
		{"Rust", calls, "nest scope resource", (*finder).readRustScope},
	}
}

// keyword is what a call or decorator of some name means.
type keyword struct {
	method string // the HTTP method, if the name gives it
	read   func(*finder, call)
}

type keywordKey struct {
	name string
	kind outline.RefKind
}

// keywordsByLanguage is the conventions, arranged for looking up a Ref.
var keywordsByLanguage = sync.OnceValue(func() map[string]map[keywordKey]keyword {
	byLanguage := map[string]map[keywordKey]keyword{}
	for _, c := range conventions() {
		methodByName := expandNames(c.names)
		for language := range strings.FieldsSeq(c.languages) {
			if byLanguage[language] == nil {
				byLanguage[language] = map[keywordKey]keyword{}
			}
			for name, method := range methodByName {
				byLanguage[language][keywordKey{name, c.kind}] = keyword{method, c.read}
			}
		}
	}
	return byLanguage
})

// expandNames gives each name that a convention's names stand for, with the HTTP method in it, if any.
func expandNames(names string) map[string]string {
	methodByName := map[string]string{}
	for name := range strings.FieldsSeq(names) {
		if !strings.Contains(strings.ToLower(name), "get") {
			methodByName[name] = httpMethod(name)
			continue
		}
		for method := range strings.FieldsSeq("GET POST PUT PATCH DELETE HEAD OPTIONS") {
			lower := strings.ToLower(method)
			title := method[:1] + lower[1:]
			spelled := strings.NewReplacer("GET", method, "Get", title, "get", lower).Replace(name)
			methodByName[spelled] = method
		}
	}
	return methodByName
}
