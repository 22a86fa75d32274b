package agents

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"mesh/engine/caller"
	"mesh/engine/config"
	"mesh/engine/network"
	"mesh/engine/network/discover"
	"mesh/engine/project"
)

func absolute(c caller.Caller, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(c.Dir, path)
}

// existingFolder resolves a path that the caller gave.
func existingFolder(c caller.Caller, path string) (string, error) {
	unreadable := fmt.Errorf("%.200q is not a folder that can be read: check the path and its permissions", path)
	dir, err := filepath.EvalSymlinks(absolute(c, path))
	if err != nil {
		return "", unreadable
	}
	if _, err := os.ReadDir(dir); err != nil {
		return "", unreadable
	}
	return dir, nil
}

// folder is a folder that is an agent, or could be one.
type folder struct {
	dir      string
	place    project.Place // the project that it is in, or else would be
	manifest discover.Manifest
}

// inProject is the folder's path from the top of its project.
func (f folder) inProject() string {
	return network.FolderOf(f.place.Root, f.dir)
}

// registeredAgent finds the agent of exactly this folder, which may be registered from another work tree or clone.
func (f folder) registeredAgent(net *network.Network) (agent network.Agent, found bool, err error) {
	agent, found, err = net.At(f.place.Clone.Namespace, f.place.Clone.ID, f.inProject())
	return agent, found && agent.Folder == f.inProject(), err
}

// newAgent is the agent that the folder would be. Its persona is not approved, and it has no group yet.
func (f folder) newAgent() network.Agent {
	agent := network.Agent{Profile: f.manifest.Profile, Root: f.dir, Clone: f.place.Clone.ID, Folder: f.inProject()}
	agent.Persona = ""
	return agent
}

// adopt ends a skip of the folder, and moves the agent here if its own folder is gone.
func (f folder) adopt(net *network.Network, agent network.Agent) (network.Agent, error) {
	if agent.Health() == network.Unreachable {
		agent.Clone = f.place.Clone.ID
		agent.Root = f.dir
	}
	return agent, net.Move(agent)
}

// agentTable is what the folder's manifest should say of its agent. What the file says already stays in its words.
func (f folder) agentTable(agent network.Agent) config.Agent {
	table := f.manifest.Table
	if !f.manifest.HasTable {
		table = config.Agent{Persona: cmp.Or(agent.Persona, f.manifest.Persona)}
	}
	if table.ID != "" {
		return table
	}
	table.ID = agent.ID
	table.Name = agent.Name
	table.ResponseMode = string(agent.ResponseMode)
	table.Description = cmp.Or(table.Description, agent.Description)
	table.Runtime = cmp.Or(table.Runtime, agent.Runtime)
	if len(table.Capabilities) == 0 {
		table.Capabilities = agent.Capabilities
	}
	return table
}
