package archive

import (
	"maps"
	"slices"
	"strings"

	"mesh/engine/lazy"
)

var frontMatterKey = lazy.Regexp(`^\s*["']?([\w-]+)["']?\s*[:=](.*)$`)

// frontMatter returns the keys above a note, in lower case, and the index of the line after them.
// It is read by line, since agents often write values with colons, which a YAML parser refuses.
func frontMatter(lines []string) (map[string]string, int) {
	if len(lines) == 0 || !isOneOf(strings.TrimSpace(lines[0]), "--- +++") {
		return nil, 0
	}
	keys := map[string]string{}
	for i := 1; i < len(lines); i++ {
		line := strings.TrimSpace(lines[i])
		match := frontMatterKey().FindStringSubmatch(lines[i])
		switch {
		case line == strings.TrimSpace(lines[0]):
			if len(keys) == 0 {
				return nil, 0 // text between two rules
			}
			return keys, i + 1
		case match != nil:
			value, _, _ := strings.Cut(match[2], " # ")
			keys[strings.ToLower(match[1])] = strings.Trim(value, " \t\"'")
		case len(keys) == 0 && line != "" && line[0] != '#':
			return nil, 0
		}
	}
	return nil, 0
}

// readFrontMatter honours the keys that make a note private, and names those that are not used.
func (n *note) readFrontMatter(front map[string]string) {
	for _, key := range slices.Sorted(maps.Keys(front)) {
		private, isPrivacy := readPrivacy(key, front[key])
		n.private = n.private || private
		if !isPrivacy && !isOneOf(key, "name title type status metadata") {
			n.reader.batch.omitted.add("front matter that Mesh does not read", key)
		}
	}
}
