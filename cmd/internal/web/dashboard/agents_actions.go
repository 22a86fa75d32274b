package dashboard

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mesh/engine/field"
	"mesh/engine/network"
	"mesh/engine/ops/agents"
)

func allowAccess(r *request) (string, error) {
	return setAccess(r, true, "The group %s may now write to %s")
}

func denyAccess(r *request) (string, error) {
	return setAccess(r, false, "The group %s may no longer write to %s")
}

func setAccess(r *request, allowed bool, noticeFormat string) (string, error) {
	rule := network.Rule{From: r.Value("from"), To: r.Value("to")}
	before, err := r.engine.Agents.Topology(r.caller)
	if err != nil {
		return "", err
	}
	out, err := r.engine.Agents.SetAccess(r.caller, agents.Access{Rule: rule, Allowed: allowed})
	if err != nil {
		return "", err
	}
	r.canUndo("Changed a rule", func(r *request) error {
		_, err := r.engine.Agents.SetAccess(r.caller, agents.Access{Rule: rule, Allowed: slices.Contains(before.Rules, rule)})
		return err
	})
	return fmt.Sprintf(noticeFormat, out.From, out.To), nil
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
	back := agents.Approval{Path: agent.Root}
	if group := r.Value("group"); group != agent.Group {
		change.Group = group
		back.Group = agent.Group
	}
	if mode := cmp.Or(r.Value("mode"), string(agent.ResponseMode)); mode != string(agent.ResponseMode) {
		change.ResponseMode = &mode
		back.ResponseMode = new(string(agent.ResponseMode))
	}
	if change == (agents.Approval{}) {
		return "Nothing was changed", nil
	}
	change.Path = agent.Root
	out, err := r.engine.Agents.Approve(r.ctx, r.caller, change, r.writeManifest)
	if err != nil {
		return "", err
	}
	r.canUndo("Changed an agent", func(r *request) error {
		now, err := r.engine.Agents.Show(r.ctx, r.caller, out.Name)
		if err != nil {
			return err
		}
		if !stillHas(now, change) {
			return field.ErrChangedSince
		}
		_, err = r.engine.Agents.Approve(r.ctx, r.caller, back, r.writeManifest)
		return err
	})
	return withNotes("Saved "+out.Name, out.Notes), nil
}

// stillHas reports whether an agent is as a change left it.
func stillHas(agent agents.Detail, change agents.Approval) bool {
	if change.Group != "" && !strings.EqualFold(change.Group, agent.Group) {
		return false
	}
	return change.ResponseMode == nil || *change.ResponseMode == string(agent.ResponseMode)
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
	if err != nil {
		return "", err
	}
	return withNotes("Removed "+agent.Name+". Its files and memories stay", out.Notes), nil
}
