package engine

import (
	"context"
	"errors"
	"fmt"

	"mesh/engine/caller"
	"mesh/engine/internal/store"
	"mesh/engine/memory"
	"mesh/engine/network"
	"mesh/engine/secret"
	"mesh/engine/session"
)

// Encryption is the reply of Encrypt and Decrypt.
type Encryption struct {
	Encrypted bool   `json:"encrypted"`
	Changed   bool   `json:"changed"`
	Keyring   string `json:"keyring,omitempty"`        // where the key is or was, unless it comes from a passphrase
	PlainLog  bool   `json:"plain_team_log,omitempty"` // it is or was shared, and the team's log is not encrypted
	Scope
}

var errPersonEncrypts = errors.New("only a person can encrypt or decrypt a store: ask them to run `mesh encrypt-db`")

// Encrypt seals a namespace's store, and clears its files of plain text. Of one that is sealed already, it does
// only the latter. passphrase is called if a key must be made; given "", the key goes in the OS keyring.
func (e *Engine) Encrypt(ctx context.Context, c caller.Caller, passphrase func() (string, error)) (Encryption, error) {
	if c.IsAgent() {
		return Encryption{}, errPersonEncrypts
	}
	return audited(ctx, e.Project, c, "encrypt", Writes, func(p *Project) (out Encryption, err error) {
		key := p.store.db.Key()
		if out.Changed = key.Data == nil; out.Changed {
			if key, err = e.newKey(p.Namespace, passphrase); err != nil {
				return out, err
			}
			if err := e.convert(p, key); err != nil {
				return out, err
			}
		}
		if err := errors.Join(p.store.db.Scrub(), e.scrubPresence(p.Namespace)); err != nil {
			return out, fmt.Errorf("%s is encrypted, but plain text may remain in its files (%w): run `mesh encrypt-db` again", p.Namespace, err)
		}
		return Encryption{true, out.Changed, secret.KeptIn(key.Wrapped), e.teamOf(p.Namespace).Remote != "", p.scope()}, nil
	})
}

// scrubPresence takes a namespace's branches out of the registry, which is never encrypted.
func (e *Engine) scrubPresence(namespace string) error {
	return e.readNetwork(func(net *network.Network) error { return net.EraseBranches(namespace) })
}

func (e *Engine) newKey(namespace string, passphrase func() (string, error)) (key store.Key, err error) {
	chosen, err := passphrase()
	if err != nil {
		return key, err
	}
	key.Data, key.Wrapped, err = e.Keys.New(namespace, chosen)
	if errors.Is(err, secret.ErrNoKeyring) {
		err = fmt.Errorf("nothing was encrypted: %w; use --passphrase, or set MESH_PASSPHRASE", err)
	}
	return key, err
}

// Decrypt undoes Encrypt. A key in the keyring stays there, since backups may need it.
func (e *Engine) Decrypt(ctx context.Context, c caller.Caller) (Encryption, error) {
	if c.IsAgent() {
		return Encryption{}, errPersonEncrypts
	}
	return audited(ctx, e.Project, c, "decrypt", Erases, func(p *Project) (out Encryption, err error) {
		key := p.store.db.Key()
		if key.Data != nil {
			err = e.convert(p, store.Key{})
		}
		return Encryption{false, key.Data != nil, secret.KeptIn(key.Wrapped), false, p.scope()}, err
	})
}

// convert puts a project's store under another key, and opens it again.
func (e *Engine) convert(p *Project, to store.Key) error {
	if err := p.store.db.Convert(to, reindex); err != nil {
		return err
	}
	return e.open(p, Writes)
}

func reindex(tx *store.Tx) error { return errors.Join(memory.Reindex(tx), session.Reindex(tx)) }

// heir opens the store that source is about to be poured into. A new one takes over source's
// key, so that giving a namespace another name does not decrypt it.
func (e *Engine) heir(source *openStore, namespace string) (*openStore, error) {
	target, err := e.storeFor(namespace, true)
	if err != nil || !source.encrypted() || target.encrypted() {
		return target, err
	}
	if used, err := store.Value[bool](target.db, "SELECT TRUE FROM events LIMIT 1"); err != nil || used {
		return target, err
	}
	if err := target.db.Convert(source.db.Key(), reindex); err != nil {
		return nil, err
	}
	return e.storeFor(namespace, true)
}

// schema is that of a namespace's store, or of a copy of it, with the means to open it if it is encrypted.
func (e *Engine) schema(namespace string) store.Schema {
	schema := store.Project()
	schema.Unwrap = func(wrapped string) ([]byte, error) {
		key, err := e.Keys.Unwrap(namespace, wrapped)
		if err != nil {
			return nil, fmt.Errorf("%s is encrypted, and %w", namespace, err)
		}
		return key, nil
	}
	return schema
}
