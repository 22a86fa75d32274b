package installer

import (
	"context"
	"errors"

	"mesh/engine/config"
	"mesh/installer/internal/disk"
	"mesh/installer/splice"
)

const projectHead = `# Mesh's settings for this repository: commit this file.
# The namespace names its memory, and takes effect at "mesh init".
`

// projectFile is a piece that edits .mesh.toml, and starts a new one with a comment.
func projectFile(alter func(*splice.Doc) error) piece {
	edit := editConfig(config.ProjectFile, alter)
	return piece{
		kind:    Settings,
		base:    inTree,
		path:    config.ProjectFile,
		purpose: "Mesh's settings for this repository",
		edit: func(file disk.File) ([]byte, error) {
			data, err := edit(file)
			if err != nil || file.Exists() {
				return data, err
			}
			return append([]byte(projectHead), data...), nil
		},
	}
}

func namespaceSetting(namespace string) piece {
	key := []string{"namespace"}
	p := projectFile(func(doc *splice.Doc) error {
		if namespace == "" || doc.Holds(key, namespace) {
			return nil
		}
		return doc.Set(key, namespace)
	})
	p.undo = undoProjectFile(func(doc, was *splice.Doc) error {
		if !doc.Holds(key, namespace) {
			return nil
		}
		return revert(doc, was, key)
	})
	return p
}

// WriteTeam records the team's remote in .mesh.toml.
func WriteTeam(ctx context.Context, site Site, remote string) error {
	return site.installAlone(ctx, teamSetting(remote))
}

func teamSetting(remote string) piece {
	key := []string{"team", "remote"}
	p := projectFile(func(doc *splice.Doc) error { return doc.Set(key, remote) })
	p.kind = Team
	p.purpose = "where the team's memory is"
	p.undo = undoProjectFile(func(doc, was *splice.Doc) error { return revert(doc, was, key) })
	return p
}

// installAlone writes one piece that is no part of a plan.
func (s Site) installAlone(ctx context.Context, p piece) error {
	if _, err := s.combine([]piece{p}); err != nil {
		return err
	}
	if !s.recording() {
		return errors.New("the project is not in the registry")
	}
	return s.locked(ctx, func() error { return s.install(ctx, []piece{p}) })
}

// undoProjectFile also takes away the comment that Mesh began the file with, once nothing else is left.
func undoProjectFile(alter func(doc, was *splice.Doc) error) undoFunc {
	undo := undoConfig(config.ProjectFile, alter)
	return func(data, was []byte) ([]byte, error) {
		data, err := undo(data, was)
		if err != nil {
			return nil, err
		}
		if len(was) == 0 && sameWords(data, projectHead) {
			return nil, nil
		}
		return data, nil
	}
}
