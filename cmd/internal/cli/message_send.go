package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mesh/engine/network"
)

func (a *app) sendCommand() *cobra.Command {
	var draft network.Draft
	var toSession bool
	cmd := &cobra.Command{
		Use:     "send RECIPIENT [TEXT]",
		Short:   "Send text, or stdin, to an agent, to agent/host or to one session",
		Example: "  mesh message send frontend \"The login route now returns 201\"\n  git diff | mesh message send backend/codex --reply-to 9dfa0540",
		Args:    atLeastOneArg,
		RunE: a.action(func(ctx context.Context, args []string) error {
			text, err := a.readText(args[1:])
			if err != nil {
				return err
			}
			draft.Recipient = args[0]
			draft.Payload = text
			if toSession {
				draft.TargetKind = network.ToSession
			}
			return a.sendMessage(ctx, draft)
		}),
	}
	flags := cmd.Flags()
	flags.BoolVar(&toSession, "session", false, "the recipient is one session, by its id or name")
	flags.StringVar(&draft.Key, "key", "", "sending again with this key sends nothing new")
	flags.StringVar(&draft.ReplyTo, "reply-to", "", "the message that this answers")
	flags.StringVar(&draft.ContentType, "content-type", "", "such as application/json")
	flags.StringVar(&draft.CorrelationID, "correlation-id", "", "a label that replies carry too")
	return cmd
}

func (a *app) sendMessage(ctx context.Context, draft network.Draft) error {
	out, err := a.engine.Agents.Send(ctx, a.caller, draft)
	// An agent must not learn who is in other groups, so only a person gets the explanation.
	if errors.Is(err, network.ErrUnknown) && !a.caller.IsAgent() {
		return a.explainUnknownRecipient(ctx, draft.Recipient, err)
	}
	if err != nil {
		return err
	}
	return a.print(out, func() {
		verb := "Sent"
		if out.Deduplicated {
			verb = "Already sent"
		}
		a.printf("%s %s to %s\n", verb, out.MessageID, out.Recipient)
		a.warn(out.Warnings)
	})
}

// explainUnknownRecipient returns a better error if the recipient is an agent of another group, and otherwise sendErr.
func (a *app) explainUnknownRecipient(ctx context.Context, recipient string, sendErr error) error {
	from, err := a.engine.Agents.Show(ctx, a.caller, "")
	if err != nil {
		return sendErr
	}
	name, _, _ := strings.Cut(recipient, "/")
	to, err := a.engine.Agents.Show(ctx, a.caller, name)
	if err != nil {
		return sendErr
	}
	if from.ID == to.ID || slices.Contains(from.Reaches, to.Name) {
		return sendErr
	}
	return fmt.Errorf("%s is in another group, out of reach: run `mesh agents allow %s %s`, or `mesh agents add --group %s` here to join it",
		to.Name, from.Group, to.Group, to.Group)
}
