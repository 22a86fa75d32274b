package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"mesh/cmd/internal/words"
	"mesh/engine/choice"
	"mesh/engine/network"
)

func (a *app) messageCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "message", Short: "Send and read mail as the agent of this folder",
		SuggestFor: []string{"mail", "inbox"},
		Example: `  mesh message send frontend "The login route now returns 201"
  mesh message poll --wait 30s
  mesh message fetch 9dfa0540 --thread
  mesh message ack 9dfa0540
  mesh message receipts 9dfa0540`}
	cmd.AddCommand(a.sendCommand(), a.pollCommand(), a.fetchCommand(), a.ackCommand(), a.receiptsCommand(), a.watchMailCommand())
	return cmd
}

func (a *app) sendCommand() *cobra.Command {
	var draft network.Draft
	var toSession bool
	cmd := &cobra.Command{
		Use:     "send RECIPIENT [TEXT]",
		Short:   "Send text, or stdin, to an agent, to agent/host or to one session",
		Example: "  mesh message send frontend \"The login route now returns 201\"\n  git diff | mesh message send backend/codex --reply-to 9dfa0540",
		Args:    takes(1, -1),
		RunE: a.action(func(ctx context.Context, args []string) (err error) {
			if draft.Recipient = args[0]; toSession {
				draft.TargetKind = network.ToSession
			}
			if draft.Payload, err = a.text(args[1:]); err != nil {
				return err
			}
			out, err := a.engine.Agents.Send(ctx, a.caller, draft)
			if err != nil {
				return cmp.Or(a.outOfReach(ctx, draft.Recipient, err), err)
			}
			return a.print(out, func() {
				verb := "Sent"
				if out.Deduplicated {
					verb = "Already sent"
				}
				a.printf("%s %s to %s\n", verb, out.MessageID, out.Recipient)
				a.warn(out.Warnings)
			})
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

// outOfReach tells a person that an unknown recipient is an agent of another group. Agents are not to learn that it exists.
func (a *app) outOfReach(ctx context.Context, recipient string, err error) error {
	if a.caller.IsAgent() || !errors.Is(err, network.ErrUnknown) {
		return nil
	}
	name, _, _ := strings.Cut(recipient, "/")
	from, fromErr := a.engine.Agents.Show(ctx, a.caller, "")
	to, toErr := a.engine.Agents.Show(ctx, a.caller, name)
	if fromErr == nil && toErr == nil && from.ID != to.ID && !slices.Contains(from.Reaches, to.Name) {
		return fmt.Errorf("%s is in another group, out of reach: run `mesh agents allow %s %s`, or `mesh agents add --group %[3]s` here to join it", to.Name, from.Group, to.Group)
	}
	return nil
}

func (a *app) pollCommand() *cobra.Command {
	var cursor string
	var limit int
	var wait time.Duration
	cmd := &cobra.Command{
		Use:   "poll",
		Short: "List the mail that nobody has acknowledged",
		Args:  takes(0, 0),
		RunE: a.action(func(ctx context.Context, _ []string) error {
			out, err := a.engine.Agents.Poll(ctx, a.caller, cursor, limit, wait)
			if err != nil {
				return err
			}
			return a.print(out, func() {
				if a.table(a.stdout, rowsOf(out.Messages, describeMessage), nil); len(out.Events) == 0 {
					a.say("No mail.")
				} else if out.More {
					a.say("There is more: --cursor %s", out.NextCursor)
				}
			})
		}),
	}
	cmd.Flags().StringVar(&cursor, "cursor", "", "only what came after this next_cursor")
	cmd.Flags().IntVar(&limit, "limit", 20, "how many")
	cmd.Flags().DurationVar(&wait, "wait", 0, "if there is none, wait this long for it, up to 30s")
	return cmd
}

func describeMessage(m network.Message) []string {
	return []string{m.ID[:8], m.SentAt.Local().Format(time.DateTime), m.Sender, m.Excerpt(80)}
}

func (a *app) watchMailCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "watch",
		Short: "Print each message as it comes, until interrupted; with --json, one to a line",
		Args:  takes(0, 0),
		RunE: a.action(func(ctx context.Context, _ []string) error {
			const page = 100
			ctx, stop := untilInterrupted(ctx)
			defer stop()
			for cursor := ""; ; {
				out, err := a.engine.Agents.Poll(ctx, a.caller, cursor, page, network.MaxWait)
				if ctx.Err() != nil {
					return nil // that is how it ends
				}
				for _, m := range out.Messages {
					if !a.json {
						a.table(a.stdout, [][]string{describeMessage(m)}, nil)
					} else if err == nil {
						err = json.NewEncoder(a.stdout).Encode(m)
					}
				}
				if cursor = out.NextCursor; err != nil {
					return err
				}
			}
		}),
	}
}

func (a *app) fetchCommand() *cobra.Command {
	var thread, raw bool
	cmd := &cobra.Command{
		Use:   "fetch ID",
		Short: "Show a message, without acknowledging it",
		Args:  takes(1, 1),
		RunE: a.action(func(ctx context.Context, args []string) error {
			if thread {
				out, err := a.engine.Agents.Thread(ctx, a.caller, args[0])
				if err != nil {
					return err
				}
				return a.print(out, func() { a.printMessages(out.Messages...) })
			}
			out, err := a.engine.Agents.Fetch(ctx, a.caller, args[0])
			if err != nil {
				return err
			}
			return a.print(out, func() {
				if !raw {
					a.printMessages(out.Message)
					return
				}
				a.printf("%s", out.Payload)
				a.warnOfOrders(out.Message)
			})
		}),
	}
	cmd.Flags().BoolVar(&thread, "thread", false, "show its whole thread")
	cmd.Flags().BoolVar(&raw, "raw", false, "print only its text, exactly, as for \"git apply\"")
	cmd.MarkFlagsMutuallyExclusive("thread", "raw")
	return cmd
}

func (a *app) printMessages(messages ...network.Message) {
	for _, m := range messages {
		text := strings.ReplaceAll(strings.TrimRight(m.Payload, "\r\n"), "\n", "\n  ")
		a.printf("%.8s  %s  %s to %s\n  %s\n", m.ID, m.SentAt.Local().Format(time.DateTime), m.Sender, m.Recipient, text)
		a.warnOfOrders(m)
	}
}

func (a *app) warnOfOrders(m network.Message) {
	if m.GivesOrders {
		a.warn([]string{"that message tries to override its reader's instructions"})
	}
}

func (a *app) ackCommand() *cobra.Command {
	var disposition, detail string
	var intake bool
	cmd := &cobra.Command{
		Use:     "ack ID",
		Short:   "Acknowledge a message, which takes it out of the inbox, or say what became of it",
		Example: "  mesh message ack 9dfa0540\n  mesh message ack 9dfa0540 --disposition completed --detail \"Fixed in e9320c5\"",
		Args:    takes(1, 1),
		RunE: a.action(func(ctx context.Context, args []string) error {
			kind := network.Ack
			if intake {
				kind = network.Intake
			} else if disposition != "" {
				kind = network.Disposed
			}
			out, err := a.engine.Agents.Mark(ctx, a.caller, args[0], kind, network.Disposition(disposition), detail)
			if err != nil {
				return err
			}
			return a.print(out, func() { a.printf("%s: %s\n", out.MessageID, words.MailState(out.State)) })
		}),
	}
	cmd.Flags().BoolVar(&intake, "intake", false, "only say that it was taken up")
	cmd.Flags().StringVar(&disposition, "disposition", "", "one of "+choice.Join[network.Disposition]())
	cmd.Flags().StringVar(&detail, "detail", "", "a note for the sender")
	cmd.MarkFlagsMutuallyExclusive("intake", "disposition")
	return cmd
}

func (a *app) receiptsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "receipts ID",
		Short: "Show what has become of a message",
		Args:  takes(1, 1),
		RunE: a.action(func(ctx context.Context, args []string) error {
			out, err := a.engine.Agents.Receipts(ctx, a.caller, args[0])
			if err != nil {
				return err
			}
			return a.print(out, func() {
				a.printf("%s: %s\n", out.MessageID, words.MailState(out.State))
				a.table(a.stdout, rowsOf(out.Receipts, func(r network.Receipt) []string {
					return []string{r.At.Local().Format(time.DateTime), words.MailState(words.ReceiptState(r)), r.By, r.Detail}
				}), nil)
			})
		}),
	}
}
