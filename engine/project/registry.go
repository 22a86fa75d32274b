package project

import (
	"mesh/engine/network"
	"mesh/engine/registry"
)

// HasRegistry reports whether anything was ever registered on this machine.
func (ps *Places) HasRegistry() bool {
	return registry.Exists(ps.settings.Home)
}

// Registry opens the registry, creating it if need be.
func (ps *Places) Registry() (*registry.Registry, error) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	if ps.registry != nil && ps.registry.Replaced() {
		_ = ps.registry.Close() // its file is gone
		ps.registry = nil
	}
	if ps.registry != nil {
		return ps.registry, nil
	}
	reg, err := registry.Open(ps.settings.Home)
	if err != nil {
		return nil, err
	}
	ps.registry = reg
	return reg, nil
}

func (ps *Places) close() error {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	if ps.registry == nil {
		return nil
	}
	return ps.registry.Close()
}

// ClonesIn lists the folders that use a namespace. It creates no registry.
func (ps *Places) ClonesIn(namespace string) ([]registry.Clone, error) {
	if !ps.HasRegistry() {
		return nil, nil
	}
	reg, err := ps.Registry()
	if err != nil {
		return nil, err
	}
	return reg.ClonesIn(namespace)
}

// Links lists the projects that a place may read.
func (ps *Places) Links(place Place) ([]registry.Link, error) {
	if place.Clone.ID == "" {
		return []registry.Link{}, nil
	}
	reg, err := ps.Registry()
	if err != nil {
		return nil, err
	}
	return reg.Links(place.Clone.ID)
}

// Network opens the agents and their mail, creating the registry if need be.
func (ps *Places) Network() (*network.Network, error) {
	reg, err := ps.Registry()
	if err != nil {
		return nil, err
	}
	return network.New(reg.DB(), ps.settings.Home), nil
}

// ExistingNetwork is Network for work that must create nothing. Where there is no registry,
// it returns an empty network in memory. Call done afterwards.
func (ps *Places) ExistingNetwork() (net *network.Network, done func(), err error) {
	if ps.HasRegistry() {
		net, err := ps.Network()
		return net, func() {}, err
	}
	empty, err := registry.Empty()
	if err != nil {
		return nil, nil, err
	}
	return network.New(empty.DB(), ps.settings.Home), func() { empty.Close() }, nil
}
