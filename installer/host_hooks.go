package installer

import (
	"bytes"
	"slices"
	"strings"

	"mesh/installer/block"
	"mesh/installer/host"
	"mesh/installer/internal/disk"
)

// hostHooks are a host's pieces of the kind SessionHook or GuardHook: one for each script, or one for its list of entries.
func (s Site) hostHooks(h host.Host, kind Kind, choose binaryChoice) (pieces []piece) {
	isGuard := kind == GuardHook
	calls := h.Calls(isGuard)
	if len(calls) == 0 {
		return nil
	}
	scriptsFor := func(binary string) []host.Script {
		return h.Scripts(binary, func(call host.Call) string { return hookCommand(h, binary, call) }, isGuard)
	}
	scripts := scriptsFor(s.Binary)
	if len(scripts) == 0 {
		p := s.hookPiece(h, kind, h.Hooks.File, calls[0])
		return []piece{s.hookEntries(p, h, calls, choose)}
	}
	for i, script := range scripts {
		p := s.hookPiece(h, kind, h.Hooks.File+"/"+script.Name, calls[0])
		pieces = append(pieces, hookScript(p, func(binary string) host.Script { return scriptsFor(binary)[i] }, choose))
	}
	return pieces
}

// allHostHooks are a host's pieces of both kinds.
func (s Site) allHostHooks(h host.Host, choose binaryChoice) []piece {
	return slices.Concat(s.hostHooks(h, SessionHook, choose), s.hostHooks(h, GuardHook, choose))
}

func (s Site) hookPiece(h host.Host, kind Kind, file string, first host.Call) piece {
	purpose := "hooks"
	if kind == GuardHook {
		purpose = "command guard"
	}
	p := s.hostPiece(h, kind, file, purpose)
	p.surelyOurs = true
	p.byHand = "add a " + first.Name + " hook that runs: " + plainHookCommand(h, s.Binary, first)
	return p
}

const scriptRemark = "calls "

// scriptBinary is the mesh that a script's marker names, or "".
func scriptBinary(script []byte) string {
	_, rest, _ := strings.Cut(string(script), " "+scriptRemark)
	binary, _, _ := strings.Cut(rest, "\n")
	return binary
}

// hookScript is a file that is all Mesh's. Its marker names the binary.
func hookScript(p piece, script func(binary string) host.Script, choose binaryChoice) piece {
	blockFor := func(binary string) block.Block {
		s := script(binary)
		return block.Block{Syntax: block.Script(s.Comment), Version: 2, Remark: scriptRemark + binary, Body: s.Body}
	}
	head := script("").Head
	p.executable = head != ""
	p.binary = scriptBinary
	p.edit = func(file disk.File) ([]byte, error) {
		ours := blockFor(choose(scriptBinary(file.Data)))
		switch {
		case len(bytes.TrimSpace(file.Data)) == 0:
			return ours.Put([]byte(head))
		case !ours.Find(file.Data).Marked:
			return nil, refusal("it is not Mesh's")
		}
		return putBlock(ours, file.Data)
	}
	p.undo = removeBlock(blockFor(""), func(rest []byte) bool { return sameWords(rest, head) })
	return p
}
