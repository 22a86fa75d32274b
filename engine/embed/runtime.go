package embed

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"

	ort "github.com/yalue/onnxruntime_go"
)

// runtimeMu guards the binding's process-wide state.
var runtimeMu sync.Mutex

// startRuntime loads the library once in a process. It is never unloaded.
func startRuntime(library string) error {
	runtimeMu.Lock()
	defer runtimeMu.Unlock()
	if ort.IsInitialized() {
		return nil
	}
	// The system's loader crashes on a library that was cut short.
	if r, ok := readReceipt(library); ok && !hasSize(library, r.Size) {
		return damaged(library)
	}
	// The variable stops the event sent at start-up; the call covers Windows.
	if err := os.Setenv("ORT_DISABLE_TELEMETRY", "1"); err != nil {
		return err
	}
	ort.SetSharedLibraryPath(library)
	if err := ort.InitializeEnvironment(ort.WithLogLevelFatal()); err != nil {
		return fmt.Errorf("cannot load ONNX Runtime (%s): delete %s and run `mesh setup`", oneLine(err.Error()), library)
	}
	return ort.DisableTelemetry()
}

func sessionOptions() (*ort.SessionOptions, error) {
	options, err := ort.NewSessionOptions()
	if err != nil {
		return nil, err
	}
	if err := tuneSession(options); err != nil {
		return nil, errors.Join(err, options.Destroy())
	}
	return options, nil
}

func tuneSession(options *ort.SessionOptions) error {
	// A second thread gains little on short texts and loses much on busy cores.
	if err := options.SetIntraOpNumThreads(1); err != nil {
		return err
	}
	if err := options.SetInterOpNumThreads(1); err != nil {
		return err
	}
	if err := options.AddSessionConfigEntry("session.intra_op.allow_spinning", "0"); err != nil {
		return err
	}
	// A pattern would be planned and kept for each length of text.
	return options.SetMemPattern(false)
}

// A receipt describes a library that Install took from a verified archive.
// A library without one is the user's own.
type receipt struct {
	Size   int64  `json:"size"`
	SHA256 string `json:"sha256"`
}

func receiptPath(library string) string { return library + ".json" }

func readReceipt(library string) (r receipt, ok bool) {
	data, err := os.ReadFile(receiptPath(library))
	if err != nil {
		return receipt{}, false
	}
	err = json.Unmarshal(data, &r)
	return r, err == nil
}

func hasSize(path string, size int64) bool {
	info, err := os.Stat(path)
	return err == nil && info.Size() == size
}

func damaged(path string) error {
	return fmt.Errorf("%s is damaged or is not the pinned file: run `mesh setup`", path)
}

func oneLine(s string) string { return strings.Join(strings.Fields(s), " ") }
