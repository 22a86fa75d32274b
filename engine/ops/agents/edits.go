package agents

import (
	"fmt"

	"mesh/engine/config"
	"mesh/engine/network"
)

// Edits are what a person says of an agent. They count for more than its manifest. A nil field is left as it is.
type Edits struct {
	Name         *string   `json:"name"`
	Description  *string   `json:"description"`
	Runtime      *string   `json:"runtime"`
	Capabilities *[]string `json:"capabilities"`
	ResponseMode *string   `json:"response_mode"`
	Persona      *string   `json:"persona"`
}

func (e Edits) applyTo(agent *network.Agent, net *network.Network) error {
	setIfGiven(&agent.Name, e.Name)
	setIfGiven(&agent.Description, e.Description)
	setIfGiven(&agent.Runtime, e.Runtime)
	setIfGiven(&agent.Capabilities, e.Capabilities)
	setIfGiven(&agent.ResponseMode, (*network.ResponseMode)(e.ResponseMode))
	setIfGiven(&agent.Persona, e.Persona)
	if err := agent.CheckTyped(); err != nil {
		return err
	}
	if e.Name == nil {
		return nil
	}

	all, err := net.Agents()
	if err != nil {
		return err
	}
	for _, other := range all {
		if other.Name == agent.Name && other.Root != agent.Root {
			return fmt.Errorf("the agent in %s is called %s: give another name", other.Root, agent.Name)
		}
	}
	return nil
}

func setIfGiven[T any](field, given *T) {
	if given != nil {
		*field = *given
	}
}

// copyToTable puts the edited fields in a manifest's table, in the form in which they were registered.
func (e Edits) copyToTable(table *config.Agent, agent network.Agent) {
	if e.Name != nil {
		table.Name = agent.Name
	}
	if e.Description != nil {
		table.Description = agent.Description
	}
	if e.Runtime != nil {
		table.Runtime = agent.Runtime
	}
	if e.Capabilities != nil {
		table.Capabilities = agent.Capabilities
	}
	if e.ResponseMode != nil {
		table.ResponseMode = string(agent.ResponseMode)
	}
	if e.Persona != nil {
		table.Persona = agent.Persona
	}
}
