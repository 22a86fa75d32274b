package cli

import (
	"bytes"
	"context"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"mesh/engine/audit"
	"mesh/engine/ops/reports"
)

func (a *app) auditCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "audit",
		Short:   "Export the log of calls",
		Example: "  mesh audit export calls.csv",
	}
	cmd.AddCommand(a.auditExportCommand())
	return cmd
}

func (a *app) auditExportCommand() *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use:   "export [FILE]",
		Short: "Write out the audit log, oldest call first",
		Args:  atMostOneArg,
		RunE: a.action(func(ctx context.Context, args []string) error {
			out, err := a.engine.Reports.Audit(ctx, a.caller, reports.AuditRequest{Limit: new(audit.Kept)})
			if err != nil {
				return err
			}
			slices.Reverse(out.Calls)
			toStdout := len(args) == 0
			if toStdout && a.json {
				return a.printJSON(out)
			}

			var encoded bytes.Buffer
			if err := writeCalls(&encoded, out.Calls, auditFormat(format, optionalArg(args))); err != nil {
				return err
			}
			if toStdout {
				_, err := encoded.WriteTo(a.stdout)
				return err
			}
			return createFile(args[0], encoded.Bytes())
		}),
	}
	cmd.Flags().StringVar(&format, "format", "", "jsonl, json or csv (default: as FILE ends, else jsonl)")
	return cmd
}

// auditFormat is the format that the flag names, or else the one that the file's extension does.
func auditFormat(flag, path string) string {
	if flag != "" {
		return strings.ToLower(flag)
	}
	switch strings.ToLower(filepath.Ext(path)) {
	case ".csv":
		return "csv"
	case ".json":
		return "json"
	}
	return "jsonl"
}

func writeCalls(w io.Writer, calls []audit.Call, format string) error {
	switch format {
	case "json":
		return json.NewEncoder(w).Encode(calls)
	case "jsonl":
		return writeJSONLines(w, calls)
	case "csv":
		return writeCallsCSV(w, calls)
	}
	return fmt.Errorf("format %.40q is not known: use jsonl, json or csv", format)
}

// writeCallsCSV need not escape spreadsheet formulas: the log holds only ids and plain names.
func writeCallsCSV(w io.Writer, calls []audit.Call) error {
	rows := [][]string{{"at", "action", "author", "session", "duration_us", "failed", "include_private", "ids"}}
	for _, c := range calls {
		rows = append(rows, []string{
			c.At.Local().UTC().Format(time.RFC3339),
			c.Action,
			c.Author,
			c.Session,
			fmt.Sprint(c.Micros),
			fmt.Sprint(c.Failed),
			fmt.Sprint(c.IncludePrivate),
			strings.Join(c.Subjects, " "),
		})
	}
	return csv.NewWriter(w).WriteAll(rows)
}
