package memories

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"mesh/engine/caller"
	"mesh/engine/guard"
	"mesh/engine/memory"
	"mesh/engine/project"
	"mesh/engine/secret"
)

// learnAndVault puts each secret of a draft in the OS keyring, and a pointer to it in the memory.
// Either both are stored or neither is.
func learnAndVault(ctx context.Context, p *project.Project, draft memory.Draft) (reply LearnReply, err error) {
	content, secrets, err := guard.Extract("content", draft.Content)
	if err != nil || len(secrets) == 0 { // learn gives the same error, with its other checks
		return learn(ctx, p, draft)
	}

	var vaulted []secret.Pointer
	defer func() {
		if err == nil {
			return
		}
		for _, pointer := range vaulted {
			_ = pointer.Discard() // at worst it stays in the keyring
		}
	}()
	var pointers []string
	for _, found := range secrets {
		pointer, err := secret.Vault(found.Kind, found.Value)
		if err != nil {
			return reply, fmt.Errorf("neither the memory nor its secret (%s) was stored: %w; "+
				"keep the secret elsewhere, and store a pointer such as env://NAME", found.Kind, err)
		}
		vaulted = append(vaulted, pointer)
		pointers = append(pointers, pointer.String())
	}

	// The pointers follow the text. In a secret's own place, such as inside a URL, one would be redacted in its turn.
	draft.Content = content.String() + " (kept at " + strings.Join(pointers, " and ") + ")"
	draft.SecretRef = cmp.Or(draft.SecretRef, pointers[0])
	draft.HeldSecret = true
	reply, err = learn(ctx, p, draft)
	if err != nil {
		return reply, err
	}
	reply.Vaulted = pointers
	return reply, nil
}

// ResolveSecrets fetches the secrets that a caller names. Nothing else in Mesh resolves a pointer, so one that is only stored never is.
func (o *Ops) ResolveSecrets(ctx context.Context, c caller.Caller, pointers []secret.Pointer) ([]string, error) {
	for _, pointer := range pointers {
		if c.IsAgent() && !pointer.InEnvironment() && !o.projects.Settings.AgentsMayReadSecrets {
			return nil, fmt.Errorf("only a person can resolve %s: ask them to run this, or to set agents_may_read_secrets in config.toml", pointer)
		}
	}
	var values []string
	for _, pointer := range pointers {
		value, err := pointer.Resolve(ctx)
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, nil
}
