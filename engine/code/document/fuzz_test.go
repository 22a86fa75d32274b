package document

import "testing"

func FuzzParse(f *testing.F) {
	for _, e := range markdown {
		f.Add(e.path, e.source)
	}
	for path, source := range map[string]string{
		"openapi.yaml":     "openapi: 3.0.0\npaths:\n  /a: &a\n    get:\n      summary: A\n  /b: *a\ncomponents:\n  schemas:\n    A: {}\n",
		"package.json":     `{"name":"a","scripts":{"b":"c"},"dependencies":{"d":"1"}}`,
		"go.mod":           "module a\nrequire (\n\tb v1.0.0\n)\n",
		"Cargo.toml":       "[package]\nname = 'a'\n[dependencies]\nb = { version = '1' }\n",
		"pyproject.toml":   "[project]\nname = 'a'\ndependencies = ['b>=1']\n",
		"requirements.txt": "a[b]==1 # c\n-r d\n",
		"pom.xml":          "<project><artifactId>a</artifactId><dependencies><dependency><artifactId>b</artifactId></dependency></dependencies></project>",
		"build.gradle":     "dependencies {\n  implementation 'a:b:1'\n}\n",
		"Gemfile":          "gem 'a', '~> 1'\n",
	} {
		f.Add(path, source)
	}
	f.Fuzz(func(t *testing.T, path, source string) {
		file := Parse(path, []byte(source))
		if file == nil {
			return
		}
		for i, def := range file.Defs[1:] {
			if def.Line < 1 || def.EndLine < def.Line || int(def.Parent) > i {
				t.Errorf("%q is out of place in %s", def.Name, show(file))
			}
		}
	})
}
