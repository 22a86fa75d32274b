package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"mesh/engine/config"
	"mesh/engine/ops/agents"
	"mesh/engine/project"
	"mesh/engine/registry"
	"mesh/installer"
	"mesh/installer/host"
	"mesh/watcher"
)

// initOptions are the flags of `mesh init` and `mesh install`.
type initOptions struct {
	installer.Options
	dryRun    bool
	apply     bool // yes to the plan, but not to the offers
	diff      bool // show it before asking
	noWatch   bool
	noCapture bool
	askEach   bool
	wake      *bool // nil leaves the setting as it is
}

func (a *app) installFlags(cmd *cobra.Command, options *initOptions) {
	flags := cmd.Flags()
	flags.StringSliceVar(&options.Hosts, "agents", nil, "the hosts to connect: "+strings.Join(host.IDs(), ", ")+" or all (default: those found)")
	flags.BoolVarP(&a.yes, "yes", "y", false, "agree to the plan and to every offer")
	flags.BoolVar(&options.dryRun, "dry-run", false, "only show the plan and its diff")
	flags.BoolVar(&options.Guard, "guard", false, "add a hook that denies catastrophic shell commands")
	flags.BoolFunc("wake", "let mail wake your idle sessions, in every project; --wake=false ends that", func(value string) error {
		on, err := strconv.ParseBool(value)
		options.wake = &on
		return err
	})
	flags.BoolVar(&options.Force, "force", false, "replace an edited skill, and another server that is called mesh")
	flags.BoolVar(&options.askEach, "no-allow-tools", false, "let hosts go on asking before each of Mesh's tools")
}

// initReport is what an install did, or would do.
type initReport struct {
	Root      string           `json:"root,omitempty"`
	Namespace string           `json:"namespace,omitempty"`
	Agent     *agents.Approved `json:"agent,omitempty"`
	*installer.Plan
	Applied bool `json:"applied"`
	registry.Consent
}

func (a *app) initCommand() *cobra.Command {
	var options initOptions
	var stealth bool
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Set this repository up: hooks, rules block, skill and MCP entry",
		Example: `  mesh init
  mesh init --dry-run
  mesh init --agents claude-code,codex --yes`,
		Args: takes(0, 0),
		RunE: a.action(func(ctx context.Context, _ []string) error {
			if stealth {
				options.Scope = installer.Stealth
			}
			return a.printInit(a.initialise(ctx, options))
		}),
	}
	a.installFlags(cmd, &options)
	cmd.Flags().BoolVar(&stealth, "stealth", false, "write nothing in the work tree: connect the agents in your own settings")
	cmd.Flags().BoolVar(&options.noWatch, "no-watch", false, "never start the sidecar from a session")
	cmd.Flags().BoolVar(&options.noCapture, "no-capture", false, "do not propose memories from a session when its agent stops")
	return cmd
}

func (a *app) printInit(report initReport, err error) error {
	if err != nil {
		return err
	}
	return a.print(report, func() {
		if report.Applied && report.Root != "" {
			a.printf("%s is set up, in the namespace %s.\n", report.Root, report.Namespace)
			a.sayStanding(*report.Agent)
			if len(report.Steps) > 0 {
				a.say("Next, start a new session of your agent here. `mesh status` shows whether its hooks have run.")
			}
		} else if report.Applied {
			a.printf("Mesh is installed for %s.\n", strings.Join(report.Hosts, ", "))
		}
	})
}

// site describes a place to the installer.
func (a *app) site(place project.Place) (installer.Site, error) {
	binary, err := installer.StableBinary(a.getenv)
	if err != nil {
		return installer.Site{}, err
	}
	return watcher.Site(a.engine, place, binary, a.getenv)
}

// placeToSetUp is the project around the working directory, or else that folder itself.
func (a *app) placeToSetUp(ctx context.Context) (project.Place, error) {
	place, err := a.engine.Projects.Places.Locate(ctx, a.caller.Dir)
	if err != nil || place.Root != "" {
		return place, err
	}
	if place.Root, err = filepath.EvalSymlinks(a.caller.Dir); err == nil && !a.engine.Projects.Places.CanBeProject(place.Root) {
		err = fmt.Errorf("%s cannot be a project: change to a repository first", place.Root)
	}
	return place, err
}

func (a *app) initialise(ctx context.Context, options initOptions) (report initReport, err error) {
	place, err := a.placeToSetUp(ctx)
	if err != nil {
		return report, err
	}
	settings, err := config.LoadProject(place.Root)
	if err != nil {
		return report, err
	}
	namespace, note, err := a.engine.Data.ChooseNamespace(a.caller, place, settings.Namespace)
	if err != nil {
		return report, err
	}
	site, err := a.site(place)
	if err != nil {
		return report, err
	}
	if settings.Namespace == "" || a.namespace != "" {
		options.Namespace = namespace
	}
	enrolment, err := a.engine.Agents.PlanRegistration(a.caller, place, namespace)
	if err != nil {
		return report, err
	}
	options.Agent = enrolment.Table
	notes := slices.Concat(settings.Unknown, enrolment.Notes)
	if note != "" {
		notes = append(notes, note)
	}
	if place.Repo == nil {
		notes = append(notes, "This folder is not a git repository, so no commits are recorded. After `git init`, run `mesh init` again.")
	}
	first := !place.Clone.SetUp
	subject := fmt.Sprintf("For %s, in the namespace %s", place.Root, namespace)
	if !slices.Contains([]string{place.Clone.Namespace, settings.Namespace, a.namespace, a.engine.Settings.Namespace}, namespace) {
		subject = fmt.Sprintf("For %s, in a new namespace", place.Root)
		if options.dryRun {
			notes = append(notes, "a new namespace's name ends in random characters, which differ at each run; --namespace NAME chooses the name")
		}
	}
	plan, err := a.agreePlan(ctx, site, options, subject, first || namespace != place.Clone.Namespace)
	if err != nil {
		return report, err
	}
	plan.Notes = append(plan.Notes, notes...)
	report = initReport{Root: place.Root, Namespace: namespace, Plan: plan}
	if options.dryRun {
		a.warn(plan.Notes)
		return report, nil
	}
	offer := func(question string) bool { return (first || a.yes) && !options.NoHooks && a.offer(options, question) }
	report.AutoWatch = !options.noWatch &&
		(place.Clone.AutoWatch || offer("Start the sidecar with each session? It repairs hooks and rules, and keeps the model warm."))
	report.CaptureAtStop = !options.noCapture &&
		(place.Clone.CaptureAtStop || offer("Propose memories from each session when its agent stops? They stay on this machine, and wait for `mesh review`."))
	if err := a.applyPlan(ctx, place, report); err != nil {
		return report, err
	}
	agent, err := a.engine.Agents.Register(ctx, enrolment)
	if err != nil {
		return report, err
	}
	report.Agent, report.Applied = &agent, true
	if err := a.setWake(options); err != nil {
		return report, err
	}
	if first {
		report.Notes = append(report.Notes, a.offerImports(ctx, place.Root, func(question string) bool { return a.offer(options, question) })...)
	}
	if !options.apply || a.yes {
		a.offerModel(ctx)
	}
	a.warn(report.Notes)
	return report, nil
}

func (a *app) setWake(options initOptions) error {
	if options.wake == nil {
		return nil
	}
	return installer.SetSwitch(a.engine.Settings.Home, "wake_idle_sessions", *options.wake)
}

func (a *app) applyPlan(ctx context.Context, place project.Place, report initReport) error {
	place, err := a.engine.Data.AssignNamespace(ctx, a.caller, place, report.Namespace, report.Consent)
	if err != nil {
		return err
	}
	site, err := a.site(place)
	if err != nil {
		return err
	}
	if err := report.Apply(ctx, site); err != nil {
		return err
	}
	settings, _ := place.Config()
	if _, err := watcher.Reconcile(ctx, a.engine, place, site, settings, installer.Auto); err != nil {
		return err
	}
	p, err := a.engine.Projects.Open(ctx, a.caller, project.Reads)
	if err != nil {
		return err
	}
	p.Refresh(ctx) // takes in the recent history
	return nil
}

// offerModel never fails `mesh init`: everything works by keyword without it.
func (a *app) offerModel(ctx context.Context) {
	if a.engine.Embedder.Available() {
		return
	}
	err := a.installModel(ctx)
	if errors.Is(err, errNotAgreed) {
		a.say("Mesh searches by keyword until you run `mesh setup`.")
	} else if err != nil {
		a.say("Mesh searches by keyword until `mesh setup` succeeds: %v", err)
	}
}
