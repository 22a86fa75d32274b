package dashboard

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/dustin/go-humanize/english"

	"mesh/cmd/internal/words"
	"mesh/engine/network"
	"mesh/engine/ops/agents"
)

func agentsPage() page {
	scan := &lastScan{}
	return page{Name: "agents", Title: "Agents", Key: "a",
		view: func(r *request) (any, error) { return viewAgents(r, scan) },
		actions: map[string]func(*request) (string, error){
			"allow": setAccess(true), "deny": setAccess(false), "change": changeAgent, "remove": removeAgent,
			"scan": scan.run, "dismiss": scan.dismiss, "approve": scan.approve, "skip": scan.skip, "persona": scan.approvePersona,
		}}
}

type agentsView struct {
	agents.Topology
	Graph  drawing
	Agents []agents.Node
	New    int // agents without a session yet, which Counts leaves out
	Pager  pager
	Agent  *agents.Detail // the one that is asked for
	Scan   *scanView
	Around string // the folder that a scan is offered for
}

func (agentsView) Tone(h network.Health) string { return healthTone(h) }

func healthTone(h network.Health) string {
	return map[network.Health]string{network.Active: "good", network.Inactive: "warn", network.Unreachable: "bad"}[h]
}

// Means says which mail interrupts an agent in a mode.
func (agentsView) Means(mode network.ResponseMode) string {
	return map[network.ResponseMode]string{
		network.Always: "Any mail", network.Engaged: "Direct mail, mentions and its own threads", network.DirectOnly: "Only mail for one host or session",
		network.MentionOnly: "Only mail that mentions it", network.Silent: "No mail",
	}[mode]
}

func viewAgents(r *request, scan *lastScan) (any, error) {
	const size = 25
	topology, err := r.engine.Agents.Topology(r.caller)
	v := agentsView{Topology: topology, Scan: scan.view(r), Around: filepath.Dir(r.caller.Dir)}
	if name := r.Value("name"); name != "" && err == nil {
		agent, err := r.engine.Agents.Show(r.ctx, r.caller, name)
		if !errors.Is(err, network.ErrUnknown) { // it may just have been removed
			agent.Health, v.Agent = words.Health(agent.Health, agent.SeenAt == 0), &agent
			return v, err
		}
	}
	var all []agents.Node
	for _, group := range v.Groups {
		for i := range group.Agents {
			a := &group.Agents[i]
			if a.Health = words.Health(a.Health, a.Unseen); a.Health == words.New {
				v.New, v.Counts.Stale = v.New+1, v.Counts.Stale-1
			}
		}
		all = append(all, group.Agents...)
	}
	from := min(r.number("from"), len(all))
	v.Agents = all[from:min(from+size, len(all))]
	v.Pager = r.pageOf(len(v.Agents), size, len(all), from+size < len(all))
	v.Graph = drawGroups(r, topology)
	return v, err
}

func drawGroups(r *request, t agents.Topology) drawing {
	const shown = 6
	var boxes []box
	groupAt, agentAt := map[string]int{}, map[string]int{}
	for i, group := range t.Groups {
		note := english.Plural(len(group.Agents), "agent", "")
		if len(group.Agents) > shown {
			note = fmt.Sprintf("%d of %s", shown, note)
		}
		b := newBox(group.Name, note, "The group "+group.Name, "")
		b.Class, b.W, groupAt[group.Name] = "group", max(b.W, 150), i
		for n, a := range group.Agents {
			if agentAt[a.Name] = i; n < shown {
				b.addRow(boxRow{Text: a.Name, Hint: a.Name + ", " + string(a.Health), Link: r.Link("agents", "name", a.Name), Tone: healthTone(a.Health)})
			}
		}
		boxes = append(boxes, b)
	}
	var ties []tie
	for _, rule := range t.Rules {
		ties = append(ties, tie{arrow{From: groupAt[rule.From], To: groupAt[rule.To], Class: "heavy", Hint: rule.From + " may write to " + rule.To}, 1})
	}
	for _, pair := range t.Bridges {
		ties = append(ties, tie{arrow{From: agentAt[pair[0]], To: agentAt[pair[1]], Class: "mutual", Hint: pair[0] + " and " + pair[1] + " share a project"}, 1})
	}
	// A rule may be newer than the list of groups.
	return lattice("The groups and their rules", boxes, slices.DeleteFunc(ties, func(t tie) bool { return t.From == t.To }))
}

func setAccess(allowed bool) func(*request) (string, error) {
	return func(r *request) (string, error) {
		out, err := r.engine.Agents.SetAccess(r.caller, agents.Access{Rule: network.Rule{From: r.Value("from"), To: r.Value("to")}, Allowed: allowed})
		if allowed {
			return fmt.Sprintf("The group %s may now write to %s", out.From, out.To), err
		}
		return fmt.Sprintf("The group %s may no longer write to %s", out.From, out.To), err
	}
}

// postedAgent is the agent that a form names. To the engine, no name would mean this folder's.
func postedAgent(r *request) (agents.Detail, error) {
	name, err := network.CleanName("the agent", r.Value("name"))
	if err != nil {
		return agents.Detail{}, err
	}
	return r.engine.Agents.Show(r.ctx, r.caller, name)
}

// changeAgent passes on only what differs, since a new mode is written to the manifest.
func changeAgent(r *request) (string, error) {
	agent, err := postedAgent(r)
	if err != nil {
		return "", err
	}
	var change agents.Approval
	if group := r.Value("group"); group != agent.Group {
		change.Group = group
	}
	if mode := cmp.Or(r.Value("mode"), string(agent.ResponseMode)); mode != string(agent.ResponseMode) {
		change.ResponseMode = &mode
	}
	if change == (agents.Approval{}) {
		return "Nothing was changed", nil
	}
	change.Path = agent.Root
	out, err := r.engine.Agents.Approve(r.ctx, r.caller, change, r.writeManifest)
	return withNotes("Saved "+out.Name, out.Notes), err
}

func removeAgent(r *request) (string, error) {
	agent, err := postedAgent(r)
	if err != nil {
		return "", err
	}
	out, err := r.engine.Agents.Remove(r.ctx, r.caller, agent.ID, func(now agents.Detail) error {
		if now.OpenMail > r.number("open") {
			return fmt.Errorf("%s has got mail since you were asked: look at it, or remove it again", now.Name)
		}
		return nil
	})
	return withNotes("Removed "+agent.Name+". Its files and memories stay", out.Notes), err
}
