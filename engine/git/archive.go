package git

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/storage/filesystem"
)

// Archive is a bare repository of Mesh's own, read and written with go-git. Each of its commits holds one batch.
type Archive struct {
	dir     string
	storage *filesystem.Storage
	env     []string // what its git gets beyond this process's environment
}

const (
	batchFile = "events.jsonl"
	// MaxBatch is the largest batch that is read.
	MaxBatch = 64 << 20
)

// OpenArchive opens the archive in dir, creating it if need be.
func OpenArchive(dir string) (*Archive, error) {
	a := &Archive{dir: dir}
	a.reopen()
	if _, err := os.Stat(filepath.Join(dir, "HEAD")); err == nil {
		return a, nil
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	if err := a.storage.Init(); err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(dir, "config"), []byte("[core]\n\tbare = true\n"), 0o600); err != nil {
		return nil, err
	}
	// HEAD comes last, since it marks the archive as made.
	if err := a.writeRef("HEAD", "ref: "+plumbing.Main.String()); err != nil {
		return nil, err
	}
	return a, nil
}

// reopen drops what go-git has cached, after the git program has changed the files.
func (a *Archive) reopen() {
	a.storage = filesystem.NewStorage(osfs.New(a.dir), cache.NewObjectLRU(8*cache.MiByte))
}

// Refs maps each ref to its commit.
func (a *Archive) Refs() (map[string]string, error) {
	refs := map[string]string{}
	all, err := a.storage.IterReferences()
	if err != nil {
		return nil, err
	}
	return refs, all.ForEach(func(ref *plumbing.Reference) error {
		if ref.Type() == plumbing.HashReference {
			refs[ref.Name().String()] = ref.Hash().String()
		}
		return nil
	})
}

// SetRef points a ref at a commit, or with none removes it.
func (a *Archive) SetRef(name, commit string) error {
	if commit == "" {
		return a.storage.RemoveReference(plumbing.ReferenceName(name))
	}
	return a.writeRef(name, commit)
}

// writeRef replaces a ref in one step. go-git empties the file first, and a ref that a kill leaves empty fails every later fetch.
func (a *Archive) writeRef(name, target string) error {
	if err := plumbing.ReferenceName(name).Validate(); err != nil {
		return err
	}
	path := filepath.Join(a.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	draft := filepath.Join(a.dir, "ref.new")
	if err := os.WriteFile(draft, []byte(target+"\n"), 0o600); err != nil {
		return err
	}
	return os.Rename(draft, path)
}

// Chain lists the commits from tip back to the first that is known, which it leaves out. Oldest first.
func (a *Archive) Chain(tip string, known func(commit string) bool) (chain []string, err error) {
	for tip != "" && !known(tip) {
		commit, err := object.GetCommit(a.storage, plumbing.NewHash(tip))
		if err != nil {
			return nil, fmt.Errorf("commit %.7s: %w", tip, err)
		}
		chain = append(chain, tip)
		if len(commit.ParentHashes) == 0 {
			break
		}
		tip = commit.ParentHashes[0].String()
	}
	slices.Reverse(chain)
	return chain, nil
}

// Batch reads what a commit holds.
func (a *Archive) Batch(hash string) ([]byte, error) {
	commit, err := object.GetCommit(a.storage, plumbing.NewHash(hash))
	if err != nil {
		return nil, err
	}
	tree, err := commit.Tree()
	if err != nil {
		return nil, err
	}
	entry, err := tree.FindEntry(batchFile)
	if err != nil {
		return nil, fmt.Errorf("it has no %s", batchFile)
	}
	if size, err := a.storage.EncodedObjectSize(entry.Hash); err != nil || size > MaxBatch {
		return nil, errors.Join(err, fmt.Errorf("it is missing or over the limit of %d MiB", MaxBatch>>20))
	}
	blob, err := a.storage.EncodedObject(plumbing.BlobObject, entry.Hash)
	if err != nil {
		return nil, err
	}
	reader, err := blob.Reader()
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	return io.ReadAll(reader)
}

// BatchID names what a commit holds, so a batch is known again after the commits before it were rewritten.
// For a commit that cannot be read it is the commit's own hash.
func (a *Archive) BatchID(hash string) string {
	commit, err := object.GetCommit(a.storage, plumbing.NewHash(hash))
	if err != nil {
		return hash
	}
	return commit.TreeHash.String()
}

// Commit stores a batch after parent, which may be empty. The same batch after the same parent is the same commit.
func (a *Archive) Commit(parent string, batch []byte) (string, error) {
	blob := &plumbing.MemoryObject{}
	blob.SetType(plumbing.BlobObject)
	_, _ = blob.Write(batch) // into memory
	hash, err := a.storage.SetEncodedObject(blob)
	if err != nil {
		return "", err
	}
	hash, err = a.put(&object.Tree{Entries: []object.TreeEntry{{Name: batchFile, Mode: filemode.Regular, Hash: hash}}})
	if err != nil {
		return "", err
	}

	mesh := object.Signature{Name: "Mesh", Email: "mesh@localhost", When: time.Unix(0, 0).UTC()}
	commit := &object.Commit{Author: mesh, Committer: mesh, Message: "Events\n", TreeHash: hash}
	if parent != "" {
		commit.ParentHashes = []plumbing.Hash{plumbing.NewHash(parent)}
	}
	hash, err = a.put(commit)
	if err != nil {
		return "", err
	}
	return hash.String(), nil
}

func (a *Archive) put(o object.Object) (plumbing.Hash, error) {
	encoded := &plumbing.MemoryObject{}
	if err := o.Encode(encoded); err != nil {
		return plumbing.ZeroHash, err
	}
	return a.storage.SetEncodedObject(encoded)
}
