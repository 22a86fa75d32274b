package lesson

const (
	// longTurn is how many edits and commands make a turn long.
	longTurn = 35
	// longChange is how many edits make the work that a commit ends long.
	longChange = 30
	// nearlyFull is the share of the context from which a host may soon compact it.
	nearlyFull = 0.75
)

// Prompted begins a turn.
func (p *Progress) Prompted(prompt Prompt) {
	evidence := prompt.evidence
	switch {
	case p.Turns == 0: // there is nothing to correct yet, and a task's own limits sound much like rules
		evidence--
	case p.InTurn: // the person broke the turn off, refused a tool, or could not wait
		evidence++
	}
	p.Turns++
	p.InTurn = true
	p.AskedInTurn = false
	p.Steps = 0
	p.IsHinted = evidence > 0
	p.HasStumbled = false
	p.leaveFailures()
	if evidence >= enoughEvidence {
		p.notice(Corrected, prompt.digest)
	}
}

// Answered ends a turn that the person has let run to its end.
func (p *Progress) Answered() { p.InTurn = false }

// Decided notes that the person has approved a plan or answered a question. which tells it from the others.
func (p *Progress) Decided(which string) {
	p.AskedInTurn = false // the person has spoken since, as with a prompt
	p.notice(Decision, digestOf(which))
}

// step counts an edit or a command. The end of a turn takes no text without forcing another,
// so a long one is asked while it is still under way.
func (p *Progress) step() {
	p.Steps++
	if p.Steps == longTurn {
		p.noticeLongWork()
	}
}

// noticeLongWork is for a session that has shown no other sign, since length alone says little.
func (p *Progress) noticeLongWork() {
	if len(p.Asked) == 0 {
		p.notice(LongWork, 0)
	}
}

// shipped notes a commit.
func (p *Progress) shipped() {
	if p.Unshipped >= longChange {
		p.noticeLongWork()
	}
	p.Unshipped = 0
}

// Filled notes what share of the model's context is in use.
func (p *Progress) Filled(share float64) {
	if share >= nearlyFull {
		p.notice(Compacting, 0)
	}
}

// Compacted notes that the host has summarised the conversation. The summary may still have the lessons, but not an earlier request.
func (p *Progress) Compacted() {
	p.AskedInTurn = false
	p.notice(Compacting, 0)
}
