package cli

import (
	"context"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"mesh/engine/ops/sharing"
	"mesh/engine/team"
)

func (a *app) teamStatus(ctx context.Context, _ []string) error {
	out, err := a.engine.Sharing.Status(ctx, a.caller)
	if err != nil {
		return err
	}
	return a.print(out, func() {
		if out.Invitation != "" {
			a.printf("%s\n", out.Invitation)
			return
		}
		if !out.Joined {
			a.printf("%s is not shared; `mesh team join REMOTE` shares it.\n", out.Namespace)
			return
		}
		a.table(a.stdout, teamRows(out), faintLabels)
		a.printMembers(out.Status)
		for _, withdrawn := range out.Withdrawn {
			a.printf("%s\n", withdrawn.Notice())
		}
	})
}

func teamRows(out sharing.StatusReply) [][]string {
	synced := "never"
	if out.SyncedAt != 0 {
		synced = humanize.Time(out.SyncedAt.Local())
	}
	if out.Auto {
		synced += "; the sidecar syncs on a timer"
	}
	rows := [][]string{
		{"Namespace", out.Namespace},
		{"Remote", out.Remote},
		{"Member", out.Member},
		{"Replica", out.Replica},
		{"Last sync", synced},
		{"Changed since", countMemoriesOrTasks(out.Changed)},
		{"Needs a yes", out.Holds().Describe()},
	}
	addIf := func(applies bool, label, value string) {
		if applies {
			rows = append(rows, []string{label, value})
		}
	}
	addIf(out.Unattended, "Unattended", "each change is sent at once, and what needs a yes waits in teammates' quarantine")
	addIf(out.FailingSince != 0, "Failing since", humanize.Time(out.FailingSince.Local())+"; `mesh team sync` says why")
	addIf(out.Waiting > 0, "Waiting", countMemoriesOrTasks(out.Waiting)+"; see `mesh team review`")
	addIf(out.Declined > 0, "Declined", countMemoriesOrTasks(out.Declined))
	addIf(out.Damaged > 0, "Skipped", english.Plural(out.Damaged, "damaged batch", ""))
	return rows
}

func (a *app) printMembers(status team.Status) {
	if len(status.Members) == 0 {
		return
	}
	a.printHeading("Last synced")
	var rows [][]string
	for _, member := range status.Members {
		name := "  " + member.Name
		if member.Name == status.Member {
			name += " (you)"
		}
		rows = append(rows, []string{name, humanize.Time(member.SyncedAt.Local())})
	}
	a.table(a.stdout, rows, faintLabels)
}

func countMemoriesOrTasks(n int) string {
	return english.Plural(n, "memory or task", "memories and tasks")
}
