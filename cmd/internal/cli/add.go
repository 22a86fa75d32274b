package cli

import (
	"context"

	"github.com/spf13/cobra"

	"mesh/engine/choice"
	"mesh/engine/guard"
	"mesh/engine/memory"
	"mesh/engine/ops/memories"
	"mesh/engine/standing"
)

func (a *app) addCommand() *cobra.Command {
	draft := memory.Draft{Confidence: new(float64)}
	cmd := &cobra.Command{
		Use:        "add [TEXT]",
		Short:      "Remember something; without TEXT, read it from stdin",
		SuggestFor: []string{"learn", "remember"},
		Example: `  mesh add "Production PostgreSQL runs on port 5432" --tags db,prod
  mesh add "We use pnpm, not npm" --type decision --pin`,
		RunE: a.action(func(ctx context.Context, args []string) error {
			text, err := a.readText(args)
			if err != nil {
				return err
			}
			draft.Content = text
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
	flags.BoolVar(&draft.Pinned, "pin", false, "put it first in the brief, as far as there is room")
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
		origin := similar.Date + " by " + similar.SourceAgent
		if similar.Standing != standing.None {
			origin += ", " + string(similar.Standing)
		}
		a.say("Similar to %s (%s): %s", similar.ID[:8], origin, guard.OneLine(similar.Content))
	}
	if len(out.Similar) > 0 {
		a.say("If it replaces one of those, add it again with `--supersedes ID`.")
	}
	a.warn(out.Warnings)
}
