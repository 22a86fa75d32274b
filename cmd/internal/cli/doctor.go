package cli

import (
	"github.com/spf13/cobra"

	"mesh/cmd/internal/health"
	"mesh/cmd/internal/setup"
)

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check that everything works, and say how to mend what does not",
		Args:  noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			report := health.Doctor(cmd.Context(), func() (setup.Runner, error) {
				if err := a.open(); err != nil {
					return setup.Runner{}, err
				}
				return a.setupRunner(false), nil
			})

			if err := a.print(report, func() { a.printChecks(report.Checks) }); err != nil {
				return err
			}
			if report.Failed() {
				return errReported
			}
			return nil
		},
	}
}

func (a *app) printChecks(checks []health.Check) {
	rows := rowsOf(checks, func(c health.Check) []string { return []string{string(c.Verdict), c.Name, c.Detail} })
	a.table(a.stdout, rows, colourStates(0))
}
