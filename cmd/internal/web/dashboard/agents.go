package dashboard

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/dustin/go-humanize/english"

	"mesh/cmd/internal/words"
	"mesh/engine/network"
	"mesh/engine/ops/agents"
)

func agentsPage() page {
	scan := &lastScan{}
	return page{
		Name:  "agents",
		Title: "Agents",
		Key:   "a",
		view:  func(r *request) (any, error) { return viewAgents(r, scan) },
		actions: map[string]action{
			"allow":   allowAccess,
			"deny":    denyAccess,
			"change":  changeAgent,
			"remove":  removeAgent,
			"scan":    scan.run,
			"dismiss": scan.dismiss,
			"approve": scan.approve,
			"skip":    scan.skip,
			"persona": scan.approvePersona,
		},
	}
}

type agentsView struct {
	agents.Topology
	Graph      drawing
	Agents     []agents.Node
	New        int // agents without a session yet, which Counts leaves out
	Pager      pager
	Agent      *agents.Detail // the one that is asked for
	Scan       *scanView
	ScanFolder string // the folder that a scan is offered for
}

func (agentsView) Tone(h network.Health) string { return healthTone(h) }

// healthTone is the CSS class that colours an agent's health.
func healthTone(h network.Health) string {
	switch h {
	case network.Active:
		return "good"
	case network.Inactive:
		return "warn"
	case network.Unreachable:
		return "bad"
	}
	return ""
}

// ModeHelp says which mail interrupts an agent in a mode.
func (agentsView) ModeHelp(mode network.ResponseMode) string {
	switch mode {
	case network.Always:
		return "Any mail"
	case network.Engaged:
		return "Direct mail, mentions and its own threads"
	case network.DirectOnly:
		return "Only mail for one host or session"
	case network.MentionOnly:
		return "Only mail that mentions it"
	case network.Silent:
		return "No mail"
	}
	return ""
}

// viewAgents shows the agent that the address names, or else all of them.
func viewAgents(r *request, scan *lastScan) (any, error) {
	topology, err := r.engine.Agents.Topology(r.caller)
	if err != nil {
		return nil, err
	}
	view := agentsView{Topology: topology, Scan: scan.view(r), ScanFolder: folderAbove(r.caller.Dir)}
	name := r.Value("name")
	if name == "" {
		view.listAgents(r)
		return view, nil
	}

	agent, err := r.engine.Agents.Show(r.ctx, r.caller, name)
	if errors.Is(err, network.ErrUnknown) { // it may just have been removed
		view.listAgents(r)
		return view, nil
	}
	if err != nil {
		return nil, err
	}
	agent.Health = words.Health(agent.Health, agent.SeenAt == 0)
	view.Agent = &agent
	return view, nil
}

func (v *agentsView) listAgents(r *request) {
	const size = 25
	var all []agents.Node
	for _, group := range v.Groups {
		for i := range group.Agents {
			agent := &group.Agents[i]
			agent.Health = words.Health(agent.Health, agent.Unseen)
			if agent.Health == words.New {
				v.New++
				v.Counts.Stale--
			}
		}
		all = append(all, group.Agents...)
	}
	from := r.number("from")
	v.Agents = window(all, from, size)
	v.Pager = r.pageOf(len(v.Agents), size, len(all), from+size < len(all))
	v.Graph = drawGroups(r, v.Topology)
}

func drawGroups(r *request, t agents.Topology) drawing {
	var boxes []box
	boxOfGroup := map[string]int{}
	boxOfAgent := map[string]int{}
	for i, group := range t.Groups {
		boxes = append(boxes, groupBox(r, group.Name, group.Agents))
		boxOfGroup[group.Name] = i
		for _, agent := range group.Agents {
			boxOfAgent[agent.Name] = i
		}
	}

	var edges []edge
	connect := func(from, to int, class, hint string) {
		if from != to { // a rule may be newer than the list of groups
			edges = append(edges, edge{arrow: arrow{From: from, To: to, Class: class, Hint: hint}, weight: 1})
		}
	}
	for _, rule := range t.Rules {
		connect(boxOfGroup[rule.From], boxOfGroup[rule.To], "heavy", rule.From+" may write to "+rule.To)
	}
	for _, pair := range t.Bridges {
		connect(boxOfAgent[pair[0]], boxOfAgent[pair[1]], "mutual", pair[0]+" and "+pair[1]+" share a project")
	}
	return layOutGrid("The groups and their rules", boxes, edges)
}

func groupBox(r *request, name string, members []agents.Node) box {
	const (
		maxRows  = 6
		minWidth = 150
	)
	note := english.Plural(len(members), "agent", "")
	if len(members) > maxRows {
		note = fmt.Sprintf("%d of %s", maxRows, note)
	}
	b := newBox(name, note, "The group "+name, "")
	b.Class = "group"
	b.W = max(b.W, minWidth)
	for _, agent := range window(members, 0, maxRows) {
		b.addRow(boxRow{
			Text: agent.Name,
			Hint: agent.Name + ", " + string(agent.Health),
			Link: r.Link("agents", "name", agent.Name),
			Tone: healthTone(agent.Health),
		})
	}
	return b
}

// folderAbove is the home folder for a project that has none of its own.
func folderAbove(dir string) string {
	if dir == "" {
		return "~"
	}
	return filepath.Dir(dir)
}
