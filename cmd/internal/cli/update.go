package cli

import (
	"context"

	"github.com/spf13/cobra"

	"mesh/engine/memory"
)

func (a *app) updateCommand() *cobra.Command {
	var edit memory.Edit
	var content, secretRef string
	var confidence, ttl float64
	var private, public, pin, unpin bool
	cmd := &cobra.Command{
		Use:     "update ID [TEXT|-]",
		Short:   "Correct a memory, or with no change confirm that it still holds",
		Example: `  mesh update 3f9a "Production PostgreSQL runs on port 5433"`,
		Args:    atLeastOneArg,
	}
	cmd.RunE = a.action(func(ctx context.Context, args []string) error {
		edit.MemoryID = args[0]
		edit.Content = ifGiven(cmd, "content", content)
		edit.SecretRef = ifGiven(cmd, "secret-ref", secretRef)
		edit.Confidence = ifGiven(cmd, "confidence", confidence)
		edit.TTLDays = ifGiven(cmd, "ttl", ttl)
		edit.LocalOnly = flagPair(cmd, "private", private, "public", public)
		edit.Pinned = flagPair(cmd, "pin", pin, "unpin", unpin)
		if len(args) > 1 {
			text, err := a.readText(args[1:])
			if err != nil {
				return err
			}
			edit.Content = &text
		}
		out, err := a.engine.Memories.Update(ctx, a.caller, edit)
		if err != nil {
			return err
		}
		return a.print(out, func() {
			a.printf("Updated %s in %s\n", out.Memory.ID, out.Namespace)
			a.sayConflict(out.Conflict)
			a.warn(out.Warnings)
		})
	})
	flags := cmd.Flags()
	flags.StringVar(&content, "content", "", "the new text")
	flags.StringVarP((*string)(&edit.Type), "type", "t", "", "the new type")
	flags.StringSliceVar(&edit.Tags, "tags", nil, "replace the tags")
	flags.StringArrayVar(&edit.Files, "file", nil, "replace the files (repeatable)")
	flags.Float64Var(&confidence, "confidence", 1, "from 0 to 1")
	flags.Float64Var(&ttl, "ttl", 0, "fade over this many days from now")
	flags.BoolVar(&edit.ClearTTL, "clear-ttl", false, "never fade")
	flags.StringVar(&secretRef, "secret-ref", "", "a pointer to a secret, such as env://NAME")
	flags.BoolVar(&private, "private", false, "hide it from agents")
	flags.BoolVar(&public, "public", false, "show it to agents")
	flags.BoolVar(&pin, "pin", false, "keep it in every brief")
	flags.BoolVar(&unpin, "unpin", false, "stop keeping it in every brief")
	cmd.MarkFlagsMutuallyExclusive("private", "public")
	cmd.MarkFlagsMutuallyExclusive("pin", "unpin")
	return cmd
}
