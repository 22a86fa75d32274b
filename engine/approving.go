package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"mesh/engine/caller"
	"mesh/engine/config"
	"mesh/engine/network"
	"mesh/engine/network/discover"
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
type ManifestWriter func(ctx context.Context, place Place, folder string, table config.Agent) error

// Approved is the agent that a folder now is.
type Approved struct {
	network.Agent
	New     bool          `json:"new"`
	Alone   bool          `json:"alone"` // it reaches no other
	Pending *PersonaOffer `json:"pending_persona,omitempty"`
	Notes   []string      `json:"notes,omitempty"`
}

func approved(net *network.Network, a network.Agent, isNew bool) (Approved, error) {
	reached, err := net.Reachable(a)
	return Approved{Agent: a, New: isNew, Alone: len(reached) == 1, Pending: personaOffer(a, discover.Read(a.Root))}, err
}

// ApproveAgent carries an approval out. Of a folder that is an agent already, it changes only what is given; if nothing is, it reads the manifest again.
func (e *Engine) ApproveAgent(ctx context.Context, c caller.Caller, in Approval, write ManifestWriter) (out Approved, err error) {
	if err := cmp.Or(e.mayManageNetwork(c, Writes), in.check(c)); err != nil {
		return out, err
	}
	place, dir, err := e.placeOfAgent(ctx, c, in.Path)
	if err != nil {
		return out, err
	}
	m := discover.Read(dir)
	var a network.Agent
	var known bool
	err = e.readNetwork(func(net *network.Network) (err error) {
		if a, known, err = agentOf(net, place, dir); err == nil {
			a, err = in.apply(net, a, known, newAgent(place, dir, m), m)
		}
		return err
	})
	if err != nil {
		return out, err
	}
	if out, err = e.register(ctx, &place, dir, a, known, in.ScanRoot); err != nil {
		return out, err
	}
	out.Notes = append(out.Notes, m.Unknown...)
	if m.Wished != "" && m.Wished != out.Namespace && out.Folder == "" && !known {
		out.Notes = append(out.Notes, fmt.Sprintf("%s names the namespace %s, which %s gets only by `mesh init --namespace %[2]s`", config.ProjectFile, m.Wished, out.Name))
	}
	if in.writesManifest(m, known) {
		table := in.edited(tableOf(out.Agent, m), out.Agent)
		if !known {
			table.ID = out.ID // a copied manifest has another project's
		}
		if err := write(ctx, place, out.Folder, table); err != nil {
			out.Notes = append(out.Notes, fmt.Sprintf("%s is registered, but a scan could not rebuild it so: %v", out.Name, err))
		}
	}
	out.Pending = personaOffer(out.Agent, discover.Read(dir))
	return out, nil
}

func (in Approval) check(c caller.Caller) error {
	if c.IsAgent() && (in.Persona != nil || in.PersonaDigest != "") {
		return errors.New("only a person can approve a persona: ask them to run this")
	}
	return nil
}

// writesManifest leaves a known agent without a table as it is, since that was registered in stealth.
func (in Approval) writesManifest(m discover.Manifest, known bool) bool {
	edited := m.HasTable && in.Edits != Edits{} || m.Exists() && in.Persona != nil
	return !in.Stealth && m.Problem == nil && (!known || edited)
}

// placeOfAgent resolves a folder, and finds the project that it is in or else would be.
func (e *Engine) placeOfAgent(ctx context.Context, c caller.Caller, path string) (place Place, dir string, err error) {
	if dir, err = existingFolder(c, path); err != nil {
		return place, dir, err
	}
	if !e.CanBeProject(dir) {
		return place, dir, fmt.Errorf("%s cannot be an agent: name a project's folder", dir)
	}
	place, err = e.Locate(ctx, dir)
	place.Root = cmp.Or(place.Root, dir)
	return place, dir, err
}

func absolute(c caller.Caller, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(c.Dir, path)
}

func existingFolder(c caller.Caller, path string) (string, error) {
	dir, err := filepath.EvalSymlinks(absolute(c, path))
	if err == nil {
		_, err = os.ReadDir(dir)
	}
	if err != nil {
		return "", fmt.Errorf("%.200q is not a folder that can be read: check the path and its permissions", path)
	}
	return dir, nil
}

// apply works out the agent that an approval asks for, or says why it cannot be, before anything is written.
func (in Approval) apply(net *network.Network, a network.Agent, known bool, suggested network.Agent, m discover.Manifest) (_ network.Agent, err error) {
	bare := in == Approval{Path: in.Path, Stealth: in.Stealth}
	switch {
	case m.Problem != nil && (!known || bare || in.Edits != Edits{}):
		return a, m.Problem
	case !known:
		a = suggested
	case bare && m.HasTable:
		suggested.ID, suggested.Persona = a.ID, a.Persona
		if m.Table.Name == "" {
			suggested.Name = a.Name
		}
		a.Profile = suggested.Profile
	}
	if err := in.applyEdits(net, &a); err != nil {
		return a, err
	}
	if in.PersonaDigest != "" {
		if m.Persona == "" || !strings.EqualFold(in.PersonaDigest, digestOf(m.Persona)) {
			return a, errors.New("the manifest does not hold the persona of that digest: read the one that it holds with `mesh agents show`")
		}
		a.Persona = m.Persona
	}
	switch root := in.ScanRoot; {
	case in.Group != "":
		a.GroupOrigin = ""
		a.Group, err = network.CleanName("the group", in.Group)
	case !known && root == "":
		root, err = net.ScanRootAround(a.Root)
		a.GroupUnder(root)
	case !known || root != "" && a.HasDefaultGroup():
		here := suggested
		here.GroupUnder(root)
		a.Group, a.GroupOrigin = here.Group, here.GroupOrigin
	}
	return a, err
}

// register binds the agent's place and creates its store, so that hooks work there.
func (e *Engine) register(ctx context.Context, place *Place, dir string, a network.Agent, known bool, scanRoot string) (out Approved, err error) {
	if err := e.bind(ctx, place); err != nil {
		return out, err
	}
	if _, err := e.storeFor(place.Clone.Namespace, true); err != nil {
		return out, err
	}
	net, err := e.Network()
	if err != nil {
		return out, err
	}
	if !known {
		a.Clone = place.Clone.ID
	}
	rules, err := net.Rules()
	if err != nil {
		return out, fmt.Errorf("reading the rules: %w", err)
	}
	before, _, err := agentOf(net, *place, dir)
	if err != nil {
		return out, err
	}
	a, err = net.Register(a)
	if err != nil {
		return out, err
	}
	a, err = settle(net, a, *place, dir)
	if err != nil {
		return out, err
	}
	if scanRoot != "" {
		if err := net.RememberScanRoot(scanRoot); err != nil {
			return out, fmt.Errorf("remembering the scan's root: %w", err)
		}
	}
	out, err = approved(net, a, !known)
	if err != nil {
		return out, err
	}
	out.Notes, err = net.RulesAfterMove(rules, before.Group, a)
	return out, err
}
