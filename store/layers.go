package store

import (
	"slices"
	"strings"

	"judou/index"
	"judou/internal/blob"
)

// A Layer is something derived from the text, and stored beside it as one table for each
// segment. The store only keeps its bytes: package ingest builds them, and queries read them.
// Layers are not promised to outside programs.
type Layer struct {
	// Name is the layer's kind, then a slash and its own name if there can be several.
	Name string
	// Model names what made the tables, if a model did.
	Model string
	// Definition holds what is needed to make more of them. It may be nil.
	Definition *blob.Blob
	// Summary holds what is derived from many of the tables. It may be nil.
	Summary *blob.Blob

	tables []*blob.Blob
}

// Table returns the layer's table for segment i, or nil if it has none. l may be nil.
func (l *Layer) Table(i int) *blob.Blob {
	if l == nil {
		return nil
	}
	return l.tables[i]
}

// Layers returns the layers that are on, by name.
func (s *Snapshot) Layers() []*Layer { return s.layers }

// Layer returns the named layer, or nil if it is not on.
func (s *Snapshot) Layer(name string) *Layer {
	if i, found := s.manifest.findLayer(name); found {
		return s.layers[i]
	}
	return nil
}

func (m *manifest) openLayers(blobs map[blob.ID]*blob.Blob) (layers []*Layer) {
	for i, entry := range m.Layers {
		l := &Layer{entry.Name, entry.Model, blobs[entry.Definition.ID], blobs[entry.Summary.ID], make([]*blob.Blob, len(m.Segments))}
		for s, segment := range m.Segments {
			l.tables[s] = blobs[segment.Tables[i].ID]
		}
		layers = append(layers, l)
	}
	return layers
}

func (m *manifest) findLayer(name string) (i int, found bool) {
	return slices.BinarySearchFunc(m.Layers, name, func(e layerEntry, name string) int { return strings.Compare(e.Name, name) })
}

// PutLayer turns a layer on, with no tables yet. If it is on already, it only gets the new model and definition.
func (tx *Tx) PutLayer(name, model string, definition *blob.Blob) error {
	return tx.edit(definition, func(m *manifest) {
		i, found := m.findLayer(name)
		if !found {
			m.Layers = slices.Insert(m.Layers, i, layerEntry{})
			for s := range m.Segments {
				m.Segments[s].Tables = slices.Insert(m.Segments[s].Tables, i, ref{})
			}
		}
		m.Layers[i] = layerEntry{name, model, refTo(definition), m.Layers[i].Summary}
	})
}

// RemoveLayer turns a layer off, if it is on, and drops its tables.
func (tx *Tx) RemoveLayer(name string) error {
	return tx.edit(nil, func(m *manifest) {
		if i, found := m.findLayer(name); found {
			m.Layers = slices.Delete(m.Layers, i, i+1)
			for s := range m.Segments {
				m.Segments[s].Tables = slices.Delete(m.Segments[s].Tables, i, i+1)
			}
		}
	})
}

// PutSummary sets the summary of a layer that is on. It may be nil.
func (tx *Tx) PutSummary(layer string, summary *blob.Blob) error {
	return tx.edit(summary, func(m *manifest) {
		i, _ := m.findLayer(layer)
		m.Layers[i].Summary = refTo(summary)
	})
}

// PutTable sets the table of a layer that is on, for a segment of the current state.
func (tx *Tx) PutTable(layer string, segment *index.Segment, table *blob.Blob) error {
	return tx.edit(table, func(m *manifest) {
		i, _ := m.findLayer(layer)
		m.Segments[m.findSegment(segment)].Tables[i] = refTo(table)
	})
}
