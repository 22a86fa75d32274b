package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"mesh/engine/memory"
)

func (a *app) updateCommand() *cobra.Command {
	var edit memory.Edit
	var content, secretRef string
	var confidence, ttl float64
	var private, public, pin, unpin, retire, restore bool
	cmd := &cobra.Command{
		Use:     "update ID [TEXT|-]",
		Short:   "Correct a memory, or with no change confirm that it still holds",
		Example: `  mesh update 3f9a "Production PostgreSQL runs on port 5433"`,
		Args:    atLeastOneArg,
	}
	cmd.RunE = a.action(func(ctx context.Context, args []string) error {
		if retire {
			return a.changeUse(ctx, memory.Retire, args)
		}
		if restore {
			return a.changeUse(ctx, memory.Restore, args)
		}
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
	flags.BoolVar(&pin, "pin", false, "put it first in the brief, as far as there is room")
	flags.BoolVar(&unpin, "unpin", false, "stop putting it first in the brief")
	var editFlags []string
	flags.VisitAll(func(other *pflag.Flag) { editFlags = append(editFlags, other.Name) })
	flags.BoolVar(&retire, "retire", false, "take it out of use, and keep its text and history")
	flags.BoolVar(&restore, "restore", false, "bring back one that was retired, or whose successor was forgotten")
	for _, name := range editFlags {
		cmd.MarkFlagsMutuallyExclusive(name, "retire", "restore")
	}
	cmd.MarkFlagsMutuallyExclusive("private", "public")
	cmd.MarkFlagsMutuallyExclusive("pin", "unpin")
	return cmd
}

// useReply is what `mesh update` did with --retire or --restore.
type useReply struct {
	Status   string `json:"status"`
	MemoryID string `json:"memory_id"`
}

// changeUse retires a memory, or brings it back.
func (a *app) changeUse(ctx context.Context, action memory.Action, args []string) error {
	if len(args) > 1 {
		return errors.New("--retire and --restore take one id, and no text")
	}
	applied, err := a.engine.Memories.Apply(ctx, a.caller, memory.Batch{Action: action, Chosen: []memory.Chosen{{ID: args[0]}}})
	if err != nil {
		return err
	}
	if len(applied.Changed) == 0 {
		return a.print(useReply{"unchanged", args[0]}, func() { a.printf("Nothing was changed\n") })
	}
	id := applied.Changed[0].ID
	if action == memory.Restore {
		return a.print(useReply{"restored", id}, func() { a.printf("Brought back %s\n", id) })
	}
	return a.print(useReply{"retired", id}, func() {
		a.printf("Retired %s\n", id)
		a.say("`mesh update %.8s --restore` brings it back.", id)
	})
}
