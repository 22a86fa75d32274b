package archive

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

const knownSources = "`mesh import --help` lists what it reads"

// Read recognises a file or folder by its content, and reads all of it.
func Read(path string, passphrase Passphrase) (*Batch, error) {
	b := newBatch()
	err := b.readPath(path, passphrase)
	if err == nil {
		return b, nil
	}
	// The message names the path once.
	if failure, ok := err.(*fs.PathError); ok && failure.Path == path { //nolint:errorlint // a wrapped one says more
		err = failure.Err
	}
	return nil, fmt.Errorf("nothing was imported: %s: %w", path, err)
}

func (b *Batch) readPath(path string, passphrase Passphrase) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if info.IsDir() {
		return b.readFolder(path, passphrase)
	}
	return b.readFile(path, passphrase)
}

func (b *Batch) readFolder(dir string, passphrase Passphrase) error {
	for _, mnemo := range []string{dir, filepath.Join(dir, ".mnemo")} {
		if isMnemo(mnemo) {
			return b.readMnemo(mnemo)
		}
	}
	for _, name := range []string{"issues.jsonl", "knowledge-graph.db"} {
		if path := filepath.Join(dir, name); isFile(path) {
			return within(name, b.readFile(path, passphrase))
		}
	}
	return b.readNotesFolder(dir)
}

func (b *Batch) readFile(path string, passphrase Passphrase) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	stored := bufio.NewReader(file)
	if startsWith(stored, sqliteMagic) {
		return b.readDatabase(path)
	}

	decrypted, err := Decrypt(stored, passphrase)
	if err != nil {
		return err
	}
	plain := bufio.NewReader(decrypted)
	if startsWith(plain, sqliteMagic) { // only backups are encrypted whole
		return errIsBackup
	}

	in, start, err := sniffText(plain)
	if err != nil {
		return err
	}
	return b.readText(in, start, path)
}

// readText recognises a text by its start and its file's name, and reads it.
func (b *Batch) readText(in *bufio.Reader, start []byte, path string) error {
	text := bytes.TrimSpace(start)
	switch {
	case len(text) == 0:
		return errors.New("the file is empty")
	case bytes.HasPrefix(text, []byte(markdownStart)):
		return b.readMarkdown(in)
	case text[0] == '{':
		return b.readJSON(in, text)
	case text[0] == '[' && isMnemo(filepath.Dir(path)) && slices.Contains(mnemoFiles(), filepath.Base(path)):
		return b.readMnemo(filepath.Dir(path))
	case text[0] == '[' && gjson.GetBytes(text, "0.issue_type").Exists():
		return b.readBeadsList(newDecoder(in))
	}

	extension := strings.ToLower(filepath.Ext(strings.TrimSuffix(path, ".age")))
	namedAsTable := extension == ".csv" || extension == ".tsv"
	layout, hasHeader := findHeader(start)
	isProse := isMarkdown(extension) && layout.line > 1 // which may mention "content, tags" anywhere
	switch {
	case hasHeader && !isProse && (layout.known > 1 || namedAsTable):
		return b.readCSV(in, layout)
	case namedAsTable:
		return errors.New("no column is headed content: add a row of headings")
	case isMarkdown(extension), extension == ".txt", bytes.ContainsAny(text[:1], "#-*"):
		return b.readNotes(in, path)
	}
	return errors.New("its format is not known: " + knownSources)
}

func isFile(path string) bool {
	info, err := os.Lstat(path) // a repository's link could lead to any of the user's files
	return err == nil && info.Mode().IsRegular()
}
