package embed

import (
	"context"
	"net"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"mesh/engine/socket"
)

// serve runs a sidecar until stop is called or the test ends.
func serve(t testing.TB, o Options, idleUnload time.Duration) (sidecar *Embedder, stop func()) {
	sidecar = open(t, o)
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error, 1)
	go func() { done <- sidecar.Serve(ctx, idleUnload) }()
	stop = sync.OnceFunc(func() {
		cancel()
		must(t, <-done)
	})
	t.Cleanup(stop)
	return sidecar, stop
}

// askSidecar waits for the sidecar's answer, however busy the machine is.
func askSidecar(t testing.TB, e *Embedder, text string, l lane) (vectors []Vector) {
	t.Helper()
	eventually(t, "an answer from the sidecar", func() bool {
		var err error
		vectors, err = e.sidecar.embed(t.Context(), e.options.model(), text, l)
		return err == nil
	})
	return vectors
}

func TestSidecarGivesTheSameVectors(t *testing.T) {
	o := installed(t)
	o.Home = filepath.Join(o.Home, strings.Repeat("long", 50))
	serve(t, o, 0)
	client, alone := open(t, o), open(t, installed(t))
	for _, text := range []string{"", "한글 and \xff", longText()} {
		for l := range lanes {
			want, err := alone.embed(t.Context(), text, l)
			if err != nil || !reflect.DeepEqual(askSidecar(t, client, text, l), want) {
				t.Errorf("%.20q: other vectors in lane %d", text, l)
			}
		}
	}
	if _, err := client.EmbedBackground(t.Context(), "text"); err != nil || client.Loaded() {
		t.Errorf("got %v, loaded %v", err, client.Loaded())
	}
}

func TestSocketDependsOnHomeAndModelOnly(t *testing.T) {
	home, link := t.TempDir(), filepath.Join(t.TempDir(), "link")
	must(t, os.Symlink(home, link))
	want := Options{Home: filepath.Join(home, "new")}.sidecarName(miniLM())
	if got := (Options{Home: filepath.Join(link, "new")}).sidecarName(miniLM()); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	for _, o := range []Options{{Home: home}, {Home: filepath.Join(home, "new"), ModelSHA256: "ab"}, {Home: filepath.Join(home, "new"), Model: "granite-english"}} {
		if o.sidecarName(o.model()) == want {
			t.Errorf("%+v shares the socket", o)
		}
	}
}

func TestSecondSidecarTakesOver(t *testing.T) {
	t.Parallel()
	o := installed(t)
	client := open(t, o)
	_, stopFirst := serve(t, o, 0)
	askSidecar(t, client, "text", foreground)
	second, _ := serve(t, o, 0)
	askSidecar(t, client, longText(), foreground)
	if second.Loaded() {
		t.Error("both sidecars hold the model")
	}
	stopFirst()
	askSidecar(t, open(t, o), "text", foreground)
	// The client still holds its connection to the first.
	if _, err := client.EmbedBackground(t.Context(), "text"); err != nil || client.Loaded() || !second.Loaded() {
		t.Errorf("got %v; loaded: client %v, second %v", err, client.Loaded(), second.Loaded())
	}
}

func TestSidecarWaitsForTheModelAndUnloadsWhenIdle(t *testing.T) {
	t.Parallel()
	o := Options{Home: t.TempDir()}
	sidecar, _ := serve(t, o, 50*time.Millisecond)
	copyModel(t, o)
	client := open(t, o)
	for range 2 {
		askSidecar(t, client, "text", background)
		eventually(t, "the unloading", func() bool { return !sidecar.Loaded() })
	}
}

func TestBackfillDoesNotHoldUpQueries(t *testing.T) {
	o := installed(t)
	sidecar, _ := serve(t, o, 0)
	sidecar.slots[background] <- struct{}{} // back-fill that never ends
	if remote, local := askSidecar(t, open(t, o), "text", foreground), vectorsOf(t, sidecar, "text"); !reflect.DeepEqual(remote, local) {
		t.Error("other vectors")
	}
}

func TestSilentOrDeadSidecarIsBypassed(t *testing.T) {
	o := installed(t)
	path := socket.Path(o.sidecarName(miniLM()))
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	silent, err := net.ListenUnix("unix", &net.UnixAddr{Name: path})
	must(t, err)
	want := vectorsOf(t, open(t, o), "text")

	silent.SetUnlinkOnClose(false) // as after kill -9
	must(t, silent.Close())
	withDead := vectorsOf(t, open(t, o), "text")
	serve(t, o, 0)
	if !reflect.DeepEqual(withDead, want) || !reflect.DeepEqual(askSidecar(t, open(t, o), "text", foreground), want) {
		t.Error("other vectors")
	}
}
