package installer

import (
	"strings"

	"mesh/installer/host"
	"mesh/installer/shell"
	"mesh/installer/splice"
)

// hookEntries completes a piece for a host that lists its hooks in a JSON file. Entries are appended and then never moved,
// because Codex ties its trust to a hook's position. A command that makes the call in any other form is the person's own.
func (s Site) hookEntries(p piece, h host.Host, calls []host.Call, choose binaryChoice) piece {
	p.binary = func(data []byte) string {
		doc, err := splice.Parse(p.alias, data)
		if err != nil {
			return ""
		}
		_, command := findString(doc, hookList(h, calls[0]), func(command string) bool { return isOwnCommand(h, command, calls[0]) })
		return shell.FirstWord(command)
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
	p.undo = undoConfig(p.alias, func(doc, was *splice.Doc) error { return removeHookEntries(doc, was, h, calls) })
	return p
}

// hookList is the key of the list that a call's entry is in.
func hookList(h host.Host, call host.Call) []string {
	list, _ := h.HookEntry(call, "")
	return list
}

// removeHookEntries also removes the settings beside the entries, once the last hook in the file has gone.
func removeHookEntries(doc, was *splice.Doc, h host.Host, calls []host.Call) error {
	allHooks := hookList(h, calls[0])[0]
	hadHooks := doc.Get(allHooks) != nil
	for _, call := range calls {
		isOwn := func(command string) bool { return isOwnCommand(h, command, call) }
		if err := dropHooks(doc, was, hookList(h, call), isOwn); err != nil {
			return err
		}
	}
	if hadHooks && doc.Get(allHooks) == nil {
		return unfill(doc, was, nil, h.Hooks.Top)
	}
	return nil
}

// putHookEntry adds the entry for a call, or brings Mesh's own up to date.
func (s Site) putHookEntry(doc *splice.Doc, h host.Host, call host.Call, choose binaryChoice) error {
	if onWindows && !shell.IsPortable(call) {
		return nil
	}
	list, item := h.HookEntry(call, hookCommand(h, choose(""), call))
	key, current := findString(doc, list, makesCall(call))
	if key == nil {
		return doc.Append(list, item)
	}
	matcher := under(key[:len(list)+1], "matcher")
	if call.FormerMatcher != "" && isOwnCommand(h, current, call) && doc.Holds(matcher, call.FormerMatcher) {
		if err := doc.Set(matcher, call.Matcher); err != nil {
			return err
		}
	}
	binary := choose(shell.FirstWord(current))
	wanted := hookCommand(h, binary, call)
	if !isOwnCommand(h, current, call) || current == wanted {
		return nil
	}
	// On Windows the earlier form does not work, and Copilot's is under the key of another shell.
	if onWindows && current == earlierHookCommand(shell.FirstWord(current), call) {
		if err := dropHooks(doc, doc, list, func(command string) bool { return command == current }); err != nil {
			return err
		}
		return doc.Append(list, item)
	}
	// A host that has the person approve each command would skip a renewed one until they do.
	mayRenew := s.renewsHooks && h.Trust.Hooks == ""
	if current == earlierHookCommand(binary, call) && !mayRenew {
		return nil
	}
	return doc.Set(key, wanted)
}

// makesCall matches the commands that make a call. One with a flag starts with the plain one, and does not count as that.
func makesCall(call host.Call) func(command string) bool {
	return func(command string) bool {
		_, rest, found := strings.Cut(command, " "+call.Args)
		return found && !strings.HasPrefix(rest, " "+host.GuardFlag) && !strings.HasPrefix(rest, " "+host.ReadFlag)
	}
}

// dropHooks removes a list's entries for some commands, but from a group with other handlers only those handlers.
func dropHooks(doc, was *splice.Doc, list []string, match func(string) bool) error {
	for {
		key, _ := findString(doc, list, match)
		if len(key) <= len(list) {
			return nil
		}
		entry := key[:len(list)+1]
		handlerDepth := len(entry) + 2 // below "hooks" and an index
		if len(itemsAt(doc, under(entry, "hooks"))) > 1 && len(key) > handlerDepth {
			entry = key[:handlerDepth]
		}
		if err := drop(doc, was, entry); err != nil {
			return err
		}
	}
}
