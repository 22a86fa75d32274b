package engine

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"mesh/engine/caller"
	"mesh/engine/guard"
	"mesh/engine/memory"
	"mesh/engine/secret"
)

// learnVaulting is learn, with each secret in the content put in the OS keyring and a pointer to it in the memory.
// Either both are stored or neither is.
func (p *Project) learnVaulting(ctx context.Context, draft memory.Draft) (out Learned, err error) {
	content, secrets, err := guard.Extract("content", draft.Content)
	if err != nil || len(secrets) == 0 {
		return p.learn(ctx, draft)
	}
	var kept []secret.Pointer
	defer func() {
		for i := 0; i < len(kept) && err != nil; i++ {
			_ = kept[i].Discard() // at worst it stays in the keyring
		}
	}()
	var pointers []string
	for _, found := range secrets {
		pointer, err := secret.Vault(found.Kind, found.Value)
		if err != nil {
			return out, fmt.Errorf("neither the memory nor its secret (%s) was stored: %w; keep the secret elsewhere, and store a pointer such as env://NAME", found.Kind, err)
		}
		kept, pointers = append(kept, pointer), append(pointers, pointer.String())
	}
	// The pointers follow the text: in a secret's own place, such as inside a URL, one would be redacted in its turn.
	where := strings.Join(pointers, " and ")
	draft.Content, draft.SecretRef = content.String()+" (kept at "+where+")", cmp.Or(draft.SecretRef, pointers[0])
	draft.HeldSecret = true
	if out, err = p.learn(ctx, draft); err != nil {
		return out, err
	}
	out.Vaulted = pointers
	return out, nil
}

// Reveal fetches the secrets that c names. Nothing else in Mesh resolves a pointer, so one that is only stored never is.
func (e *Engine) Reveal(ctx context.Context, c caller.Caller, pointers []secret.Pointer) (values []string, err error) {
	for _, pointer := range pointers {
		if c.IsAgent() && !pointer.InEnvironment() && !e.Settings.AgentsMayReadSecrets {
			return nil, fmt.Errorf("only a person can resolve %s: ask them to run this, or to set agents_may_read_secrets in config.toml", pointer)
		}
	}
	values = make([]string, len(pointers))
	for i := 0; i < len(pointers) && err == nil; i++ {
		values[i], err = pointers[i].Resolve(ctx)
	}
	return values, err
}
