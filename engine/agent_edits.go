package engine

import (
	"fmt"
	"slices"

	"mesh/engine/config"
	"mesh/engine/network"
)

// Edits are what a person says of an agent. They count for more than its manifest.
type Edits struct {
	Name         *string   `json:"name"`
	Description  *string   `json:"description"`
	Runtime      *string   `json:"runtime"`
	Capabilities *[]string `json:"capabilities"`
	ResponseMode *string   `json:"response_mode"`
	Persona      *string   `json:"persona"`
}

func (in Edits) applyEdits(net *network.Network, a *network.Agent) error {
	take(&a.Name, in.Name)
	take(&a.Description, in.Description)
	take(&a.Runtime, in.Runtime)
	take(&a.Capabilities, in.Capabilities)
	take(&a.ResponseMode, (*network.ResponseMode)(in.ResponseMode))
	take(&a.Persona, in.Persona)
	if err := a.CheckTyped(); err != nil || in.Name == nil {
		return err
	}
	all, err := net.Agents()
	if i := slices.IndexFunc(all, func(other network.Agent) bool { return other.Name == a.Name && other.Root != a.Root }); i >= 0 {
		return fmt.Errorf("the agent in %s is called %s: give another name", all[i].Root, a.Name)
	}
	return err
}

// edited puts what the person said, as it was registered, in a table.
func (in Edits) edited(table config.Agent, a network.Agent) config.Agent {
	for field, edit := range map[*string]struct {
		given *string
		value string
	}{
		&table.Name: {in.Name, a.Name}, &table.Description: {in.Description, a.Description}, &table.Runtime: {in.Runtime, a.Runtime},
		&table.ResponseMode: {in.ResponseMode, string(a.ResponseMode)}, &table.Persona: {in.Persona, a.Persona},
	} {
		if edit.given != nil {
			*field = edit.value
		}
	}
	if in.Capabilities != nil {
		table.Capabilities = a.Capabilities
	}
	return table
}

func take[T any](field, given *T) {
	if given != nil {
		*field = *given
	}
}
