package network

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"mesh/engine/caller"
	"mesh/engine/choice"
	"mesh/engine/guard"
	"mesh/engine/internal/store"
)

// Profile is what an agent says of itself. A manifest suggests one, and a person approves it.
type Profile struct {
	ID           string       `json:"id"`
	Name         string       `json:"name"`
	Description  string       `json:"description,omitempty"`
	Runtime      string       `json:"runtime,omitempty"`
	Capabilities []string     `json:"capabilities,omitempty"`
	ResponseMode ResponseMode `json:"response_mode"`
	Persona      string       `json:"persona,omitempty"`
}

// ResponseMode says which mail may interrupt or wake an agent. All of it reaches the brief and the next prompt.
type ResponseMode string

const (
	Always      ResponseMode = "always"
	Engaged     ResponseMode = "engaged"      // what is direct, mentions it, or is in a thread that it wrote in
	DirectOnly  ResponseMode = "direct-only"  // what is for one host or session
	MentionOnly ResponseMode = "mention-only" // what has @ and its name
	Silent      ResponseMode = "silent"
)

// Choices lists the modes.
func (ResponseMode) Choices() []ResponseMode {
	return []ResponseMode{Always, Engaged, DirectOnly, MentionOnly, Silent}
}

// Limits, in characters.
const (
	maxDescription = 300
	maxPersona     = 4000
)

// profileText is a Profile's text, once it has passed the gate.
type profileText struct{ description, capabilities, persona guard.Text }

// Check gives a profile its one spelling, or says what is wrong with it.
func (p *Profile) Check() error {
	_, err := p.guard()
	return err
}

// CheckTyped is Check for what a person has typed, which is refused rather than cut or dropped.
func (p *Profile) CheckTyped() error {
	for _, text := range append([]string{p.Description}, p.Capabilities...) {
		if guard.Bounded(text, guard.MaxText).GivesOrders() {
			return errors.New("other agents read the description and capabilities, so these may not give orders: reword them")
		}
	}
	isTooLong := func(capability string) bool { return utf8.RuneCountInString(capability) > guard.MaxTag }
	if utf8.RuneCountInString(p.Description) > maxDescription || slices.ContainsFunc(p.Capabilities, isTooLong) {
		return fmt.Errorf("a description has at most %d characters, and a capability %d: shorten it", maxDescription, guard.MaxTag)
	}
	return p.Check()
}

// guard passes the profile through the guard, in place, and returns its text for storing.
func (p *Profile) guard() (text profileText, err error) {
	p.Name, err = CleanName("the agent's name", p.Name)
	if err != nil {
		return text, err
	}
	if p.Runtime != "" {
		p.Runtime = caller.Name(p.Runtime)
	}
	if len(p.Capabilities) > guard.MaxTags || utf8.RuneCountInString(p.Persona) > maxPersona {
		return text, fmt.Errorf("an agent has at most %d capabilities, and a persona of %d characters", guard.MaxTags, maxPersona)
	}

	var capabilities []string
	for _, capability := range p.Capabilities {
		capability = guard.OneLine(guard.Quoted(capability, guard.MaxTag))
		if capability != "" {
			capabilities = append(capabilities, capability)
		}
	}
	text = profileText{
		// Other agents read these two, and often nobody wrote them for Mesh.
		description:  withoutOrders(guard.Bounded(guard.OneLine(p.Description), maxDescription)),
		capabilities: withoutOrders(guard.Bounded(strings.Join(capabilities, "\n"), guard.MaxText)),

		persona: guard.Bounded(p.Persona, guard.MaxText),
	}
	p.Description = text.description.String()
	p.Capabilities = store.SplitLines(text.capabilities.String())
	p.Persona = text.persona.String()
	return text, choice.Pick("response mode", &p.ResponseMode, Always)
}

// withoutOrders drops a text whole if it gives orders.
func withoutOrders(text guard.Text) guard.Text {
	if text.GivesOrders() {
		return guard.Text{}
	}
	return text
}
