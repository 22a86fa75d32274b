package archive

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

// sniffed is how much of a file is looked at to recognise it.
const sniffed = 1 << 20

const knownSources = "`mesh import --help` lists what it reads"

// Read recognises a file or folder by its content, and reads all of it.
func Read(path string, passphrase Passphrase) (*Batch, error) {
	b := newBatch()
	info, err := os.Stat(path)
	switch {
	case err != nil:
	case info.IsDir():
		err = b.readFolder(path, passphrase)
	default:
		err = b.readFile(path, passphrase)
	}
	if failure, ok := err.(*fs.PathError); ok && failure.Path == path { //nolint:errorlint // a wrapped one says more
		err = failure.Err
	}
	if err != nil {
		return nil, fmt.Errorf("nothing was imported: %s: %w", path, err)
	}
	return b, nil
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
	plain, err := Decrypt(file, passphrase)
	if err != nil {
		return err
	}
	raw := bufio.NewReader(plain)
	if start, _ := raw.Peek(len(sqliteMagic)); string(start) == sqliteMagic {
		if _, plainFile := plain.(*bufio.Reader); !plainFile { // only backups are encrypted whole
			return errIsBackup
		}
		return b.readDatabase(path)
	}
	in := bufio.NewReaderSize(asText(raw), sniffed)
	start, err := in.Peek(sniffed)
	if err != nil && !errors.Is(err, io.EOF) {
		return atLine(1+countLines(start), err)
	}
	if line, _, _ := bytes.Cut(start, []byte{'\n'}); bytes.ContainsRune(bytes.TrimSpace(line), '\r') { // as Excel for the Mac can save it
		in = bufio.NewReader(transform.NewReader(in, runes.Map(returnToNewline)))
		start = bytes.Map(returnToNewline, start)
	}
	extension := strings.ToLower(filepath.Ext(strings.TrimSuffix(path, ".age")))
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
	layout, found := findHeader(start)
	isProse := isMarkdown(extension) && layout.line > 1 // which may mention "content, tags" anywhere
	if found && !isProse && (layout.known > 1 || extension == ".csv" || extension == ".tsv") {
		return b.readCSV(in, layout)
	}
	switch {
	case extension == ".csv" || extension == ".tsv":
		return errors.New("no column is headed content: add a row of headings")
	case isMarkdown(extension) || extension == ".txt" || bytes.ContainsAny(text[:1], "#-*"):
		return b.readNotes(in, path)
	}
	return errors.New("its format is not known: " + knownSources)
}

// readJSON tells one document from a record to a line.
func (b *Batch) readJSON(in io.Reader, start []byte) error {
	// The first record may be longer than the start, and gjson reads as much of it as there is.
	first := gjson.ParseBytes(start)
	isDocument := slices.ContainsFunc([]string{"memories", "work_items", "entities"}, func(key string) bool { return first.Get(key).IsArray() })
	switch {
	case isDocument:
	case isOneOf(first.Get("type").Str, "entity relation"):
		return b.readGraph(newDecoder(in))
	case first.Get("title").Exists(), first.Get("_type").Exists(), first.Get("id").Exists() && len(start) > sniffed/2:
		return b.readBeads(newDecoder(in).lines)
	}
	return b.readDocument(newDecoder(in))
}

func asText(in io.Reader) io.Reader {
	return transform.NewReader(in, unicode.BOMOverride(encoding.UTF8Validator))
}

func returnToNewline(r rune) rune {
	if r == '\r' {
		return '\n'
	}
	return r
}

func isFile(path string) bool {
	info, err := os.Lstat(path) // a repository's link could lead to any of the user's files
	return err == nil && info.Mode().IsRegular()
}

func atLine(line int, err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, bufio.ErrTooLong):
		err = errRecordTooLarge
	case errors.Is(err, encoding.ErrInvalidUTF8):
		err = errors.New("the text is not UTF-8: save the file as UTF-8")
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		err = errors.New("the file is cut short: export it again")
	}
	return within(fmt.Sprint("line ", line), err)
}

func within(place string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", place, err)
}

// eachLine visits a text's lines, counted from 1, without their ends.
func eachLine(in io.Reader, visit func(number int, line string) error) error {
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, maxRecord)
	number := 1
	for ; lines.Scan(); number++ {
		if err := visit(number, lines.Text()); err != nil {
			return err
		}
	}
	return atLine(number, lines.Err())
}
