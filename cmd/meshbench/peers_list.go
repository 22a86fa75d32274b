package main

import "context"

// peer describes a memory server: how to install it, start it and talk to it.
type peer struct {
	name, version string
	pip           []string // what to install, but for the version, and then any other requirements
	npm           string
	settings      string   // where it does not run as it comes, in words
	env           []string // the same, as variables
	model         string   // where in its home it looks for MiniLM
	chosenModel   string   // for Mesh, another model than its default
	keywordsOnly  bool
	store         string // the folder with its data, below the scratch root

	setUp, server, brief []string // commands; only server is needed

	learn     func(ctx context.Context, s *session, text string) (learnResult, error)
	recall    func(ctx context.Context, s *session, query string, n int) (recallResult, error)
	importAll func(ctx context.Context, s peerEnv, texts []string) error // if it can import what learn would store
}

// learnResult is what became of a text.
type learnResult struct {
	key   string // what recall calls it; empty if the server did not say, or turned the text down
	isNew bool
}

type recallResult struct {
	keys  []string // best first
	reply string   // all of it, as it came
}

// meshItself runs as it comes, but with no sidecar.
func meshItself() peer {
	return peer{
		name:      "mesh",
		store:     "home/.mesh",
		setUp:     []string{"mesh", "init", "--yes", "--agents", "claude-code"},
		server:    []string{"mesh", "server"},
		brief:     []string{"mesh", "hook", "claude-code", "session-start"},
		learn:     meshLearn,
		recall:    meshRecall,
		importAll: meshImport,
	}
}

func meshWith(model string) peer {
	p := meshItself()
	p.name += "+" + model
	p.settings = "mesh setup --model " + model
	p.chosenModel = model
	return p
}

// With tokenizers 1.0, each of the Python peers fails to embed, or silently does without.
const tokenizers, onnxRuntime = "tokenizers==0.23.3", "onnxruntime==1.32.0"

func peers() []peer {
	return []peer{
		{
			name:      "mesh-context-layer",
			version:   "0.8.3",
			pip:       []string{"mesh-context-layer", tokenizers, onnxRuntime},
			settings:  "the model in place of hashes; no daemon or update check",
			env:       []string{"MESH_SYNC_ONNX=1", "MESH_CLI_FORCE_ONNX=1", "MESH_NO_DAEMON_PROXY=1", "MESH_NO_UPDATE_CHECK=1", "MESH_NAMESPACE=shop"},
			model:     ".mesh/models/all-MiniLM-L6-v2-onnx",
			store:     "home/.mesh",
			server:    []string{"mesh-server"},
			brief:     []string{"mesh", "brief", "--no-private"},
			learn:     meshLearn,
			recall:    meshRecall,
			importAll: pythonMeshImport,
		},
		{
			name:      "mcp-memory-service",
			version:   "12.4.0",
			pip:       []string{"mcp-memory-service[sqlite]", tokenizers, onnxRuntime},
			settings:  "sqlite-vec and ONNX; no quality scoring or semantic deduplication",
			env:       []string{"MCP_MEMORY_USE_ONNX=1", "MCP_MEMORY_ONNX_ALLOW_DOWNLOAD=0", "MCP_QUALITY_SYSTEM_ENABLED=false", "MCP_SEMANTIC_DEDUP_ENABLED=false"},
			model:     ".cache/mcp_memory/onnx_models/all-MiniLM-L6-v2/onnx",
			store:     "home/.local/share/mcp-memory",
			server:    []string{"memory", "server"},
			learn:     serviceLearn,
			recall:    serviceRecall,
			importAll: serviceImport,
		},
		{
			name:     "mempalace",
			version:  "3.11.0",
			pip:      []string{"mempalace", tokenizers, onnxRuntime},
			settings: "the sqlite_exact backend; the model on all cores",
			env:      []string{"MEMPALACE_BACKEND=sqlite_exact", "MEMPALACE_EMBEDDING_THREADS=0", "ANONYMIZED_TELEMETRY=False"},
			model:    ".cache/chroma/onnx_models/all-MiniLM-L6-v2/onnx",
			store:    "home/.config/mempalace",
			server:   []string{"mempalace-mcp"},
			brief:    []string{"mempalace", "wake-up"},
			learn:    palaceLearn,
			recall:   palaceRecall,
		},
		{
			name:     "mnemo-dev",
			version:  "0.6.0",
			pip:      []string{"mnemo-dev", tokenizers, onnxRuntime},
			settings: "memories in two categories that it never evicts; deep search",
			model:    ".cache/mnemo/models/all-MiniLM-L6-v2",
			store:    "shop/.mnemo",
			setUp:    []string{"mnemo", "init", "--client", "generic"},
			server:   []string{"mnemo-mcp"},
			brief:    []string{"mnemo", "tool", "mnemo_recall"},
			learn:    mnemoLearn,
			recall:   mnemoRecall,
		},
		{
			name:         "server-memory",
			version:      "2026.8.31",
			npm:          "@modelcontextprotocol/server-memory",
			settings:     "an entity for each memory; it has no model, and looks for the whole query as a substring",
			env:          []string{"MEMORY_FILE_PATH=$HOME/memory.jsonl"},
			keywordsOnly: true,
			store:        "home",
			server:       []string{"mcp-server-memory"},
			learn:        graphLearn,
			recall:       graphRecall,
			importAll:    graphImport,
		},
	}
}

func (p peer) isMesh() bool { return p.version == "" }

// folder is named for the version too, so that a new pin is a new install and a new store.
func (p peer) folder() string {
	if p.isMesh() {
		return p.name
	}
	return p.name + "-" + p.version
}
