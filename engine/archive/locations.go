package archive

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"mesh/engine/config"
)

// Found is data of another tool that `mesh import` reads.
type Found struct {
	Tool string `json:"tool"`
	Path string `json:"path"`
	// Shared data is the user's, from any project, and so belongs in the namespace shared.
	Shared bool `json:"shared,omitempty"`
}

// Discover lists the importable data of the project at root, which may be empty, and then the user's. It opens none of it.
func Discover(root, meshHome, userHome string, getenv func(string) string) []Found {
	var found discoveries
	if root != "" {
		// The name in .mesh.toml is not tried, because a stranger's file could point at another project's memory.
		folder := filepath.Base(root)
		for _, namespace := range []string{getenv("MESH_NAMESPACE"), folder, config.Slug(folder)} {
			found.addPythonMesh(meshHome, namespace)
		}
		if mnemo := filepath.Join(root, ".mnemo"); isMnemo(mnemo) {
			found = append(found, Found{Tool: "Mnemo", Path: mnemo})
		}
		found.addFile(Found{Tool: "beads", Path: filepath.Join(root, ".beads", "issues.jsonl")})
		claude := cmp.Or(getenv("CLAUDE_CONFIG_DIR"), filepath.Join(userHome, ".claude"))
		found.addFile(Found{Tool: "Claude Code", Path: filepath.Join(claude, "projects", claudeFolder(root), "memory", notesIndex)})
	}

	found.addPythonMesh(meshHome, config.Shared)
	memeshDir := cmp.Or(getenv("MEMESH_DIR"), filepath.Join(userHome, ".memesh"))
	memesh := cmp.Or(getenv("MEMESH_DB_PATH"), filepath.Join(memeshDir, "knowledge-graph.db"))
	found.addFile(Found{Tool: "MeMesh", Path: memesh, Shared: true})
	found.addFile(Found{Tool: "server-memory", Path: getenv("MEMORY_FILE_PATH"), Shared: true})
	return found
}

type discoveries []Found

// addFile lists a file once, if it is there.
func (d *discoveries) addFile(f Found) {
	if filepath.IsAbs(f.Path) && isFile(f.Path) && !slices.Contains(*d, f) {
		*d = append(*d, f)
	}
}

func (d *discoveries) addPythonMesh(meshHome, namespace string) {
	if config.CheckNamespace(namespace) != nil {
		return
	}
	path := filepath.Join(meshHome, "mesh_"+namespace+".db")
	d.addFile(Found{Tool: "Python Mesh", Path: path, Shared: namespace == config.Shared})
}

// claudeFolder is Claude Code's name for a project.
func claudeFolder(root string) string {
	return strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' {
			return r
		}
		return '-'
	}, root)
}
