package route

import (
	"slices"
	"strings"
	"sync"

	"mesh/engine/code/outline"
)

// word is what a call or decorator of some name means.
type word struct {
	method string // if the name tells it
	read   func(*finder, call)
}

type wordKey struct {
	name string
	kind outline.RefKind
}

const methods = "GET POST PUT PATCH DELETE HEAD OPTIONS"

// vocabulary holds the names by which each language's frameworks declare routes. One with get, Get or GET in it stands for each method.
var vocabulary = sync.OnceValue(func() map[string]map[wordKey]word {
	const calls, decorates = outline.Calls, outline.Decorates
	rows := []struct {
		languages string
		kind      outline.RefKind
		names     string
		read      func(*finder, call)
	}{
		{"Go", calls, "GET Get Any All Handle HandleFunc Method MethodFunc Add Match", (*finder).registration}, // net/http, gin, echo, chi, gorilla, fiber
		{"Go", calls, "Group Route PathPrefix Path", (*finder).group},
		{"JavaScript", calls, "get all del", (*finder).registration}, // Express, Koa, Fastify, Hono
		{"JavaScript", calls, "route", (*finder).expressRoute},
		{"JavaScript", calls, "basePath", (*finder).group},
		{"JavaScript Python", calls, "Router APIRouter Blueprint", (*finder).router},
		{"JavaScript Java Kotlin", decorates, "Get All", (*finder).inController}, // NestJS, Micronaut
		{"JavaScript Java Kotlin", decorates, "Controller", (*finder).mark},
		{"Python Rust", decorates, "get route api_route websocket", (*finder).withPath}, // Flask, FastAPI, actix, Rocket
		{"Python", calls, "path re_path url add_url_rule add_api_route", (*finder).urlRule},
		{"Java Kotlin Scala", decorates, "GetMapping RequestMapping GET Path", (*finder).mark}, // Spring, JAX-RS
		{"Java Kotlin Scala", decorates, "FeignClient RegisterRestClient", (*finder).client},
		{"Kotlin", calls, "get route webSocket", (*finder).ktor},
		{"Kotlin", outline.Uses, "get", (*finder).ktor}, // the grammar takes get<Login> { } for a comparison
		{"C#", decorates, "HttpGet Route RoutePrefix", (*finder).mark},
		{"C#", calls, "MapGet MapMethods", (*finder).minimalAPI},
		{"C#", calls, "MapGroup", (*finder).group},
		{"Ruby", calls, "get match root", (*finder).rubyRoute}, // Rails, Sinatra
		{"Ruby", calls, "namespace scope member collection", (*finder).rubyScope},
		{"Ruby", calls, "resources resource", (*finder).railsResources},
		{"PHP", calls, "get any match view resource apiResource", (*finder).laravel},
		{"PHP", calls, "prefix group", (*finder).laravelGroup},
		{"PHP", decorates, "Route", (*finder).mark},   // Symfony
		{"Rust", calls, "route", (*finder).rustRoute}, // axum, actix
		{"Rust", calls, "nest scope resource", (*finder).rustScope},
	}
	byLanguage := map[string]map[wordKey]word{}
	for _, row := range rows {
		for language := range strings.FieldsSeq(row.languages) {
			if byLanguage[language] == nil {
				byLanguage[language] = map[wordKey]word{}
			}
			for name := range strings.FieldsSeq(row.names) {
				for method := range strings.FieldsSeq(methods) {
					lower := strings.ToLower(method)
					spelled := strings.NewReplacer("GET", method, "Get", method[:1]+lower[1:], "get", lower).Replace(name)
					if !strings.Contains(strings.ToLower(name), "get") {
						method = verb(name)
					}
					byLanguage[language][wordKey{spelled, row.kind}] = word{method, row.read}
				}
			}
		}
	}
	return byLanguage
})

// verb is the HTTP method that a word names, or "".
func verb(word string) string {
	switch word = strings.TrimPrefix(strings.ToUpper(word), "METHOD"); word {
	case "DEL":
		return "DELETE"
	case "GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS":
		return word
	}
	return ""
}

// verbs lists the methods in text such as ["GET", "POST"], RequestMethod.GET or http.MethodGet.
func verbs(text string) (found []string) {
	for _, word := range identifiers(text) {
		if method := verb(word); method != "" && !slices.Contains(found, method) {
			found = append(found, method)
		}
	}
	return found
}
