package installer

import (
	"runtime"
	"strings"

	"mesh/installer/host"
	"mesh/installer/shell"
)

const onWindows = runtime.GOOS == "windows"

// hookCommand is the command with which a host on this system makes a call.
func hookCommand(h host.Host, binary string, call host.Call) string {
	if !onWindows {
		return shell.POSIX(binary, call)
	}
	command := shell.Portable(binary, call)
	if h.Hooks.BreaksQuotes && strings.ContainsAny(command, `"'`) {
		return shell.Portable(shortPath(binary), call)
	}
	return command
}

// earlierHookCommand is what the first release wrote in place of hookCommand.
func earlierHookCommand(binary string, call host.Call) string {
	if onWindows {
		return shell.EarlierWindows(binary, call)
	}
	return shell.Plain(binary, call)
}

// plainHookCommand is the shortest command that works, for a person to add by hand.
func plainHookCommand(h host.Host, binary string, call host.Call) string {
	if onWindows {
		return hookCommand(h, binary, call)
	}
	return shell.Plain(binary, call)
}

// isOwnCommand reports whether Mesh wrote a command, for whichever binary.
func isOwnCommand(h host.Host, command string, call host.Call) bool {
	binary := shell.FirstWord(command)
	return command == hookCommand(h, binary, call) || command == earlierHookCommand(binary, call)
}
