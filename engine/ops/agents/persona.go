package agents

import (
	"crypto/sha256"
	"encoding/hex"

	"mesh/engine/network"
	"mesh/engine/network/discover"
)

// PersonaOffer is a manifest's persona that no person has approved. Its digest approves that text and no other.
type PersonaOffer struct {
	Text    string `json:"text"` // empty if the approved one was taken out of the manifest
	Digest  string `json:"digest,omitempty"`
	Changed bool   `json:"changed"` // another text was approved
}

// pendingPersona is nil if the manifest has nothing new to approve.
func pendingPersona(agent network.Agent, manifest discover.Manifest) *PersonaOffer {
	if manifest.Persona == agent.Persona || manifest.Problem != nil || !manifest.Exists() {
		return nil
	}
	return &PersonaOffer{Text: manifest.Persona, Digest: digestOf(manifest.Persona), Changed: agent.Persona != ""}
}

func digestOf(persona string) string {
	if persona == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(persona))
	return hex.EncodeToString(sum[:10])
}
