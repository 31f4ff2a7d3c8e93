package store

import (
	"github.com/vmihailenco/msgpack/v5"

	"judou/index"
)

// decodeFormat2 reads the manifest of formats 1 and 2, which had fields of their own for the two kinds of layer.
func decodeFormat2(data []byte, m *manifest) error {
	var old struct {
		Generation     uint64
		Totals, Ledger ref
		Lexicons       []struct {
			Name string
			Blob ref
		}
		Segments []struct {
			Blob        ref
			Info        SegmentInfo
			Witnesses   []ref
			Predictions ref
		}
		Model string
	}
	if err := msgpack.Unmarshal(data, &old); err != nil {
		return err
	}
	*m = manifest{Generation: old.Generation, Totals: old.Totals, Ledger: old.Ledger}
	if old.Model != "" {
		m.Layers = []layerEntry{{Name: index.CommaLayer, Model: old.Model}} // which sorts before the lexicons
	}
	for _, l := range old.Lexicons {
		m.Layers = append(m.Layers, layerEntry{Name: LexiconLayer + l.Name, Definition: l.Blob})
	}
	for _, s := range old.Segments {
		if old.Model != "" {
			s.Witnesses = append([]ref{s.Predictions}, s.Witnesses...)
		}
		m.Segments = append(m.Segments, segmentEntry{s.Blob, s.Info, s.Witnesses})
	}
	return nil
}
