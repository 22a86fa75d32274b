package store

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
)

// Schema holds SQL files named schema/<version>_<topic>.sql. Versions count from 1,
// and the files of one version run in the order of their names.
type Schema struct {
	Files fs.FS
	// Expendable data is never worth waiting for the disk. A power cut may damage its file.
	Expendable bool
	// Afresh is the advice for a damaged database that has no snapshot. The default is to restore a backup.
	Afresh string
	// Unwrap gives the data key of an encrypted store. Without it, a store is never encrypted.
	Unwrap func(wrapped string) ([]byte, error)
}

//go:embed schema
var projectFiles embed.FS

// Project is the schema of a project's store. To open an encrypted one, replace its Unwrap.
func Project() Schema {
	noKey := func(string) ([]byte, error) { return nil, errors.New("the store is encrypted, and no key was given") }
	return Schema{Files: projectFiles, Unwrap: noKey}
}

func (s Schema) isProject() bool { return s.Unwrap != nil }

// steps names the files of one version.
func (s Schema) steps(version int) []string {
	names, _ := fs.Glob(s.Files, fmt.Sprintf("schema/%d_*.sql", version)) // the pattern is valid
	return names
}

func (s Schema) latest() int {
	version := 0
	for len(s.steps(version+1)) > 0 {
		version++
	}
	return version
}
