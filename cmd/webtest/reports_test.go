//go:build web

package webtest

import "testing"

func TestReportsLeadToTheCode(t *testing.T) {
	b := furnished(t).open("code")
	check(t, b.Commit("tools/run.py", "import os\n\ndef run(name):\n    os.system('make ' + name)\n", "Run a target"))
	b.inspect("code?report=health", "code-health")
	b.sees("files with dead code")
	b.inspect("code?report=risks&diff=1", "code-risks-diff")
	b.sees("Show all of the code")
	b.inspect("code?report=risks", "code-risks")
	b.sees("shell command built from strings")
	b.press("j\r")
	b.sees("def run(name)")
}

func TestChangelogChartsTheWeeks(t *testing.T) {
	b := furnished(t).open("changelog")
	b.inspect("changelog", "changelog-weeks")
	b.sees("median lead time")
	b.until("document.querySelectorAll('#pace rect').length == 24 && document.querySelector('#pace rect:not(.none)') != null")
}
