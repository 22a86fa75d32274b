package document

import (
	"slices"
	"strings"

	"mesh/engine/lazy"
)

// heading covers lines[first:next], counted from 0.
type heading struct {
	title              string
	level, first, next int
}

func (h heading) isUntitled() bool { return h.title == "" }

// headings finds the headings outside code and comments, and blanks the rules that Mesh itself wrote.
func headings(lines []string) []heading {
	const (
		noBlock    = -1
		otherBlock = -2 // a list, quote, table or HTML, which an underline does not make a heading
	)
	paragraph := noBlock // the first line of the open paragraph, or one of those
	commentsEnd := true  // once a comment has no end, the search for one is not repeated

	var found []heading
	for i := 0; i < len(lines); i++ {
		line := strings.TrimSpace(lines[i])
		fence := fenceOf(line)
		level := hashLevel(line)
		switch {
		case line == "":
			paragraph = noBlock
		case fence != "":
			i = fenceEnd(lines, i, fence)
			paragraph = noBlock
		case isIndented(lines[i]):
			// It is code, or goes on with the open block.
		case commentsEnd && strings.HasPrefix(line, "<!--"):
			i, commentsEnd = skipComment(lines, i)
			paragraph = noBlock
		case level > 0:
			found = append(found, heading{title: titleOf(line[level:]), level: level, first: i, next: i + 1})
			paragraph = noBlock
		case underlineLevel(line) > 0:
			if paragraph >= 0 {
				title := titleOf(strings.Join(lines[paragraph:i], " "))
				found = append(found, heading{title: title, level: underlineLevel(line), first: paragraph, next: i + 1})
			}
			paragraph = noBlock
		case strings.ContainsAny(line[:1], "<>|") || withoutBullet(line) != line:
			paragraph = otherBlock
		case paragraph == noBlock:
			paragraph = i
		}
	}
	return slices.DeleteFunc(found, heading.isUntitled)
}

func isIndented(line string) bool {
	return strings.HasPrefix(line, "    ") || strings.HasPrefix(line, "\t")
}

// hashLevel is the level of a heading such as "## Title", or 0 for any other line.
func hashLevel(line string) int {
	const deepest = 6
	title := strings.TrimLeft(line, "#")
	level := len(line) - len(title)
	isSpaced := title == "" || title[0] == ' ' || title[0] == '\t'
	if level > deepest || !isSpaced {
		return 0
	}
	return level
}

// underlineLevel is the level of the heading that a line of = or - would make of the paragraph above it, or 0.
func underlineLevel(line string) int {
	switch {
	case strings.Trim(line, "=") == "":
		return 1
	case strings.Trim(line, "-") == "":
		return 2
	}
	return 0
}

// skipComment finds the last line of the comment that lines[start] opens. Mesh's own rules count as one comment, and are blanked.
func skipComment(lines []string, start int) (last int, ends bool) {
	isMeshRules := strings.HasPrefix(strings.TrimSpace(lines[start]), "<!-- mesh:begin")
	for i := start; i < len(lines); i++ {
		switch {
		case !strings.Contains(lines[i], "-->"):
		case !isMeshRules:
			return i, true
		case strings.Contains(lines[i], "mesh:end"):
			clear(lines[start : i+1])
			return i, true
		}
	}
	return start, false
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
	inList := margin > 3 || strings.HasPrefix(lines[start], "\t") || strings.TrimSpace(lines[start][:margin]) != ""
	for i := start + 1; i < len(lines); i++ {
		line := strings.TrimSpace(lines[i])
		indent := strings.Index(lines[i], line)
		isFence := strings.HasPrefix(line, fence) && strings.Trim(line, fence[:1]) == ""
		if isFence && indent < margin+4 {
			return i
		}
		if inList && line != "" && indent == 0 {
			return i - 1
		}
	}
	return len(lines)
}

// withoutBullet takes the bullet or number off an item of a list.
func withoutBullet(line string) string {
	rest := strings.TrimLeft(line, "0123456789")
	marks := "-*+"
	if rest != line {
		marks = ".)"
	}
	if len(rest) > 1 && strings.IndexByte(marks, rest[0]) >= 0 && (rest[1] == ' ' || rest[1] == '\t') {
		return strings.TrimSpace(rest[1:])
	}
	return line
}

// markup matches what a heading's title is shown without. Its two groups are the text to keep.
var markup = lazy.Regexp(strings.Join([]string{
	"`+([^`]*)`+", // code
	`\[?!\[[^\]]*\][(\[][^)\]]*[)\]](?:\][(\[][^)\]]*[)\]])?`,                 // an image, maybe in a link
	`\[([^\]]*)\]\([^)]*\)`,                                                   // a link
	`</?(?:a|b|i|em|strong|code|img|br|span|sup|sub|small|kbd|div|p)\b[^>]*>`, // a tag
	`\*\*`,         // a bold mark
	`\{ ?#[^}]*\}`, // an explicit id
	`\s#+$`,        // closing hashes
}, "|"))

func titleOf(text string) string {
	const longest = 200
	if strings.ContainsAny(text, "`[<*#") {
		text = markup().ReplaceAllString(text, "$1$2")
		text = strings.ReplaceAll(text, "`", "")
	}
	text = oneLine(text)
	return strings.ToValidUTF8(text[:min(len(text), longest)], "")
}
