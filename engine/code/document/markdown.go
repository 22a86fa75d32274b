package document

import (
	"slices"
	"strings"

	"mesh/engine/code/outline"
	"mesh/engine/lazy"
)

// heading covers lines[first:next], counted from 0.
type heading struct {
	title              string
	level, first, next int
}

// readMarkdown scans lines itself, because a full parser's tables would add 0.4 ms to the start of every hook.
func readMarkdown(file *outline.File, text string) bool {
	file.Language = "Markdown"
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	about := takeFrontMatter(lines)

	type open struct{ def, level int }
	around, start := []open{{}}, 0
	endText := func(end int) {
		file.Defs[len(file.Defs)-1].Doc = strings.TrimSpace(strings.Join(lines[start:end], "\n"))
	}
	for _, h := range headings(lines) {
		endText(h.first)
		for ; around[len(around)-1].level >= h.level; around = around[:len(around)-1] {
			file.Defs[around[len(around)-1].def].EndLine = int32(h.first)
		}
		file.Defs = append(file.Defs, outline.Def{
			Name: h.title, Kind: outline.Section, Parent: int32(around[len(around)-1].def),
			Line: int32(h.first + 1), EndLine: int32(len(lines)),
		})
		around, start = append(around, open{len(file.Defs) - 1, h.level}), h.next
	}
	endText(len(lines))
	file.Defs[0].Doc = paragraphs(about, file.Defs[0].Doc)
	return true
}

// takeFrontMatter blanks the front matter and returns its title and description.
func takeFrontMatter(lines []string) string {
	mark, separator := strings.TrimSpace(lines[0]), ":"
	if mark == "+++" {
		separator = "="
	} else if mark != "---" {
		return ""
	}
	end := 1 + slices.IndexFunc(lines[1:], func(line string) bool { return strings.TrimRight(line, " \t") == mark })
	if end == 0 || !slices.ContainsFunc(lines[1:end], func(line string) bool { return strings.Contains(line, separator) }) {
		return "" // only a horizontal rule
	}
	// Not read as YAML, which Cursor's "globs: *.ts" is not.
	var about []string
	wanted := false
	for _, line := range lines[1:min(end, 200)] {
		if strings.HasPrefix(line, " ") && wanted {
			about[len(about)-1] += line
			continue
		}
		key, value, _ := strings.Cut(line, separator)
		if wanted = slices.Contains([]string{"title", "name", "description"}, strings.TrimRight(key, " ")); wanted {
			about = append(about, strings.TrimLeft(value, " >|-"))
		}
	}
	for i, value := range about {
		about[i] = strings.Trim(oneLine(value), `"'`)
	}
	clear(lines[:end+1])
	return paragraphs(about...)
}

// headings finds the headings outside code and comments, and blanks the rules that Mesh itself wrote.
func headings(lines []string) (found []heading) {
	const none, other = -1, -2 // no paragraph is open; a list, quote, table or HTML is
	paragraph, closed := none, true
	for i := 0; i < len(lines); i++ {
		line := strings.TrimSpace(lines[i])
		indented := strings.HasPrefix(lines[i], "    ") || strings.HasPrefix(lines[i], "\t")
		hashes := len(line) - len(strings.TrimLeft(line, "#"))
		switch fence := fenceOf(line); {
		case line == "":
			paragraph = none
		case fence != "":
			i, paragraph = fenceEnd(lines, i, fence), none
		case indented:
		case strings.HasPrefix(line, "<!--") && closed:
			ours := strings.HasPrefix(line, "<!-- mesh:begin")
			n := slices.IndexFunc(lines[i:], func(line string) bool {
				return strings.Contains(line, "-->") && (!ours || strings.Contains(line, "mesh:end"))
			})
			if closed = n >= 0; closed && ours {
				clear(lines[i : i+n+1])
			}
			i, paragraph = i+max(n, 0), none
		case hashes >= 1 && hashes <= 6 && (hashes == len(line) || line[hashes] == ' ' || line[hashes] == '\t'):
			found, paragraph = append(found, heading{titleOf(line[hashes:]), hashes, i, i + 1}), none
		case strings.Trim(line, "=") == "" || strings.Trim(line, "-") == "":
			if paragraph >= 0 {
				found = append(found, heading{titleOf(strings.Join(lines[paragraph:i], " ")), strings.IndexByte("=-", line[0]) + 1, paragraph, i + 1})
			}
			paragraph = none
		case strings.IndexByte("<>|", line[0]) >= 0 || withoutBullet(line) != line:
			paragraph = other
		case paragraph == none:
			paragraph = i
		}
	}
	return slices.DeleteFunc(found, func(h heading) bool { return h.title == "" })
}

// fenceOf returns the backticks or tildes with which a line opens a block of code.
func fenceOf(line string) string {
	line = withoutBullet(line)
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return ""
	}
	info := strings.TrimLeft(line, line[:1])
	if line[0] == '`' && strings.Contains(info, "`") {
		return ""
	}
	return line[:len(line)-len(info)]
}

// fenceEnd finds the last line of the code that lines[start] opens. Indented code also ends with the list around it.
func fenceEnd(lines []string, start int, fence string) int {
	margin := strings.Index(lines[start], fence)
	nested := margin > 3 || strings.HasPrefix(lines[start], "\t") || strings.TrimSpace(lines[start][:margin]) != ""
	for i := start + 1; i < len(lines); i++ {
		line := strings.TrimSpace(lines[i])
		at := strings.Index(lines[i], line)
		if strings.HasPrefix(line, fence) && strings.Trim(line, fence[:1]) == "" && at < margin+4 {
			return i
		}
		if nested && line != "" && at == 0 {
			return i - 1
		}
	}
	return len(lines)
}

func withoutBullet(line string) string {
	rest, marks := strings.TrimLeft(line, "0123456789"), "-*+"
	if rest != line {
		marks = ".)"
	}
	if len(rest) > 1 && strings.IndexByte(marks, rest[0]) >= 0 && (rest[1] == ' ' || rest[1] == '\t') {
		return strings.TrimSpace(rest[1:])
	}
	return line
}

// markup matches, in a heading: code, an image, a link, a tag, bold marks, an explicit id and closing hashes.
var markup = lazy.Regexp("`+([^`]*)`+" + `|\[?!\[[^\]]*\][(\[][^)\]]*[)\]](?:\][(\[][^)\]]*[)\]])?|\[([^\]]*)\]\([^)]*\)` +
	`|</?(?:a|b|i|em|strong|code|img|br|span|sup|sub|small|kbd|div|p)\b[^>]*>|\*\*|\{ ?#[^}]*\}|\s#+$`)

func titleOf(text string) string {
	const longest = 200
	if strings.ContainsAny(text, "`[<*#") {
		text = strings.ReplaceAll(markup().ReplaceAllString(text, "$1$2"), "`", "")
	}
	text = oneLine(text)
	return strings.ToValidUTF8(text[:min(len(text), longest)], "")
}
