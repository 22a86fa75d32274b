package team

import (
	"bytes"

	"github.com/tidwall/gjson"

	"mesh/engine/git"
)

// lineHead is the little that is read of each line when the whole log is looked through.
type lineHead struct{ id, table, entity, kind, author string }

// readHead also reads what it can of a damaged line.
func readHead(line []byte) lineHead {
	values := gjson.GetManyBytes(line, "id", "table", "entity", "type", "author")
	return lineHead{id: values[0].Str, table: values[1].Str, entity: values[2].Str, kind: values[3].Str, author: values[4].Str}
}

// wholeChain lists all of a writer's commits, oldest first. Taking in reports a chain that cannot be read, so here it is empty.
func wholeChain(archive *git.Archive, tip string) []string {
	chain, _ := archive.Chain(tip, func(string) bool { return false })
	return chain
}

// eachLine visits every line of a log that can be read.
func eachLine(archive *git.Archive, tips map[string]string, visit func(writer string, line []byte)) {
	for writer, tip := range tips {
		for _, commit := range wholeChain(archive, tip) {
			data, _ := archive.Batch(commit) // taking in reports a damaged batch
			for line := range bytes.Lines(data) {
				visit(writer, line)
			}
		}
	}
}
