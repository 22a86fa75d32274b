package archive

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// notesIndex is the file in which Claude Code keeps its notes, or lists the files that have them.
const notesIndex = "MEMORY.md"

// Limits on all the notes of one import.
const (
	maxNotesBytes   = 32 << 20
	maxNotesLines   = 1_000_000
	maxNotesEntries = 250_000
)

var errNotesTooLarge = errors.New("the notes are over the limit of 32 MiB, 1,000,000 lines or 250,000 entries: import them in pieces")

// noteFile is a note that is to be read.
type noteFile struct {
	path     string   // within the folder
	identity string   // the same in every clone of a repository
	name     string   // stands for a title that the note lacks
	context  []string // its folders, and the headings above the link to it
	private  bool
}

// notesReader reads notes and those that they link to, and never leaves their folder.
type notesReader struct {
	batch  *Batch
	folder string
	queue  []noteFile
	queued map[string]bool
	byName map[string][]string // the folder's notes, once a wiki link needs them

	bytes, lines, entries int
}

func (b *Batch) newNotesReader(folder string) (*notesReader, error) {
	b.Source = "Markdown notes"
	folder, err := filepath.Abs(folder)
	if err != nil {
		return nil, err
	}
	folder, err = filepath.EvalSymlinks(folder)
	if err != nil {
		return nil, err
	}
	return &notesReader{batch: b, folder: folder, queued: map[string]bool{}}, nil
}

func (b *Batch) readNotes(in io.Reader, path string) error {
	r, err := b.newNotesReader(filepath.Dir(path))
	if err != nil {
		return err
	}
	name := filepath.Base(path)
	r.queued[name] = true
	if err := r.readNote(in, noteFile{path: name}); err != nil {
		return err
	}
	if name == notesIndex && filepath.Base(r.folder) == "memory" { // Claude Code's folder, whose index may be incomplete
		return r.readFolder()
	}
	return r.readQueue()
}

func (b *Batch) readNotesFolder(folder string) error {
	r, err := b.newNotesReader(folder)
	if err != nil {
		return err
	}
	if isFile(filepath.Join(folder, notesIndex)) {
		r.enqueue(notesIndex, nil, false)
	}
	if err := r.readFolder(); err != nil {
		return err
	}
	if len(r.queued) == 0 {
		return errors.New("the folder is not Mnemo's, MeMesh's or beads', and has no Markdown notes: name a file in it")
	}
	return nil
}

// readFolder reads the linked notes first, since a link gives its note a context.
func (r *notesReader) readFolder() error {
	if err := r.readQueue(); err != nil {
		return err
	}
	notes, others, err := r.listFolder()
	if err != nil {
		return err
	}
	for _, path := range notes {
		r.enqueue(path, nil, false)
	}
	if err := r.readQueue(); err != nil {
		return err
	}
	for _, path := range others {
		if !r.queued[path] {
			r.batch.omitted.add("other files and folders", path)
		}
	}
	return nil
}

func (r *notesReader) listFolder() (notes, others []string, err error) {
	err = fs.WalkDir(os.DirFS(r.folder), ".", func(path string, file fs.DirEntry, err error) error {
		isHidden := path != "." && (strings.HasPrefix(file.Name(), ".") || file.Name() == "node_modules")
		path = filepath.FromSlash(path)
		switch {
		case err != nil && path == ".":
			return err
		case file.IsDir() && (isHidden || err != nil):
			others = append(others, path)
			return fs.SkipDir
		case file.IsDir():
		case file.Type().IsRegular() && isMarkdown(path) && !isHidden:
			notes = append(notes, path)
		default:
			others = append(others, path)
		}
		return nil
	})
	if err != nil {
		return nil, nil, fmt.Errorf("listing the notes: %w", err)
	}
	return notes, others, nil
}

func isMarkdown(path string) bool {
	return isOneOf(strings.ToLower(filepath.Ext(path)), ".md .markdown .mdown .mkd .mdc .mdx")
}

// isOtherNote reports whether a file holds prose in a form that Mesh does not read.
func isOtherNote(path string) bool {
	return isOneOf(strings.ToLower(filepath.Ext(path)), ".txt .text .rst .adoc .asciidoc .org .html .pdf .doc .docx .odt .rtf")
}

func stemOf(path string) string {
	return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
}

func (r *notesReader) enqueue(path string, context []string, private bool) {
	if r.queued[path] {
		return
	}
	r.queued[path] = true
	file := noteFile{path: path, name: stemOf(path), context: context}
	// By convention a file such as CLAUDE.local.md is kept from the team.
	file.private = private || strings.HasSuffix(file.name, ".local")
	if folder := filepath.Dir(path); folder != "." {
		file.context = append(file.context, strings.Split(folder, string(filepath.Separator))...)
	}
	r.queue = append(r.queue, file)
}

func (r *notesReader) readQueue() error {
	for len(r.queue) > 0 {
		next := r.queue[0]
		r.queue = r.queue[1:]
		if err := r.openNote(next); err != nil {
			return within(next.path, err)
		}
	}
	return nil
}

func (r *notesReader) openNote(file noteFile) error {
	in, err := os.OpenInRoot(r.folder, file.path)
	if err != nil {
		return err
	}
	defer in.Close()
	return r.readNote(asText(in), file)
}

func (r *notesReader) readNote(in io.Reader, file noteFile) error {
	var lines []string
	err := eachLine(in, func(_ int, line string) error {
		r.bytes += len(line) + 1
		r.lines++
		if r.bytes > maxNotesBytes || r.lines > maxNotesLines {
			return errNotesTooLarge
		}
		lines = append(lines, line)
		return nil
	})
	if err != nil {
		return err
	}
	if len(lines) > 0 && lines[0] == markdownStart {
		r.batch.omitted.add("Mesh exports, which are imported by name", file.path)
		return nil
	}
	file.identity = identityOf(filepath.Join(r.folder, file.path))
	n := note{noteFile: file, reader: r, tasks: map[string]int{}}
	return n.read(lines)
}

func (r *notesReader) countEntry() error {
	r.entries++
	if r.entries > maxNotesEntries {
		return errNotesTooLarge
	}
	return nil
}

// identityOf is a file's path within its repository, or its whole path if it is in none.
func identityOf(path string) string {
	for folder := filepath.Dir(path); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := os.Lstat(filepath.Join(folder, ".git")); err == nil {
			return filepath.ToSlash(strings.TrimPrefix(path, folder))
		}
	}
	return filepath.ToSlash(path)
}
