package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"mesh/engine"
	"mesh/engine/choice"
	"mesh/engine/guard"
	"mesh/engine/memory"
	"mesh/engine/network"
	"mesh/engine/ops/memories"
)

func (a *app) addCommand() *cobra.Command {
	draft := memory.Draft{Confidence: new(float64)}
	cmd := &cobra.Command{
		Use:        "add [TEXT]",
		Short:      "Remember something; without TEXT, read it from stdin",
		SuggestFor: []string{"learn", "remember"},
		Example: `  mesh add "Production PostgreSQL runs on port 5432" --tags db,prod
  mesh add "We use pnpm, not npm" --type decision --pin`,
		RunE: a.action(func(ctx context.Context, args []string) (err error) {
			if draft.Content, err = a.text(args); err != nil {
				return err
			}
			if draft.Type == "" && !a.caller.IsAgent() {
				draft.Type = memory.InferType(draft.Content)
			}
			out, err := a.engine.Memories.Learn(ctx, a.caller, draft)
			if err != nil {
				return err
			}
			return a.print(out, func() { a.printLearned(out) })
		}),
	}
	flags := cmd.Flags()
	flags.StringVarP((*string)(&draft.Type), "type", "t", "", choice.Join[memory.Type]()+" (default: guessed from the text)")
	flags.StringSliceVar(&draft.Tags, "tags", nil, "tags, separated by commas")
	flags.Float64Var(draft.Confidence, "confidence", 1, "from 0 to 1")
	flags.Float64Var(&draft.TTLDays, "ttl", 0, "fade over this many days")
	flags.BoolVar(&draft.LocalOnly, "private", false, "hide it from agents")
	flags.BoolVar(&draft.ForcePublic, "force-public", false, "keep it visible even if a secret is redacted from it")
	flags.StringVar(&draft.SecretRef, "secret-ref", "", "a pointer to a secret, such as env://NAME")
	flags.BoolVar(&draft.Vault, "vault", false, "put any secret in the text in the OS keyring, and store a pointer to it")
	flags.StringArrayVar(&draft.Files, "file", nil, "a file that it is about (repeatable)")
	flags.StringVar(&draft.Supersedes, "supersedes", "", "the id of a memory that this one replaces")
	flags.BoolVar(&draft.Pinned, "pin", false, "keep it in every brief")
	return cmd
}

func (a *app) printLearned(out memories.LearnReply) {
	verb := "Stored"
	if out.Deduplicated {
		verb = "Already known; reinforced"
	}
	a.printf("%s %s in %s\n", verb, out.MemoryID, out.Namespace)
	if out.Superseded != "" {
		a.say("It replaces %s.", out.Superseded[:8])
	}
	for _, pointer := range out.Vaulted {
		a.say("A secret went to the OS keyring. Use it with `mesh run --env NAME=%s -- COMMAND`.", pointer)
	}
	a.sayConflict(out.Conflict)
	for _, similar := range out.Similar {
		a.say("Similar to %s: %s", similar.ID[:8], guard.OneLine(similar.Content))
	}
	a.warn(out.Warnings)
}

func (a *app) sayConflict(conflict *memory.Conflict) {
	if conflict != nil {
		a.say("It conflicts with %s: %s", conflict.ExistingMemoryID[:8], guard.OneLine(conflict.ExistingContent))
		a.say("Settle that with `mesh conflicts --resolve %s --keep new|existing|both`.", conflict.ContradictionID[:8])
	}
}

// text is the arguments or, with none or "-", what is piped in.
func (a *app) text(args []string) (string, error) {
	if len(args) > 1 || len(args) == 1 && args[0] != "-" {
		return strings.Join(args, " "), nil
	}
	if len(args) == 0 && isTerminal(a.stdin) {
		return "", errors.New("no text was given: pass it as an argument, or pipe it in")
	}
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(a.stdin, unicode.BOMOverride(transform.Nop)), engine.MaxRequest+1))
	if len(data) > engine.MaxRequest {
		return "", fmt.Errorf("the input is over %d MiB, and a memory may have %d characters, a message %d KiB: split it up", engine.MaxRequest>>20, guard.MaxText, network.MaxPayload>>10)
	}
	return string(data), err
}
