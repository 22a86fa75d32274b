package engine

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

func personaOffer(a network.Agent, m discover.Manifest) *PersonaOffer {
	if m.Persona == a.Persona || m.Problem != nil || !m.Exists() {
		return nil
	}
	return &PersonaOffer{m.Persona, digestOf(m.Persona), a.Persona != ""}
}

func digestOf(persona string) string {
	if persona == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(persona))
	return hex.EncodeToString(sum[:10])
}
