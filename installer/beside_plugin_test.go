package installer

import (
	"strings"
	"testing"

	"mesh/installer/host"
)

func TestEachOfAPluginsHooksFindsTheInstallersTwin(t *testing.T) {
	for _, h := range host.All() {
		if h.Plugin.File == "" {
			continue
		}
		w := newWorld(t)
		expect := func(when string, want bool) {
			for _, call := range h.PluginCalls() {
				if got := w.HasHook(h, call.Event, strings.Contains(call.Args, host.ReadFlag)); got != want {
					t.Errorf("%s, `%s` has a twin: %t", when, call.Args, got)
				}
			}
		}
		expect("at first", false)
		w.init(Options{Hosts: []string{h.ID}})
		expect("after init", true)
	}
}
