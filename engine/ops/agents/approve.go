package agents

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"mesh/engine/caller"
	"mesh/engine/config"
	"mesh/engine/field"
	"mesh/engine/network"
	"mesh/engine/network/discover"
	"mesh/engine/project"
)

// Approval makes a folder an agent, or changes the one that it is.
type Approval struct {
	Path     string `json:"path"`
	ScanRoot string `json:"scan_root"` // of the scan that offered it, which then names its group
	Group    string `json:"group"`
	Edits
	PersonaDigest string `json:"persona_digest"` // of the manifest's persona, which the person has read and agreed to
	Stealth       bool   `json:"stealth"`        // write nothing in the folder
}

// ManifestWriter puts an [agent] table in the .mesh.toml of a folder of a place. The installer provides it.
type ManifestWriter func(ctx context.Context, place project.Place, folder string, table config.Agent) error

// Approved is the agent that a folder now is.
type Approved struct {
	network.Agent
	New     bool          `json:"new"`
	Alone   bool          `json:"alone"` // it reaches no other
	Pending *PersonaOffer `json:"pending_persona,omitempty"`
	Notes   []string      `json:"notes,omitempty"`
}

func describeApproved(net *network.Network, agent network.Agent, isNew bool) (Approved, error) {
	reachable, err := net.Reachable(agent)
	if err != nil {
		return Approved{}, err
	}
	pending := pendingPersona(agent, discover.Read(agent.Root))
	return Approved{Agent: agent, New: isNew, Alone: len(reachable) == 1, Pending: pending}, nil
}

// Approve carries an approval out. Of a folder that is an agent already, it changes only what is given.
// If nothing is, it reads the manifest again.
func (o *Ops) Approve(ctx context.Context, c caller.Caller, in Approval, writeManifest ManifestWriter) (Approved, error) {
	if err := o.checkManager(c, project.Writes); err != nil {
		return Approved{}, err
	}
	if c.IsAgent() && (in.Persona != nil || in.PersonaDigest != "") {
		return Approved{}, errors.New("only a person can approve a persona: ask them to run this")
	}
	f, err := o.folderToApprove(ctx, c, in.Path)
	if err != nil {
		return Approved{}, err
	}
	agent, known, err := o.planAgent(f, in)
	if err != nil {
		return Approved{}, err
	}

	// The project gets its namespace and store, so that hooks work there.
	f.place, err = o.places.Bind(ctx, f.place)
	if err != nil {
		return Approved{}, err
	}
	if _, err := o.projects.Stores.Create(f.place.Clone.Namespace); err != nil {
		return Approved{}, err
	}
	approved, err := o.register(f, agent, known, in.ScanRoot)
	if err != nil {
		return Approved{}, err
	}

	approved.Notes = append(approved.Notes, f.manifest.Unknown...)
	if wished := f.manifest.Wished; !known && approved.Folder == "" && wished != "" && wished != approved.Namespace {
		approved.Notes = append(approved.Notes, fmt.Sprintf("%s names the namespace %s, which %s gets only by `mesh init --namespace %[2]s`",
			config.ProjectFile, wished, approved.Name))
	}
	if in.writesManifest(f.manifest, known) {
		table := f.agentTable(approved.Agent)
		in.copyToTable(&table, approved.Agent)
		if !known {
			table.ID = approved.ID // a copied manifest has another project's
		}
		if err := writeManifest(ctx, f.place, approved.Folder, table); err != nil {
			approved.Notes = append(approved.Notes, fmt.Sprintf("%s is registered, but a scan could not rebuild it so: %v", approved.Name, err))
		}
	}
	approved.Pending = pendingPersona(approved.Agent, discover.Read(f.dir))
	return approved, nil
}

// writesManifest leaves a known agent without a table as it is, since that was registered in stealth.
func (in Approval) writesManifest(manifest discover.Manifest, known bool) bool {
	if in.Stealth || manifest.Problem != nil {
		return false
	}
	editsTable := manifest.HasTable && in.Edits != Edits{}
	editsPersona := manifest.Exists() && in.Persona != nil
	return !known || editsTable || editsPersona
}

func (o *Ops) folderToApprove(ctx context.Context, c caller.Caller, path string) (folder, error) {
	dir, err := existingFolder(c, path)
	if err != nil {
		return folder{}, err
	}
	if !o.places.CanBeProject(dir) {
		return folder{}, fmt.Errorf("%s cannot be an agent: name a project's folder", dir)
	}
	place, err := o.places.Locate(ctx, dir)
	if err != nil {
		return folder{}, err
	}
	place.Root = cmp.Or(place.Root, dir)
	return folder{dir: dir, place: place, manifest: discover.Read(dir)}, nil
}

// planAgent works out the agent that an approval asks for, or says why it cannot be, before anything is written.
func (o *Ops) planAgent(f folder, in Approval) (agent network.Agent, known bool, err error) {
	net, done, err := o.places.ExistingNetwork()
	if err != nil {
		return agent, false, err
	}
	defer done()
	agent, known, err = f.registeredAgent(net)
	if err != nil {
		return agent, false, err
	}

	rereads := in == Approval{Path: in.Path, Stealth: in.Stealth}
	needsManifest := !known || rereads || in.Edits != Edits{}
	switch {
	case needsManifest && f.manifest.Problem != nil:
		return agent, known, f.manifest.Problem
	case !known:
		agent = f.newAgent()
	case rereads && f.manifest.HasTable:
		agent.Profile = rereadProfile(agent, f.manifest)
	}
	if err := in.applyTo(&agent, net); err != nil {
		return agent, known, err
	}
	if in.PersonaDigest != "" {
		if f.manifest.Persona == "" || !strings.EqualFold(in.PersonaDigest, digestOf(f.manifest.Persona)) {
			return agent, known, errors.New("the manifest does not hold the persona of that digest: read the one that it holds with `mesh agents show`")
		}
		agent.Persona = f.manifest.Persona
	}
	err = in.chooseGroup(&agent, known, f, net)
	return agent, known, err
}

// rereadProfile takes a manifest's profile, but for what a file may not change.
func rereadProfile(agent network.Agent, manifest discover.Manifest) network.Profile {
	profile := manifest.Profile
	profile.ID = agent.ID
	profile.Persona = agent.Persona
	if manifest.Table.Name == "" {
		profile.Name = agent.Name
	}
	return profile
}

func (in Approval) chooseGroup(agent *network.Agent, known bool, f folder, net *network.Network) error {
	switch {
	case in.Group != "":
		group, err := network.CleanName("the group", in.Group)
		if err != nil {
			return field.Blame("group", err)
		}
		agent.Group = group
		agent.GroupOrigin = ""
	case !known && in.ScanRoot == "":
		root, err := net.ScanRootAround(agent.Root)
		if err != nil {
			return err
		}
		agent.GroupUnder(root)
	case !known || in.ScanRoot != "" && agent.HasDefaultGroup():
		scanned := f.newAgent()
		scanned.GroupUnder(in.ScanRoot)
		agent.Group = scanned.Group
		agent.GroupOrigin = scanned.GroupOrigin
	}
	return nil
}

// register saves the agent of a folder whose place is bound.
func (o *Ops) register(f folder, agent network.Agent, known bool, scanRoot string) (Approved, error) {
	net, err := o.places.Network()
	if err != nil {
		return Approved{}, err
	}
	rulesBefore, err := net.Rules()
	if err != nil {
		return Approved{}, fmt.Errorf("reading the rules: %w", err)
	}
	before, _, err := f.registeredAgent(net)
	if err != nil {
		return Approved{}, err
	}

	if !known {
		agent.Clone = f.place.Clone.ID
	}
	agent, err = net.Register(agent)
	if err != nil {
		return Approved{}, err
	}
	agent, err = f.adopt(net, agent)
	if err != nil {
		return Approved{}, err
	}
	if scanRoot != "" {
		if err := net.RememberScanRoot(scanRoot); err != nil {
			return Approved{}, fmt.Errorf("remembering the scan's root: %w", err)
		}
	}

	approved, err := describeApproved(net, agent, !known)
	if err != nil {
		return Approved{}, err
	}
	approved.Notes, err = net.RulesAfterMove(rulesBefore, before.Group, agent)
	return approved, err
}
