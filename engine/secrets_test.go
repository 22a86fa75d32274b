package engine_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/zalando/go-keyring"

	"mesh/engine"
	"mesh/engine/caller"
	"mesh/engine/config"
	"mesh/engine/memory"
	"mesh/engine/secret"
)

// withKeyring gives the test a keyring in memory, and returns a way to start Mesh on one scratch home.
func withKeyring(t *testing.T) (start func() *engine.Engine, person caller.Caller) {
	t.Helper()
	keyring.MockInit()
	home := t.TempDir()
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "unix:path="+filepath.Join(home, "no-bus"))
	settings, err := config.Load(func(name string) string { return map[string]string{"HOME": home}[name] })
	succeeds(t, err)
	return func() *engine.Engine {
		e := engine.Open(settings)
		t.Cleanup(func() { e.Close() })
		return e
	}, caller.Caller{Dir: home, Namespace: "shop", IncludePrivate: true}
}

func succeeds(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestVaultedSecretsComeBackWhole(t *testing.T) {
	start, person := withKeyring(t)
	e := start()
	first, second := "Xk29!vLq83mZ", "Tr7pQz41wNb8"
	draft := memory.Draft{Vault: true, Content: "Grafana password: " + first + "\nReports read postgres://app:" + second + "@db.internal/shop"}
	learned, err := e.Memories.Learn(t.Context(), person, draft)
	succeeds(t, err)
	recalled, err := e.Memories.Recall(t.Context(), person, memory.Query{Query: "grafana"})
	if err != nil || len(recalled.Results) != 1 || len(learned.Vaulted) != 2 {
		t.Fatalf("learned %+v, then recalled %+v and %v", learned, recalled, err)
	}
	m := recalled.Results[0]
	for i, want := range []string{first, second} {
		pointer, err := secret.Parse(learned.Vaulted[i])
		succeeds(t, err)
		if got, err := e.Memories.ResolveSecrets(t.Context(), person, []secret.Pointer{pointer}); err != nil || got[0] != want {
			t.Errorf("%s gave %q and %v", pointer, got, err)
		}
		if strings.Contains(m.Content, want) || !strings.Contains(m.Content, pointer.String()) || m.SecretRef != learned.Vaulted[0] || !m.LocalOnly {
			t.Errorf("stored %+v", m)
		}
	}

	draft.Type = "nonsense"
	_, err = e.Memories.Learn(t.Context(), person, draft)
	if entries, _ := keyring.ListUsers("mesh"); err == nil || len(entries) != 2 {
		t.Errorf("a refused memory gave %v, and left the entries %q", err, entries)
	}
}

func TestAKeyInTheKeyringOpensTheStoreForEveryProcess(t *testing.T) {
	start, person := withKeyring(t)
	running := start()
	learnAndFind := func(word string) {
		t.Helper()
		_, err := running.Memories.Learn(t.Context(), person, memory.Draft{Content: "Beware of the " + word})
		succeeds(t, err)
		for _, e := range []*engine.Engine{running, start()} {
			if recalled, err := e.Memories.Recall(t.Context(), person, memory.Query{Query: word}); err != nil || len(recalled.Results) != 1 {
				t.Errorf("%s gave %+v and %v", word, recalled, err)
			}
		}
	}
	learnAndFind("quokka")
	out, err := start().Data.Encrypt(t.Context(), person, func() (string, error) { return "", nil })
	succeeds(t, err)
	learnAndFind("wombat")

	service, name, _ := strings.Cut(strings.TrimPrefix(out.Keyring, "keyring://"), "/")
	key, err := keyring.Get(service, name)
	succeeds(t, err)
	refuses := func(cause string) {
		t.Helper()
		if _, err := start().Memories.Recall(t.Context(), person, memory.Query{Query: "quokka"}); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
	succeeds(t, keyring.Delete(service, name))
	refuses("shop is encrypted, and the OS keyring has no such entry")
	succeeds(t, keyring.Set(service, name, strings.Repeat("0", len(key))))
	refuses("is not its key")
	succeeds(t, keyring.Set(service, name, key))

	_, err = start().Data.Decrypt(t.Context(), person)
	succeeds(t, err)
	learnAndFind("tapir")
}
