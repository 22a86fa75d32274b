package document

import (
	"fmt"
	"strings"
	"testing"

	"mesh/engine/code/outline"
)

// show gives an outline as a line for each Def that says something, and one for the imports.
func show(file *outline.File) string {
	if file == nil {
		return "none"
	}
	var lines []string
	for i, def := range file.Defs {
		line := fmt.Sprintf("%d-%d %s", def.Line, def.EndLine, def.Name)
		if def.Parent != 0 {
			line += " in " + file.Defs[def.Parent].Name
		}
		if def.Signature != "" {
			line += " | " + def.Signature
		}
		if i == 0 {
			line = file.Language
		}
		if def.Doc != "" {
			line += fmt.Sprintf(" %q", def.Doc)
		}
		lines = append(lines, line)
	}
	for _, need := range file.Imports {
		lines = append(lines, fmt.Sprintf("%d needs %s", need.Line, need.Module))
	}
	if file.Partial {
		lines = append(lines, "partial")
	}
	return strings.Join(lines, "; ")
}

type example struct{ name, path, source, want string }

var markdown = []example{
	{"reStructuredText", "A.RST", "===\n A\n===\none\n\nB\n==\ntwo\n\nC\n--\n\nD\n==\n", `reStructuredText; 1-14 A "one"; 6-12 B in A "two"; 10-12 C in B; 13-14 D in A`},
	{"no titles of reStructuredText", "a.rst", "Code\n::\n\n----\n\n  x\n  --", `reStructuredText "Code\n::\n\n----\n\n  x\n  --"`},
	{"AsciiDoc", "a.adoc", "= A\n----\n== no\n----\n== B\ntwo\n", `AsciiDoc; 1-6 A "----\n== no\n----"; 5-6 B in A "two"`},
	{"nesting", "a.md", "intro\n# A\none\n### B\ntwo\n## C\n# D\n", `Markdown "intro"; 2-6 A "one"; 4-5 B in A "two"; 6-6 C in A; 7-7 D`},
	{"setext", "a.markdown", "Two\nlines\n===\ntext\n\nSub\n---\n", `Markdown; 1-7 Two lines "text"; 6-7 Sub in Two lines`},
	{"rules are no underline", "a.md", "- item\n---\n\n---\n> q\n---", `Markdown "- item\n---\n\n---\n> q\n---"`},
	{"fences", "a.md", "~~~~\n# no\n~~~\n# no\n~~~~\n# Yes", `Markdown "~~~~\n# no\n~~~\n# no\n~~~~"; 6-6 Yes`},
	{"a fence ends with its list", "a.md", "- ```sh\n  # no\n# Yes", "Markdown \"- ```sh\\n  # no\"; 3-3 Yes"},
	{"not headings", "a.md", "#tag\n\n    # code\n<!--\n# old\n-->\n#", `Markdown "#tag\n\n    # code\n<!--\n# old\n-->\n#"`},
	{"markup", "a.mdx", "# [![ci](b.svg)](c) **Use** [`Vec<T>`](x) in C# {#id}\n## Done ##", `Markdown; 1-2 Use Vec<T> in C#; 2-2 Done in Use Vec<T> in C#`},
	{"front matter", "r.mdc", "---\ndescription: >\n  Style\n  rules\nglobs: *.ts\n# no\n---\nUse tabs.", `Markdown "Style rules\n\nUse tabs."`},
	{"TOML front matter", "a.md", "+++\ntitle = \"Hi\"\n+++\n# A", `Markdown "Hi"; 4-4 A`},
	{"Mesh's rules", "AGENTS.md", "# A\nmine\n<!-- mesh:begin v=2 -->\n# Mesh\n<!-- mesh:end -->", `Markdown; 1-5 A "mine"`},
	{"Mesh's rules left open", ".cursorrules", "<!-- mesh:begin -->\n# Mine", `Markdown "<!-- mesh:begin -->"; 2-2 Mine`},
	{"a folder of rules", ".roo/rules-code/style.txt", "Be brief.", `Markdown "Be brief."`},
	{"empty", "a.md", "", "Markdown"},
}

var openAPI = []example{
	{"YAML", "a.yml", `openapi: 3.1.0
info: {title: Shop}
paths:
  /users/{id}:
    parameters: []
    get: &read
      operationId: getUser
      summary: One user
      description: By id.
  /carts: {$ref: carts.yml}
components:
  schemas:
    User:
      description: A buyer
      properties: {id: {}, name: {}}`,
		`OpenAPI "Shop"; 6-9 GET /users/{id} | GET /users/{id} -> getUser "One user\n\nBy id."; 10-10 ANY /carts | ANY /carts -> carts.yml; ` +
			`13-15 User | schema User {id, name} "A buyer"`},
	{"Swagger with its version last", "docs/swagger.json", "{\"definitions\": {\"Pet\": {}},\n\t\"paths\": {\"\\/pets\": {\n\"post\": {\"summary\": \"\\ud83d\\udc36\"}}},\n\"swagger\": \"2.0\"}",
		`OpenAPI; 3-3 POST /pets | POST /pets "🐶"; 1-1 Pet | schema Pet`},
	{"JSON cut short", "api.json", `{"openapi": "3.0.0", "paths": {"/a": {"get": {}}, "/b`, "OpenAPI; 1-1 GET /a | GET /a; partial"},
	{"broken YAML", "a.yaml", "openapi: 3.0.0\npaths:\n  /a: [", "OpenAPI; partial"},
	{"other YAML", "ci.yml", "on: push", "none"},
	{"a program's settings", "app.yml", "swagger:\n  enabled: true", "none"},
	{"a mention", "api.json", `{"tags": ["openapi"]}`, "none"},
}

var manifests = []example{
	{"Go", "go.mod", "module a.dev/m\nrequire (\n\tb.dev/x v1.0.0\n\tc.dev/y v1.0.0 // indirect\n)", "Manifest; 1-5 a.dev/m | Go module; 3 needs b.dev/x"},
	{"broken Go", "go.mod", "module m\nrequire (", "Manifest; 1-2 m | Go module; partial"},
	{"npm", "package.json", "{\"name\": \"@a/ui\", \"description\": \"Parts\",\n\"dependencies\": {\"react-dom\": \"1\"},\n\"devDependencies\": {\"react\": \"1\"}}",
		`Manifest; 1-3 @a/ui | npm package "Parts"; 2 needs react-dom; 3 needs react`},
	{"npm without a name", "apps/web/package.json", "{}", "Manifest; 1-1 web | npm package"},
	{"broken npm", "package.json", `{"name": "a", <<<<`, "Manifest; 1-1 a | npm package; partial"},
	{"Composer", "composer.json", `{"name": "a/b", "require": {"php": "8", "c/d": "1"}}`, "Manifest; 1-1 a/b | Composer package; 1 needs c/d"},
	{"Cargo", "Cargo.toml", "[package]\nname = \"a\"\ndescription.workspace = true\n[dependencies]\nb = \"1\"\nc = {package = \"d\"}\n[target.'cfg(unix)'.dependencies]\nlibc = \"1\"",
		"Manifest; 2-8 a | Rust crate; 5 needs b; 6 needs d; 8 needs libc"},
	{"Cargo in a merge conflict", "Cargo.toml", "[package]\nname = \"a\"\n[dependencies]\nb = \"1\"\n<<<<<<< ours", "Manifest; 2-5 a | Rust crate; 4 needs b; partial"},
	{"Cargo workspace", "rs/Cargo.toml", "[workspace.dependencies]\nb = \"1\"", "Manifest; 1-2 rs | Cargo workspace; 2 needs b"},
	{"pyproject", "pyproject.toml", "[project]\nname = \"a\"\ndescription = \"Does\"\ndependencies = [\"httpx[h2]>=1\"]", `Manifest; 2-4 a | Python package "Does"; 4 needs httpx`},
	{"Poetry", "pyproject.toml", "[tool.poetry]\nname = \"a\"\n[tool.poetry.dependencies]\npython = \"3\"\nb = \"1\"", "Manifest; 2-5 a | Python package; 5 needs b"},
	{"tools' settings", "pyproject.toml", "[tool.ruff]\nfix = true", "none"},
	{"setup.cfg", "setup.cfg", "[metadata]\nName = a # short\n[options]\ninstall_requires =\n    b>=1\n    c; os_name=='nt'", "Manifest; 2-6 a | Python package; 5 needs b; 6 needs c"},
	{"setup.py", "setup.py", "from setuptools import setup\nNAME = 'a'\nsetup(name=NAME, long_description='no', description='Does',\ninstall_requires=['b[x]>1', \"c\"])",
		`Manifest; 2-4 a | Python package "Does"; 4 needs b; 4 needs c`},
	{"a module called setup", "setup.py", "def setup(app): pass", "none"},
	{"Maven", "pom.xml", "<?xml version='1.0' encoding='ISO-8859-1'?><project><parent><groupId>g</groupId><artifactId>p</artifactId></parent>\n<artifactId>a</artifactId><dependencies>\n" +
		"<dependency><groupId>${project.groupId}</groupId><artifactId>b</artifactId></dependency></dependencies></project>", "Manifest; 2-3 g:a | Maven project; 3 needs g:b"},
	{"Gradle", "app/build.gradle.kts", "implementation(\"g:a:1\")\n// api(\"g:old:1\")\napi(project(\":libs:core\"))\ntestImplementation group: 'g', name: 'b'",
		"Manifest; 1-4 app | Gradle project; 1 needs g:a; 3 needs core; 4 needs g:b"},
	{".NET", "src/Shop.Api.csproj", "<Project><ItemGroup>\n<PackageReference Include=\"Dapper\"/>\n<ProjectReference Include=\"..\\C\\Shop.Core.csproj\"/></ItemGroup></Project>",
		"Manifest; 1-3 Shop.Api | .NET project; 2 needs Dapper; 3 needs Shop.Core"},
	{"gem", "a.gemspec", "Gem::Specification.new do |s|\ns.name = 'a'\ns.summary = %q{Does}\ns.add_runtime_dependency \"rack\", '3'\nend", `Manifest; 2-5 a | Ruby gem "Does"; 4 needs rack`},
	{"sbt", "build.sbt", "name := \"a\"\nlibraryDependencies += \"g\" %% \"b\" % \"1\"", "Manifest; 1-2 a | sbt project; 2 needs g:b"},
	{"sbt with two projects", "web/build.sbt", "a.settings(name := \"a\")\nb.settings(name := \"b\")", "Manifest; 1-2 web | sbt project"},
	{"CMake", "CMakeLists.txt", "PROJECT(zip DESCRIPTION \"Packs (fast)\")\nfind_package(ZLIB REQUIRED)", `Manifest; 1-2 zip | CMake project "Packs (fast)"; 2 needs ZLIB`},
	{"CMake without a project", "src/CMakeLists.txt", "add_library(a a.c)", "none"},
	{"Swift", "Package.swift", "import PackageDescription\nlet package = Package(name: \"A\", dependencies: [\n.package(url: \"https://github.com/apple/swift-nio.git\", from: \"2\")])",
		"Manifest; 2-3 A | Swift package; 3 needs swift-nio"},
	{"Compose", "docker-compose.dev.yml", "services:\n  web:\n    build: {context: ./web}\n    depends_on: [db]\n  db:\n    image: postgres",
		`Manifest; 2-4 web | Compose service "built from ./web"; 5-6 db | Compose service "image postgres"; 4 needs db`},
}

func TestParse(t *testing.T) {
	for _, examples := range [][]example{markdown, openAPI, manifests} {
		for _, e := range examples {
			t.Run(e.name, func(t *testing.T) {
				for _, newline := range []string{"\n", "\r\n", "\r"} {
					if got := show(Parse(e.path, []byte(strings.ReplaceAll(e.source, "\n", newline)))); got != e.want {
						t.Errorf("with %q\n got %s\nwant %s", newline, got, e.want)
					}
				}
			})
		}
	}
}

func TestReads(t *testing.T) {
	for path, want := range map[string]bool{
		"README.MD": true, ".windsurfrules": true, ".roorules-code": true, ".clinerules/style": true, ".rules": true, "api/v1.json": true, "a.yaml": true,
		"package-lock.json": false, "locales/en.json": false, "firestore.rules": false, "notes.txt": false, "main.go": false,
	} {
		if Reads(path) != want {
			t.Errorf("Reads(%q) = %v", path, !want)
		}
	}
}

func TestFilesCutShortKeepTheirShape(t *testing.T) {
	for _, examples := range [][]example{markdown, openAPI, manifests} {
		for _, e := range examples {
			for n := range len(e.source) {
				file := Parse(e.path, []byte(e.source[:n]))
				for i := 1; file != nil && i < len(file.Defs); i++ {
					if def := file.Defs[i]; def.Name == "" || int(def.Parent) >= i || def.Line < 1 || def.EndLine < def.Line {
						t.Fatalf("%q gives %+v", e.source[:n], def)
					}
				}
			}
		}
	}
}

func TestDeepNestingIsPartial(t *testing.T) {
	deep := strings.Repeat("[", 2<<20)
	for path, source := range map[string]string{
		"package.json": `{"a":` + deep, "Cargo.toml": "a = " + deep, "a.yaml": "openapi: 3\npaths: " + deep, "pom.xml": strings.Repeat("<a>", 1<<18),
	} {
		if file := Parse(path, []byte(source)); file == nil || !file.Partial {
			t.Errorf("%s gives %s", path, show(file))
		}
	}
}
