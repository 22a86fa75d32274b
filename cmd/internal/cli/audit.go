package cli

import (
	"bytes"
	"cmp"
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"mesh/engine/audit"
	"mesh/engine/ops/reports"
)

func (a *app) auditCommand() *cobra.Command {
	var format string
	export := &cobra.Command{
		Use:   "export [FILE]",
		Short: "Write out the audit log, oldest call first",
		Args:  takes(0, 1),
		RunE: a.action(func(ctx context.Context, args []string) error {
			out, err := a.engine.Reports.Audit(ctx, a.caller, reports.AuditRequest{Limit: new(audit.Kept)})
			if err != nil {
				return err
			}
			if slices.Reverse(out.Calls); a.json && len(args) == 0 {
				return a.print(out, nil)
			}
			if len(args) > 0 && slices.Contains([]string{".csv", ".json"}, strings.ToLower(filepath.Ext(args[0]))) {
				format = cmp.Or(format, filepath.Ext(args[0])[1:])
			}
			data, err := encodeCalls(out.Calls, strings.ToLower(cmp.Or(format, "jsonl")))
			if err != nil {
				return err
			}
			if len(args) == 0 {
				_, err = a.stdout.Write(data)
				return err
			}
			return createFile(args[0], data)
		}),
	}
	export.Flags().StringVar(&format, "format", "", "jsonl, json or csv (default: as FILE ends, else jsonl)")
	cmd := &cobra.Command{Use: "audit", Short: "Export the log of calls",
		Example: "  mesh audit export calls.csv"}
	cmd.AddCommand(export)
	return cmd
}

// encodeCalls needs no care for spreadsheet formulas: the log holds only ids and plain names.
func encodeCalls(calls []audit.Call, format string) (data []byte, err error) {
	var out bytes.Buffer
	switch format {
	case "json":
		err = json.NewEncoder(&out).Encode(calls)
	case "jsonl":
		for i := 0; i < len(calls) && err == nil; i++ {
			err = json.NewEncoder(&out).Encode(calls[i])
		}
	case "csv":
		header := []string{"at", "action", "author", "session", "duration_us", "failed", "include_private", "ids"}
		err = csv.NewWriter(&out).WriteAll(append([][]string{header}, rowsOf(calls, func(c audit.Call) []string {
			return []string{c.At.Local().UTC().Format(time.RFC3339), c.Action, c.Author, c.Session,
				fmt.Sprint(c.Micros), fmt.Sprint(c.Failed), fmt.Sprint(c.IncludePrivate), strings.Join(c.Subjects, " ")}
		})...))
	default:
		err = fmt.Errorf("format %.40q is not known: use jsonl, json or csv", format)
	}
	return out.Bytes(), err
}

// createFile never writes over a file that is there.
func createFile(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return fmt.Errorf("%w; name a new file, in a folder that exists", err)
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}
