package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"mesh/cmd/internal/words"
	"mesh/engine/choice"
	"mesh/engine/network"
)

func (a *app) messageCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:        "message",
		Short:      "Send and read mail as the agent of this folder",
		SuggestFor: []string{"mail", "inbox"},
		Example: `  mesh message send frontend "The login route now returns 201"
  mesh message poll --wait 30s
  mesh message fetch 9dfa0540 --thread
  mesh message ack 9dfa0540
  mesh message receipts 9dfa0540`,
	}
	cmd.AddCommand(
		a.sendCommand(),
		a.pollCommand(),
		a.fetchCommand(),
		a.ackCommand(),
		a.receiptsCommand(),
		a.watchMailCommand(),
	)
	return cmd
}

func (a *app) ackCommand() *cobra.Command {
	var disposition, detail string
	var intake bool
	cmd := &cobra.Command{
		Use:     "ack ID",
		Short:   "Acknowledge a message, which takes it out of the inbox, or say what became of it",
		Example: "  mesh message ack 9dfa0540\n  mesh message ack 9dfa0540 --disposition completed --detail \"Fixed in e9320c5\"",
		Args:    exactArgs(1),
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
		Args:  exactArgs(1),
		RunE: a.action(func(ctx context.Context, args []string) error {
			out, err := a.engine.Agents.Receipts(ctx, a.caller, args[0])
			if err != nil {
				return err
			}
			return a.print(out, func() {
				a.printf("%s: %s\n", out.MessageID, words.MailState(out.State))
				a.table(a.stdout, rowsOf(out.Receipts, func(r network.Receipt) []string {
					return []string{
						r.At.Local().Format(time.DateTime),
						words.MailState(words.ReceiptState(r)),
						r.By,
						r.Detail,
					}
				}), nil)
			})
		}),
	}
}
