package cli

import (
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"mesh/engine/network"
)

func (a *app) pollCommand() *cobra.Command {
	var cursor string
	var limit int
	var wait time.Duration
	cmd := &cobra.Command{
		Use:   "poll",
		Short: "List the mail that nobody has acknowledged",
		Args:  noArgs,
		RunE: a.action(func(ctx context.Context, _ []string) error {
			out, err := a.engine.Agents.Poll(ctx, a.caller, cursor, limit, wait)
			if err != nil {
				return err
			}
			return a.print(out, func() {
				a.table(a.stdout, rowsOf(out.Messages, messageRow), nil)
				if len(out.Events) == 0 {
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

func messageRow(m network.Message) []string {
	return []string{m.ID[:8], m.SentAt.Local().Format(time.DateTime), m.Sender, m.Excerpt(80)}
}

func (a *app) watchMailCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "watch",
		Short: "Print each message as it comes, until interrupted; with --json, one to a line",
		Args:  noArgs,
		RunE:  a.action(a.watchMail),
	}
}

func (a *app) watchMail(ctx context.Context, _ []string) error {
	const pageSize = 100
	ctx, stop := untilInterrupted(ctx)
	defer stop()

	cursor := ""
	for {
		page, err := a.engine.Agents.Poll(ctx, a.caller, cursor, pageSize, network.MaxWait)
		if ctx.Err() != nil {
			return nil // an interrupt is the normal way to stop
		}
		if err != nil {
			return err
		}
		if err := a.printArrivals(page.Messages); err != nil {
			return err
		}
		cursor = page.NextCursor
	}
}

func (a *app) printArrivals(messages []network.Message) error {
	if a.json {
		return writeJSONLines(a.stdout, messages)
	}
	for _, m := range messages {
		a.table(a.stdout, [][]string{messageRow(m)}, nil)
	}
	return nil
}

func (a *app) fetchCommand() *cobra.Command {
	var thread, raw bool
	cmd := &cobra.Command{
		Use:   "fetch ID",
		Short: "Show a message, without acknowledging it",
		Args:  exactArgs(1),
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
				a.warnOfInjection(out.Message)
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
		a.warnOfInjection(m)
	}
}

func (a *app) warnOfInjection(m network.Message) {
	if m.GivesOrders {
		a.warn([]string{"that message tries to override its reader's instructions"})
	}
}
