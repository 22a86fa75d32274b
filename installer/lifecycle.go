package installer

import (
	"bytes"
	"cmp"
	"maps"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"mesh/installer/block"
	"mesh/installer/host"
	"mesh/installer/internal/disk"
	"mesh/installer/splice"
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

// hostHooks are a host's pieces of the kind SessionHook or GuardHook.
func (s Site) hostHooks(h host.Host, kind Kind, choose binaryChoice) (pieces []piece) {
	calls := h.Calls(kind == GuardHook)
	if len(calls) == 0 {
		return nil
	}
	scripts := func(binary string) []host.Script {
		return h.Scripts(binary, func(call host.Call) string { return hookCommand(binary, call) }, kind == GuardHook)
	}
	for i, script := range scripts(s.Binary) {
		p := s.hookPiece(h, kind, h.Hooks.File+"/"+script.Name, calls[0])
		pieces = append(pieces, hookScript(p, func(binary string) host.Script { return scripts(binary)[i] }, choose))
	}
	if len(pieces) > 0 {
		return pieces
	}
	return []piece{s.hookEntries(s.hookPiece(h, kind, h.Hooks.File, calls[0]), h, calls, choose)}
}

func (s Site) hookPiece(h host.Host, kind Kind, file string, first host.Call) piece {
	p := s.hostPiece(h, kind, file, map[Kind]string{SessionHook: "hooks", GuardHook: "command guard"}[kind])
	p.signed, p.byHand = true, "add a "+first.Name+" hook that runs: "+plainHookCommand(s.Binary, first)
	return p
}

// hookEntries are appended and then never moved, because Codex ties its trust to a hook's position.
// A command that makes the call in any other form is the person's own.
func (s Site) hookEntries(p piece, h host.Host, calls []host.Call, choose binaryChoice) piece {
	p.binary = func(data []byte) string {
		doc, err := splice.Parse(p.alias, data)
		if err != nil {
			return ""
		}
		list, _ := h.HookEntry(calls[0], "")
		_, command := findString(doc, list, func(command string) bool { return isOwnCommand(command, calls[0]) })
		return firstWord(command)
	}
	p.edit = editConfig(p.alias, func(doc *splice.Doc) error {
		if err := fill(doc, nil, h.Hooks.Top); err != nil {
			return err
		}
		for _, call := range calls {
			if err := s.putHookEntry(doc, h, call, choose); err != nil {
				return err
			}
		}
		return nil
	})
	p.undo = undoConfig(p.alias, func(doc, was *splice.Doc) (err error) {
		list, _ := h.HookEntry(calls[0], "")
		had := doc.Get(list[0]) != nil
		for _, call := range calls {
			list, _ := h.HookEntry(call, "")
			err = cmp.Or(err, dropHooks(doc, was, list, func(command string) bool { return isOwnCommand(command, call) }))
		}
		if had && doc.Get(list[0]) == nil {
			err = cmp.Or(err, unfill(doc, was, nil, h.Hooks.Top))
		}
		return err
	})
	return p
}

func (s Site) putHookEntry(doc *splice.Doc, h host.Host, call host.Call, choose binaryChoice) error {
	list, item := h.HookEntry(call, hookCommand(choose(""), call))
	key, current := findString(doc, list, makes(call))
	if key == nil {
		return doc.Append(list, item)
	}
	binary := choose(firstWord(current))
	if !isOwnCommand(current, call) || current == hookCommand(binary, call) {
		return nil
	}
	// A host that has the person approve each command would skip a renewed one until they do.
	mayRenew := s.renewsHooks && h.Trust.Hooks == ""
	if current == plainHookCommand(binary, call) && !mayRenew {
		return nil
	}
	return doc.Set(key, hookCommand(binary, call))
}

// makes tells the guard's call from the plain one, with which it starts.
func makes(call host.Call) func(command string) bool {
	return func(command string) bool {
		_, rest, found := strings.Cut(command, " "+call.Args)
		return found && !strings.HasPrefix(rest, " "+host.GuardFlag)
	}
}

// findString finds the first string, at or below key, that matches.
func findString(doc *splice.Doc, key []string, match func(string) bool) ([]string, string) {
	var names []string
	switch value := doc.Get(key...).(type) {
	case string:
		if match(value) {
			return key, value
		}
	case []any:
		for i := range value {
			names = append(names, strconv.Itoa(i))
		}
	case map[string]any:
		names = slices.Sorted(maps.Keys(value))
	}
	for _, name := range names {
		if found, text := findString(doc, append(slices.Clone(key), name), match); found != nil {
			return found, text
		}
	}
	return nil, ""
}

// dropHooks removes a list's entries for some commands, but from a group with other handlers only those handlers.
func dropHooks(doc, was *splice.Doc, list []string, match func(string) bool) error {
	for {
		key, _ := findString(doc, list, match)
		if len(key) <= len(list) {
			return nil
		}
		entry := key[:len(list)+1]
		if len(itemsAt(doc, under(entry, "hooks"))) > 1 && len(key) > len(entry)+2 {
			entry = key[:len(entry)+2]
		}
		if err := drop(doc, was, entry); err != nil {
			return err
		}
	}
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
