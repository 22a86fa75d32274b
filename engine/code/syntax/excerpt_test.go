package syntax

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"mesh/engine/code/outline"
)

const notebook = `{
 "cells": [
  {"cell_type": "markdown", "source": ["prose()"]},
  {"cell_type": "code", "outputs": [{"text": ["printed()\n"], "source": ["printed()"]}], "source": [
    "%matplotlib inline\n",
    "def load(name):\n",
    "    !ls \"data\"\n",
    "    return read(name)"
  ]},
  {"cell_type": "code", "source": ["%%bash\n", "shell()"]},
  {"cell_type": "code", "source": "%%time\nfiles = !ls\nload?\n%timeit -n 3 timed()"}
 ],
 "metadata": {"kernelspec": {"language": "python"}}
}`

func TestNotebook(t *testing.T) {
	checkExamples(t, "a.ipynb", []example{{"only its code", notebook, `
		load @ 6-8
		load calls read
		a.ipynb calls timed
		!prose
		!printed
		!shell`}})

	rerun := strings.ReplaceAll(notebook, "printed", "other")
	code := string(NotebookCode([]byte(notebook)))
	if code != string(NotebookCode([]byte(rerun))) || strings.Split(code, "\n")[5] != "def load(name):" {
		t.Errorf("its code is %q", code)
	}
	if file := Parse("a.ipynb", []byte(strings.Replace(notebook, "python", "R", 1))); file.Language != "" {
		t.Errorf("R is read as %s", file.Language)
	}
	if file := Parse("a.ipynb", []byte(notebook[:len(notebook)/2])); !file.Partial {
		t.Error("half a notebook is not partial")
	}
}

func TestERB(t *testing.T) {
	checkExamples(t, "a.html.erb", []example{{"tags", `<%# hidden() %><%% escaped() %> text()
<% rows.each do |row| # note %><%= link(row) -%><%- end %>
<% total = sum(1) %><% case total %> <% when 1 %><%== raw(total) %><% end %>`, `
		a.html.erb calls link
		a.html.erb calls raw
		!hidden
		!escaped
		!text
		!variable`}})
}

func TestComponents(t *testing.T) {
	checkExamples(t, "cart-item.vue", []example{{"vue", `<template>
<p @click="a(); b()" :class="{on: c()}" #row="{x}" v-auto-focus>1 < 2 {{ d({e: 1}) }}</p>
</template>
<script type="application/json">{"data": 1}</script>
<script>
function f() {
}
export default { mounted() {} }
</script>
<style>p { color: red() }</style>`, `
		function CartItem public default
		CartItem @ 1-10
		f @ 6-7
		method mounted public decorated
		CartItem calls b
		CartItem calls c
		CartItem calls d
		CartItem uses vAutoFocus
		!red`}})
	checkExamples(t, "A.svelte", []example{{"svelte", `{#await a() then x}{@const y = b("}")}{:catch e}{/await}
{#snippet row(n)}<p {...c()} on:click={() => { d() }} in:fly|global/>{/snippet}{#if z}{:else if e()}{@render f()}{/if}`, `
		A calls a
		A calls b
		A calls c
		A calls d
		A calls e
		A calls f
		A calls fly`}})
	checkExamples(t, "a.astro", []example{{"astro", "---\nconst n: number = a()\n---\n<p title=\"{text()}\" id={b()}>{/* note */}</p><script>c()</script>", `
		n @ 2-2
		A calls b
		A calls c
		!text`}})
}

func TestEmbeddedCodeKeepsItsLines(t *testing.T) {
	for path, source := range map[string]string{
		"a.vue":    "<template>\n<p>{{ a }}{{ b }}</p><p :a=\"[\n\nf()]\" /></template>",
		"b.vue":    "<template>\n<p v-for=\"(a,\nb)\n in f()\" /></template>",
		"a.svelte": "<script>\n</script>{a}{b}\n{#if\nf()}{/if}",
		"a.astro":  "---\na()\n---\n{f()}",
		"a.erb":    "<%= a %><%= b %>\n<%\n\nf(1) %>",
		"a.ipynb":  "{\"cells\": [\n{\"cell_type\": \"code\",\n\"source\": [\"a\\nb\\n\",\n\"f()\"]}]}",
	} {
		for _, text := range []string{source, strings.ReplaceAll(source, "\n", "\r\n")} {
			file := Parse(path, []byte(text))
			if file.Partial || !slices.ContainsFunc(file.Refs, func(r outline.Ref) bool { return r.Target == "f" && r.Line == 4 }) {
				t.Errorf("%s: partial is %v, with %+v", path, file.Partial, file.Refs)
			}
		}
	}
}

func TestRandomMarkup(t *testing.T) {
	words := strings.Split(`<|>|/>|</|<script>|</script>|<A|<a-|<-|<é|{|}|{{|}}|"|'|=| |:a|@b|v-for|use:|#each|f()|this.|$|<%|%>|---|<!--|\|`+
		"\n|"+`{"cells":[|{"cell_type":"code","source":|[|]|"a"|,`, "|")
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		var source []byte
		for range random.IntN(30) {
			source = append(source, words[random.IntN(len(words))]...)
		}
		for _, path := range []string{"a.vue", "a.svelte", "a.astro", "a.erb", "a.ipynb"} {
			checkSound(t, Parse(path, source))
		}
	}
}

func TestPythonOverloadsHaveNoBody(t *testing.T) {
	checkExamples(t, "a.py", []example{{"in a class", "class A:\n  @t.overload\n  @staticmethod\n  def f(a: int): ...\n  def f(a): pass\n", `
		method A.f public abstract decorated
		method A.f public`}})
}
