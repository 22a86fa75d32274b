package survey

import (
	"path"
	"slices"
	"strings"

	"mesh/engine/code/index"
	"mesh/engine/code/risks"
)

// scannedFiles picks the project's own code, scripts and settings.
func (sc *scope) scannedFiles() func(name string) bool {
	copies := sc.copiedPackages()
	return func(name string) bool {
		isCopy := slices.ContainsFunc(copies, func(folder string) bool { return strings.HasPrefix(name, folder) })
		if isCopy || isAuxiliary(&index.File{Path: name}) || isSample(name) {
			return false
		}
		if f := sc.File(name); f != nil && f.Language == "OpenAPI" { // its values are examples
			return false
		}
		return sc.languageOf(name) != "" || risks.Reads(name) && !isInLanguageFolder(name)
	}
}

// copiedPackages finds the folders into which a Python application has copied its libraries: a lib that holds many packages and is none itself.
func (sc *scope) copiedPackages() (folders []string) {
	const many = 5
	packages := map[string]int{}
	for _, f := range sc.Files {
		if path.Base(f.Path) != "__init__.py" {
			continue
		}
		above := path.Dir(path.Dir(f.Path))
		packages[above]++
		isLib := path.Base(above) == "lib" || path.Base(above) == "libs"
		if packages[above] == many && isLib && sc.File(above+"/__init__.py") == nil {
			folders = append(folders, above+"/")
		}
	}
	return folders
}

// isSample reports whether a path says that its file is made-up data, a model for settings, another project's, or a translation.
func isSample(name string) bool {
	wordsOf := func(text string) []string {
		return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return strings.ContainsRune("/.-_", r) })
	}
	marksFile := func(word string) bool {
		return slices.Contains([]string{"example", "sample", "dist", "test", "ci", "fixture", "fixtures", "mock"}, word)
	}
	marksFolder := func(word string) bool {
		return slices.Contains([]string{"vendored", "mocks", "sample", "samples", "ci", "i18n", "locale", "locales", "translations"}, word)
	}
	return slices.ContainsFunc(wordsOf(path.Base(name)), marksFile) || slices.ContainsFunc(wordsOf(path.Dir(name)), marksFolder)
}

// isInLanguageFolder is true of translations. It is no test for source code, which has packages of those names.
func isInLanguageFolder(name string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(name), "/"), func(folder string) bool {
		return slices.Contains([]string{"lang", "langs", "language", "languages"}, folder)
	})
}

// languageOf is empty for what is not source code.
func (sc *scope) languageOf(name string) string {
	if f := sc.File(name); f.Outline() != nil && !isDocument(f) {
		return f.Language
	}
	return ""
}
