package embed

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/edsrzf/mmap-go"
	ort "github.com/yalue/onnxruntime_go"
)

// A loadedModel is ready to run. Several goroutines may run it at once.
type loadedModel struct {
	id        string
	tokenizer tokenizer
	pool      pooling
	centre    *[Dim]float32 // nil if the model needs none
	session   *ort.DynamicAdvancedSession
	fused     bool // its graph takes token ids alone
	path      string
	size      int64
}

func loadModel(o Options, described model) (*loadedModel, error) {
	files := o.locate(described)
	if !files.Complete() {
		return nil, ErrUnavailable
	}
	path := canonical(files.Model)
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	export, err := mmap.Map(file, mmap.RDONLY, 0)
	if err != nil {
		return nil, damaged(files.Model)
	}
	defer export.Unmap() //nolint:errcheck // nothing was written

	// Checking the files takes about as long as starting the runtime, so do both at once.
	started := make(chan error, 1)
	go func() { started <- startRuntime(files.Runtime) }()
	tokenizer, err := checkFiles(described, files, export)
	runtimeErr := <-started
	if err != nil {
		return nil, err
	}
	if runtimeErr != nil {
		return nil, runtimeErr
	}

	m := &loadedModel{id: described.id, tokenizer: tokenizer, pool: described.pool, path: path, size: int64(len(export))}
	if described.centre != nil {
		if err := json.Unmarshal(described.centre, &m.centre); err != nil {
			return nil, err
		}
	}
	if err := m.openSession(export, described.graph); err != nil {
		return nil, err
	}
	return m, nil
}

// checkFiles holds the export and the vocabulary to their pins, and returns the vocabulary's tokenizer.
func checkFiles(m model, files Installation, export []byte) (tokenizer, error) {
	if !m.weights.isWhole(export) {
		return tokenizer{}, damaged(files.Model)
	}
	return loadTokenizer(m, files.Vocabulary)
}

func loadTokenizer(m model, path string) (tokenizer, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return tokenizer{}, err
	}
	if !m.vocabulary.isWhole(data) {
		return tokenizer{}, damaged(path)
	}
	split, err := m.tokenizer.read(data)
	if err != nil {
		return tokenizer{}, fmt.Errorf("%s: %w: unset MESH_TOKENIZER_SHA256 and run `mesh setup`", path, err)
	}
	return tokenizer{m.tokenizer, split}, nil
}

// openSession runs weights whose layout is known through their own graph, and any other export as it is.
func (m *loadedModel) openSession(export []byte, build graphBuilder) error {
	options, err := sessionOptions()
	if err != nil {
		return err
	}
	defer options.Destroy() //nolint:errcheck // fails only when called twice

	graph := export
	inputs := []string{idsInput, "attention_mask", "token_type_ids"}
	if build != nil {
		dir, name := filepath.Split(m.path)
		if err := options.AddSessionConfigEntry("session.model_external_initializers_file_folder_path", dir); err != nil {
			return fmt.Errorf("telling the runtime where the weights are: %w", err)
		}
		if err := options.SetGraphOptimizationLevel(ort.GraphOptimizationLevelDisableAll); err != nil {
			return fmt.Errorf("turning off the runtime's optimizer: %w", err)
		}
		graph = build(export, name)
		inputs = []string{idsInput}
		m.fused = true
	}

	m.session, err = ort.NewDynamicAdvancedSessionWithONNXData(graph, inputs, []string{statesOutput}, options)
	if err != nil {
		return fmt.Errorf("cannot load %s (%s): delete it and run `mesh setup`", m.path, oneLine(err.Error()))
	}
	return nil
}

// truncated reports that the file shrank under the runtime's mapping of it,
// where the next read would crash the process.
func (m *loadedModel) truncated() bool {
	info, err := os.Stat(m.path)
	return err == nil && info.Size() < m.size
}

// embed makes one window's vector.
func (m *loadedModel) embed(window []int64) (Vector, error) {
	states, err := m.run(window)
	if err != nil {
		return nil, err
	}
	return quantize(centred(m.pool(states), m.centre)).MadeBy(m.id), nil
}

// run returns the state of each token in one window, and of the start and end tokens around it.
func (m *loadedModel) run(window []int64) ([]float32, error) {
	ids := slices.Concat([]int64{m.tokenizer.startID}, window, []int64{m.tokenizer.endID})
	length := int64(len(ids))
	rows := [][]int64{ids}
	if !m.fused {
		attentionMask := slices.Repeat([]int64{1}, len(ids))
		tokenTypes := make([]int64, len(ids))
		rows = append(rows, attentionMask, tokenTypes)
	}

	var inputs []ort.Value
	for _, row := range rows {
		input, err := ort.NewTensor(ort.NewShape(1, length), row)
		if err != nil {
			return nil, err
		}
		defer input.Destroy() //nolint:errcheck // fails only when called twice
		inputs = append(inputs, input)
	}
	states, err := ort.NewEmptyTensor[float32](ort.NewShape(1, length, Dim))
	if err != nil {
		return nil, err
	}
	defer states.Destroy() //nolint:errcheck // fails only when called twice

	if err := m.session.Run(inputs, []ort.Value{states}); err != nil {
		return nil, fmt.Errorf("cannot run %s (%s): delete it and run `mesh setup`", m.path, oneLine(err.Error()))
	}
	return states.GetData(), nil // Go's memory, so it outlives the tensor
}
