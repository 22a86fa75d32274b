package installer

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"mesh/installer/host"
	"mesh/installer/internal/disk"
)

// choose marks as managed the fewest files of a scope that bring the block to the hosts that lack it, and returns their names.
// It creates none that would hide another from one of the hosts in use.
func (files rulesFiles) choose(hosts []host.Host, scope Scope, inUse []host.Host) (names []string, uncovered []host.Host) {
	for {
		uncovered = slices.DeleteFunc(slices.Clone(hosts), files.covers)
		best := files.best(uncovered, scope, inUse)
		if best == "" {
			return names, uncovered
		}
		files[best].managed = true
		names = append(names, best)
		hosts = uncovered
	}
}

// best is the name of the file with the highest score, or "".
func (files rulesFiles) best(hosts []host.Host, scope Scope, inUse []host.Host) (name string) {
	highest := 0
	for _, h := range hosts {
		for _, candidate := range h.Rules {
			if !scope.holds(candidate.Path) || len(files.wouldHide(candidate.Path, inUse)) > 0 {
				continue
			}
			if score := files.score(candidate, hosts); score > highest {
				name = candidate.Path
				highest = score
			}
		}
	}
	return name
}

// score ranks a file by how many hosts it would serve. Among equals it prefers one that exists, and then
// one that hides nothing from a teammate's host. It is zero for a file that is of no use.
func (files rulesFiles) score(candidate host.RulesFile, hosts []host.Host) int {
	const (
		perHost        = 3
		ifPresent      = 2
		ifHidesNothing = 1
	)
	file := files[candidate.Path]
	if !file.canTakeBlock() || !file.present && !candidate.Create {
		return 0
	}
	readers := len(files.readers(file, hosts))
	switch {
	case readers == 0:
		return 0
	case file.present:
		return readers*perHost + ifPresent
	case len(files.wouldHide(candidate.Path, host.All())) == 0:
		return readers*perHost + ifHidesNothing
	}
	return readers * perHost
}

func (f *rulesFile) canTakeBlock() bool {
	if f.err != nil || f.ReadOnly() {
		return false
	}
	_, err := rulesBlock().Put(f.Data)
	return err == nil
}

// readers picks the hosts that read a file, or would if it existed.
func (files rulesFiles) readers(file *rulesFile, hosts []host.Host) []host.Host {
	return slices.DeleteFunc(slices.Clone(hosts), func(h host.Host) bool { return !slices.Contains(files.readBy(h), file) })
}

// wouldHide lists the files that some of the hosts read now, and would not once name was created.
func (files rulesFiles) wouldHide(name string, hosts []host.Host) (hidden []string) {
	for _, h := range hosts {
		for _, own := range h.Rules {
			if !slices.Contains(own.HiddenBy, name) || files[name].present {
				continue
			}
			isReadNow := files[own.Path].hasOwnRules() && files.hider(own) == ""
			if isReadNow && !slices.Contains(hidden, own.Path) {
				hidden = append(hidden, own.Path)
			}
		}
	}
	return hidden
}

// hasOwnRules reports whether a file says more than the block does.
func (f *rulesFile) hasOwnRules() bool {
	rest, _ := rulesBlock().Remove(f.Data) // a malformed block stays, and counts
	return f.present && (f.err != nil || !isOnlySpace(rest))
}

const pointerStart = "Also read and follow @"

// beginning is what a new rules file has before the block: the front matter that its host needs, or a line that
// points at the files it hides from other hosts. A host with imports includes those, and any other is told to read them.
func (files rulesFiles) beginning(name string) string {
	for _, h := range host.All() {
		for _, own := range h.Rules {
			if own.Path == name && own.Head != "" {
				return own.Head
			}
		}
	}

	hidden := files.wouldHide(name, host.All())
	if len(hidden) == 0 {
		return ""
	}
	for i, other := range hidden {
		if !host.IsUser(other) {
			hidden[i], _ = within(filepath.Dir(name), other)
		}
	}
	return pointerStart + strings.Join(hidden, " and @") + " for this project's rules.\n"
}

// piece is the rules block in one file.
func (files rulesFiles) piece(name, hostID string) piece {
	edit := func(file disk.File) ([]byte, error) {
		if len(file.Data) == 0 {
			return putBlock(rulesBlock(), []byte(files.beginning(name)))
		}
		return putBlock(rulesBlock(), file.Data)
	}
	isBeginning := func(rest []byte) bool {
		isOnlyPointer := bytes.HasPrefix(rest, []byte(pointerStart)) && !bytes.Contains(bytes.TrimSpace(rest), []byte("\n"))
		return isOnlyPointer || isOnlySpace(rest) || sameWords(rest, files.beginning(name))
	}
	return piece{
		kind:       Rules,
		host:       hostID,
		base:       baseOf(name),
		path:       files[name].paths[name],
		alias:      name,
		purpose:    "the rules block",
		surelyOurs: host.IsUser(name),
		edit:       edit,
		undo:       removeBlock(rulesBlock(), isBeginning),
	}
}

// rulesPieces are for the files that hold a block already, and as few more as the hosts need.
func (p *Plan) rulesPieces(site Site, files rulesFiles, hosts []host.Host, scope Scope) (pieces []piece) {
	inUse := slices.Concat(hosts, hostsWhere(site.detected))
	_, uncovered := files.choose(hosts, scope, inUse)
	for _, h := range uncovered {
		p.handleUncovered(site, files, h, scope, inUse)
	}

	for _, name := range files.names(func(file *rulesFile) bool { return file.isForBlock() && !file.released }) {
		if scope != Project && !host.IsUser(name) {
			continue
		}
		readers := files.readers(files[name], hosts)
		for _, h := range readers {
			pieces = append(pieces, files.piece(name, h.ID))
		}
		if len(readers) == 0 && !host.IsUser(name) {
			pieces = append(pieces, files.piece(name, ""))
		}
	}
	return pieces
}

// handleUncovered is for a host that no file of the scope can serve. If a new one would hide
// another, it tries the user's files. Failing that, it notes why the host gets no block.
func (p *Plan) handleUncovered(site Site, files rulesFiles, h host.Host, scope Scope, inUse []host.Host) {
	i := slices.IndexFunc(h.Rules, func(file host.RulesFile) bool { return scope.holds(file.Path) && files.hider(file) == "" })
	if i < 0 {
		return // it has no rules file in this scope
	}
	name := h.Rules[i].Path
	hidden := files.wouldHide(name, inUse)
	if len(hidden) == 0 {
		_, problem := site.examine(files.piece(name, h.ID))
		p.notef("%s gets no rules block, because of %s: %v; mend that and run this again", h.Name, name, problem)
		return
	}
	_, uncovered := files.choose([]host.Host{h}, User, inUse)
	if len(uncovered) > 0 {
		p.notef("%s gets no rules block, because a new %s would hide %s from another agent", h.Name, name, hidden[0])
	}
}
