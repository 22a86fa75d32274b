package archive

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/tidwall/gjson"
)

// readJSON tells a file that is one document from a file with a record to a line.
func (b *Batch) readJSON(in io.Reader, start []byte) error {
	// The first record may be longer than the start, and gjson reads as much of it as there is.
	first := gjson.ParseBytes(start)
	hasList := func(key string) bool { return first.Get(key).IsArray() }
	has := func(key string) bool { return first.Get(key).Exists() }
	mayBeCut := len(start) > sniffSize/2 // so that a title could lie beyond it

	d := newDecoder(in)
	switch {
	case hasList("memories"), hasList("work_items"), hasList("entities"):
		return b.readDocument(d)
	case isOneOf(first.Get("type").Str, "entity relation"):
		return b.readServerMemory(d)
	case has("title"), has("_type"), has("id") && mayBeCut:
		return b.readBeads(d.lines)
	}
	return b.readDocument(d)
}

// document holds the lists of a JSON export that can be added only once all of it is read.
type document struct {
	work     ledger
	entities []located[entity]
}

// readDocument reads an export of Mesh, of the Python Mesh or of MeMesh.
func (b *Batch) readDocument(d *decoder) error {
	if err := d.expect('{'); err != nil {
		return err
	}
	var doc document
	for d.More() {
		if err := b.readMember(d, &doc); err != nil {
			return err
		}
	}
	if err := d.expect('}'); err != nil {
		return err
	}
	if b.Source == "" {
		return errors.New("this JSON has no memories or entities: " + knownSources)
	}
	if err := d.end(); err != nil {
		return err
	}

	if err := b.addLedger(doc.work); err != nil {
		return err
	}
	return b.addEntities(doc.entities, "memesh")
}

// readMember reads one key of a document, and its value.
func (b *Batch) readMember(d *decoder, doc *document) error {
	key, err := d.Token()
	if err != nil {
		return d.locate(err)
	}
	switch key {
	case "memories", "superseded_memories":
		b.Source = "a Mesh export"
		return each(b, d.list, b.addJSONMemory)
	case "work_items":
		b.Source = "a Mesh export"
		return gather(b, d.list, &doc.work.items)
	case "work_events":
		return gather(b, d.list, &doc.work.events)
	case "entities":
		b.Source = "a MeMesh export"
		return gather(b, d.list, &doc.entities)
	case "mesh_encrypted_export":
		return errPythonEncrypted
	}
	return b.skipValue(d, fmt.Sprint(key))
}

// skipValue passes over a part of a document that is not imported, and names it if it is a list.
func (b *Batch) skipValue(d *decoder, key string) error {
	var value json.RawMessage
	if err := d.Decode(&value); err != nil {
		return d.locate(err)
	}
	d.limiter.endRecord()
	if value[0] == '[' && gjson.GetBytes(value, "0").Exists() {
		b.omitted.add("lists that Mesh does not read", key)
	}
	return nil
}
