package installer

import (
	"bytes"
	"cmp"
	"runtime"
	"slices"
	"strings"

	"mesh/installer/block"
	"mesh/installer/host"
	"mesh/installer/internal/disk"
)

// plainHookCommand only calls the binary. The first release wrote it, and it is all that every shell on Windows can run.
func plainHookCommand(binary string, call host.Call) string {
	return quote(binary) + " " + call.Args + cmp.Or(call.Ending, neverFail)
}

// hookCommand calls the binary or, once that is gone, the mesh on PATH. Without either, a starting session is told.
// It has no braces or variables, since some hosts run it in the user's shell, which may be fish.
func hookCommand(binary string, call host.Call) string {
	plain := plainHookCommand(binary, call)
	if runtime.GOOS == "windows" {
		return plain
	}
	fallback := plainHookCommand("mesh", call)
	if call.IfMissing != "" {
		fallback = strings.TrimSuffix(fallback, orSucceed) + " || echo '" + call.IfMissing + "'" + orSucceed
	}
	return strings.TrimSuffix(plain, orSucceed) + "; test -x " + quote(binary) + " && exit 0; " + fallback
}

const orSucceed = " || exit 0"

// isOwnCommand reports whether Mesh wrote a command, for whichever binary.
func isOwnCommand(command string, call host.Call) bool {
	binary := firstWord(command)
	return command == hookCommand(binary, call) || command == plainHookCommand(binary, call)
}

// hostHooks are a host's pieces of the kind SessionHook or GuardHook: one for each script, or one for its list of entries.
func (s Site) hostHooks(h host.Host, kind Kind, choose binaryChoice) (pieces []piece) {
	isGuard := kind == GuardHook
	calls := h.Calls(isGuard)
	if len(calls) == 0 {
		return nil
	}
	scriptsFor := func(binary string) []host.Script {
		return h.Scripts(binary, func(call host.Call) string { return hookCommand(binary, call) }, isGuard)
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
	p.byHand = "add a " + first.Name + " hook that runs: " + plainHookCommand(s.Binary, first)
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
