package setup

import (
	"mesh/engine/ops/agents"
	"mesh/engine/ops/codemap"
	"mesh/engine/registry"
	"mesh/installer"
)

// Options are the choices of `mesh init` and `mesh install`.
type Options struct {
	installer.Options
	DryRun       bool
	Yes          bool // agree to the plan and to every offer
	Apply        bool // agree to the plan, but take up no offer
	NoWatch      bool
	NoCapture    bool
	NoAllowTools bool  // hosts go on asking before each of Mesh's tools
	Wake         *bool // whether mail wakes idle sessions; nil leaves the setting as it is
}

// MakesOffers reports whether the person is asked about anything beyond the plan.
func (o Options) MakesOffers() bool { return o.Yes || !o.Apply }

// Report is what an install did, or would do.
type Report struct {
	Root      string           `json:"root,omitempty"`
	Namespace string           `json:"namespace,omitempty"`
	Agent     *agents.Approved `json:"agent,omitempty"`
	*installer.Plan
	Applied bool `json:"applied"`
	InGit   bool `json:"-"`
	registry.Consent
	Introduction codemap.Introduction `json:"repository,omitzero"`
}
