package caller

import (
	"net/url"
	"runtime"
	"strings"
)

// LocalPath is the path that an editor means by a file URI, by the path inside one, or by a plain path. For any other URI it is "".
func LocalPath(text string) string { return localPath(text, runtime.GOOS == "windows") }

func localPath(text string, onWindows bool) string {
	path := text
	if scheme, rest, isURI := strings.Cut(text, "://"); isURI && len(scheme) > 1 && !strings.ContainsAny(scheme, `/\`) {
		if !strings.EqualFold(scheme, "file") {
			return ""
		}
		path = filePath(rest, onWindows)
	}
	if !onWindows {
		return path
	}
	if len(path) >= len("/c%3A") && strings.EqualFold(path[2:5], "%3A") {
		path = unescaped(path)
	}
	if strings.HasPrefix(path, "/") && hasDrive(path[1:]) {
		path = path[1:]
	}
	return strings.ReplaceAll(path, "/", `\`)
}

// filePath reads what follows "file://". It does not parse a URL, since some clients escape nothing, not even "#".
func filePath(rest string, onWindows bool) string {
	path := unescaped(rest)
	switch {
	case strings.HasPrefix(path, "/") || hasDrive(path):
		return path
	case strings.HasPrefix(path, "localhost/"):
		return strings.TrimPrefix(path, "localhost")
	case onWindows:
		return "//" + path // a share on another machine
	}
	return ""
}

func unescaped(path string) string {
	if plain, err := url.PathUnescape(path); err == nil {
		return plain
	}
	return path
}

func hasDrive(path string) bool { return len(path) >= 2 && path[1] == ':' }
