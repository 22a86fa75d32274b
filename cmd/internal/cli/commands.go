package cli

import (
	"slices"

	"github.com/spf13/cobra"
)

// listing is a command as the help lists it, before it is built.
type listing struct {
	group, name string
	build       func() *cobra.Command
}

func (a *app) listings() []listing {
	return []listing{
		{"Set-up", "init", a.initCommand},
		{"Set-up", "install", a.installCommand},
		{"Set-up", "uninstall", a.uninstallCommand},
		{"Set-up", "setup", a.setupCommand},
		{"Set-up", "status", a.statusCommand},
		{"Set-up", "doctor", a.doctorCommand},
		{"Memory", "add", a.addCommand},
		{"Memory", "ask", a.askCommand},
		{"Memory", "inspect", a.inspectCommand},
		{"Memory", "update", a.updateCommand},
		{"Memory", "forget", a.forgetCommand},
		{"Memory", "move", a.moveCommand},
		{"Memory", "history", a.historyCommand},
		{"Memory", "context", a.contextCommand},
		{"Memory", "patterns", a.patternsCommand},
		{"Memory", "digest", a.digestCommand},
		{"Review", "capture", a.captureCommand},
		{"Review", "review", a.reviewCommand},
		{"Review", "check", a.checkCommand},
		{"Review", "conflicts", a.conflictsCommand},
		{"Review", "approve", a.approveCommand},
		{"Review", "why", a.whyCommand},
		{"Review", "audit", a.auditCommand},
		{"Tasks", "task", a.taskCommand},
		{"Tasks", "brief", a.briefCommand},
		{"Tasks", "log", a.logCommand},
		{"Code", "code", a.codeCommand},
		{"Code", "link", a.linkCommand},
		{"Code", "unlink", a.unlinkCommand},
		{"Agents", "agents", a.agentsCommand},
		{"Agents", "message", a.messageCommand},
		{"Data", "import", a.importCommand},
		{"Data", "export", a.exportCommand},
		{"Data", "backup", a.backupCommand},
		{"Data", "restore", a.restoreCommand},
		{"Data", "namespaces", a.namespacesCommand},
		{"Data", "team", a.teamCommand},
		{"Data", "encrypt-db", a.encryptCommand},
		{"Data", "run", a.runCommand},
		{"Sidecar", "watch", a.watchCommand},
		{"Sidecar", "reconcile", a.reconcileCommand},
		{"Sidecar", "pause", a.pauseCommand},
		{"Sidecar", "resume", a.resumeCommand},
		{"Sidecar", "hook", a.hookCommand},
		{"Serve", "dashboard", a.dashboardCommand},
		{"Serve", "server", a.serverCommand},
		{"Serve", "http", a.httpCommand},
		{"Serve", "tool", a.toolCommand},
		{"", "version", a.versionCommand},
	}
}

// commandFor builds only the command that is called, if the first argument names one. Building all is a tenth of a process's start.
func (a *app) commandFor(args []string) *cobra.Command {
	if isHookCall(args) { // an agent waits for one at every step, and it needs neither the shared flags nor help
		root := &cobra.Command{Use: "mesh", CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true}}
		root.AddCommand(a.hookCommand())
		return root
	}
	all := a.listings()
	at := slices.IndexFunc(all, func(l listing) bool { return len(args) > 0 && l.name == args[0] })
	if at < 0 {
		return a.rootCommand()
	}
	return a.rootOf(all[at])
}

func isHookCall(args []string) bool { return len(args) >= 3 && args[0] == "hook" }

// Commands returns the command tree, to be described and not run.
func Commands() *cobra.Command { return new(app).rootCommand() }

func (a *app) rootCommand() *cobra.Command {
	root := a.rootOf(a.listings()...)
	root.Version = version()
	return root
}

func (a *app) rootOf(commands ...listing) *cobra.Command {
	root := &cobra.Command{
		Use:   "mesh",
		Short: "One memory, task ledger and changelog for all the coding agents on a repository",
		Example: `  mesh init
  mesh add "We use pnpm, not npm"
  mesh ask "which package manager?"
  mesh task add "Rate-limit the login endpoint"
  mesh brief`,
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	flags := root.PersistentFlags()
	flags.StringVar(&a.namespace, "namespace", "", "use this namespace, not the project's")
	flags.BoolVar(&a.json, "json", false, "print JSON")
	flags.BoolVar(&a.includePrivate, "include-private", false, "show private rows too")
	flags.BoolVar(&a.noPrivate, "no-private", false, "hide private rows (the default)")

	for _, listed := range commands {
		if listed.group != "" && !root.ContainsGroup(listed.group) {
			root.AddGroup(&cobra.Group{ID: listed.group, Title: listed.group + ":"})
		}
		cmd := listed.build()
		cmd.GroupID = listed.group
		root.AddCommand(cmd)
	}
	addUsageHelp(root)
	return root
}
