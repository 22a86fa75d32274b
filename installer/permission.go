package installer

import (
	"fmt"
	"slices"

	"mesh/installer/block"
	"mesh/installer/host"
	"mesh/installer/internal/disk"
	"mesh/installer/splice"
)

// permission lets Mesh's tools run without a prompt.
func (s Site) permission(h host.Host) piece {
	p := s.hostPiece(h, Permission, h.Allow.User, "permission to run Mesh's tools without asking")
	if h.Allow.Text != "" { // the file is Mesh's own
		ours := block.Block{Syntax: block.Script("#"), Version: 1, Body: h.Allow.Text}
		p.surelyOurs = true
		p.edit = func(file disk.File) ([]byte, error) { return putBlock(ours, file.Data) }
		p.undo = removeBlock(ours, isOnlySpace)
		return p
	}

	p.edit = editConfig(h.Allow.User, func(doc *splice.Doc) error {
		t := tableIn(doc, h.Allow)
		if !t.exists() {
			return fill(doc, t.key, slices.Concat(t.Launch, t.Options))
		}
		if len(t.Launch) > 0 && !t.startsMesh() {
			return refusal(fmt.Sprintf("its %s does not run `mesh server`", t.Key))
		}
		return fill(doc, t.key, t.Options)
	})
	p.undo = undoConfig(h.Allow.User, func(doc, was *splice.Doc) error {
		t := tableIn(doc, h.Allow)
		if t.startsMesh() && t.isOff() && !tableIn(was, h.Allow).exists() { // it is there only to hold the permission
			return drop(doc, was, t.key)
		}
		return unfill(doc, was, t.key, t.Options)
	})
	return p
}
