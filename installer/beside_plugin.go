package installer

import (
	"slices"
	"strings"

	"mesh/installer/host"
	"mesh/installer/splice"
)

// HasHook reports whether the host's own settings have Mesh's hook for an event, or else that for a read.
// It reads the file and not the manifest, since the file is what the host runs.
func (s Site) HasHook(h host.Host, event host.Event, isRead bool) bool {
	doc, err := s.hostFile(h, h.Hooks.File)
	if err != nil {
		return false
	}
	return slices.ContainsFunc(h.Calls(false), func(call host.Call) bool {
		if call.Event != event || strings.HasSuffix(call.Args, host.ReadFlag) != isRead {
			return false
		}
		key, _ := findString(doc, hookList(h, call), makesCall(call))
		return key != nil
	})
}

// HasOtherServer reports whether the host's own settings start Mesh beside a plugin's server.
func (s Site) HasOtherServer(h host.Host) bool {
	var setup HostSetup
	s.inspectServer(&setup, h)
	server := setup.Server
	if server == nil || server.Python || isGone(server.Command[0]) {
		return false
	}
	// Such a host has started the plugin's twin only because the person has not allowed the other.
	isTwin := slices.Equal(server.Command, []string{"mesh", "server"})
	return !isTwin || !h.Plugin.DropsTwin
}

func (s Site) hasPlugin(h host.Host) bool {
	if h.Plugin.File == "" {
		return false
	}
	doc, err := s.hostFile(h, h.Plugin.File)
	if err != nil {
		return false
	}
	sign := doc.Get(h.Plugin.Key...)
	return sign != nil && sign != false
}

func (s Site) hostFile(h host.Host, name string) (*splice.Doc, error) {
	file, err := s.read(s.hostPiece(h, SessionHook, name, ""))
	if err != nil {
		return nil, err
	}
	return splice.Parse(name, file.Data)
}
