package data

import (
	"context"
	"errors"
	"fmt"

	"mesh/engine/caller"
	"mesh/engine/internal/store"
	"mesh/engine/memory"
	"mesh/engine/project"
	"mesh/engine/secret"
	"mesh/engine/session"
	"mesh/engine/team"
)

// EncryptionReply says how a store is kept after Encrypt or Decrypt.
type EncryptionReply struct {
	Encrypted bool   `json:"encrypted"`
	Changed   bool   `json:"changed"`
	Keyring   string `json:"keyring,omitempty"`        // where the key is or was, unless it comes from a passphrase
	PlainLog  bool   `json:"plain_team_log,omitempty"` // it is or was shared, and the team's log is not encrypted
	project.Scope
}

var errOnlyPersonEncrypts = errors.New("only a person can encrypt or decrypt a store: ask them to run `mesh encrypt-db`")

// Encrypt seals a namespace's store, and clears its files of plain text. Of one that is sealed already, it does
// only the latter. passphrase is called if a key must be made. If it gives "", the key goes in the OS keyring.
func (o *Ops) Encrypt(ctx context.Context, c caller.Caller, passphrase func() (string, error)) (reply EncryptionReply, err error) {
	if c.IsAgent() {
		return reply, errOnlyPersonEncrypts
	}
	p, err := o.projects.Begin(ctx, c, "encrypt", project.Writes)
	if err != nil {
		return reply, err
	}
	defer p.End(&err)

	wasPlain := !p.Store.IsEncrypted()
	if wasPlain {
		key, err := o.newKey(p.Namespace, passphrase)
		if err != nil {
			return reply, err
		}
		if err := changeKey(p, key); err != nil {
			return reply, err
		}
	}
	if err := o.scrub(p); err != nil {
		return reply, fmt.Errorf("%s is encrypted, but plain text may remain in its files (%w): run `mesh encrypt-db` again", p.Namespace, err)
	}
	return EncryptionReply{
		Encrypted: true,
		Changed:   wasPlain,
		Keyring:   secret.KeptIn(p.Store.DB.Key().Wrapped),
		PlainLog:  team.StatusOf(o.stores, p.Namespace).Remote != "",
		Scope:     p.Scope(),
	}, nil
}

// scrub clears the store's free pages. It also erases what is never encrypted: the history index, and its branch names in the registry.
func (o *Ops) scrub(p *project.Project) error {
	if err := p.Store.DB.Rewrite(); err != nil {
		return err
	}
	if err := o.projects.Indexes.EraseHistory(p.Namespace); err != nil {
		return err
	}
	net, done, err := o.places.ExistingNetwork()
	if err != nil {
		return err
	}
	defer done()
	return net.EraseBranches(p.Namespace)
}

func (o *Ops) newKey(namespace string, passphrase func() (string, error)) (store.Key, error) {
	chosen, err := passphrase()
	if err != nil {
		return store.Key{}, err
	}
	data, wrapped, err := o.keys.New(namespace, chosen)
	if errors.Is(err, secret.ErrNoKeyring) {
		return store.Key{}, fmt.Errorf("nothing was encrypted: %w; use --passphrase, or set MESH_PASSPHRASE", err)
	}
	if err != nil {
		return store.Key{}, err
	}
	return store.Key{Data: data, Wrapped: wrapped}, nil
}

// Decrypt undoes Encrypt. A key in the keyring stays there, since backups may need it.
func (o *Ops) Decrypt(ctx context.Context, c caller.Caller) (reply EncryptionReply, err error) {
	if c.IsAgent() {
		return reply, errOnlyPersonEncrypts
	}
	p, err := o.projects.Begin(ctx, c, "decrypt", project.Erases)
	if err != nil {
		return reply, err
	}
	defer p.End(&err)

	reply = EncryptionReply{Changed: p.Store.IsEncrypted(), Keyring: secret.KeptIn(p.Store.DB.Key().Wrapped), Scope: p.Scope()}
	if !reply.Changed {
		return reply, nil
	}
	return reply, changeKey(p, store.Key{})
}

// changeKey puts a project's store under another key, or under none, and opens it again.
func changeKey(p *project.Project, key store.Key) error {
	if err := p.Store.DB.Convert(key, reindex); err != nil {
		return err
	}
	return p.OpenStore(project.Writes)
}

// reindex rebuilds the indexes whose terms depend on the key.
func reindex(tx *store.Tx) error {
	if err := memory.Reindex(tx); err != nil {
		return err
	}
	return session.Reindex(tx)
}
