package ingest

import (
	"context"
	"strings"

	"judou/index"
	"judou/internal/blob"
	"judou/internal/message"
	"judou/internal/parallel"
	"judou/store"
)

// A layerKind is all that is particular to one kind of [store.Layer]. Once a layer is on,
// every change to the text calls carry for each segment that it rewrites, and then build.
type layerKind interface {
	// build makes the tables that are missing, or that lack the new text.
	build(ctx context.Context, u *layerUpdate) error
	// carry makes the table of a rewritten segment from those of its parts, which
	// spares building it again. It may return nil, to leave that to build.
	carry(segment *index.Segment, parts []movedPart) (*blob.Blob, error)
	// verifier returns a function that checks a table, which may be nil, against its segment's text.
	verifier(layer *store.Layer) (func(*index.Segment, *blob.Blob) error, error)
}

// layerKinds are found by the part of a layer's name before any slash.
var layerKinds = map[string]layerKind{"lexicon": witnessLayer{}, index.CommaLayer: commaLayer{}, index.WordLayer: wordLayer{}}

func kindOf(layer *store.Layer) (layerKind, error) {
	name, _, _ := strings.Cut(layer.Name, "/")
	if kind := layerKinds[name]; kind != nil {
		return kind, nil
	}
	return nil, message.Errorf("%w: it has the layer %s; upgrade judou", store.ErrNewer, layer.Name)
}

// A movedPart is where a part of a rewritten segment lay before.
type movedPart struct {
	segment *index.Segment
	table   *blob.Blob // the layer's for that segment, or nil
	part    int
}

// A layerUpdate is one layer, after the text has changed.
type layerUpdate struct {
	*store.Layer
	*textChange
	tx       *store.Tx
	snapshot *store.Snapshot
}

// A textChange is what layers are told of the command that changed the text.
type textChange struct {
	added    map[string]bool // the names of the documents that it read
	progress func(done, total int64)
	notes    []error
}

func (u *layerUpdate) put(segment *index.Segment, table *blob.Blob) error {
	return u.tx.PutTable(u.Name, segment, table)
}

// updateLayers brings every layer up to date.
func updateLayers(ctx context.Context, tx *store.Tx, change *textChange) error {
	snapshot, err := tx.Snapshot()
	if err != nil {
		return err
	}
	for _, layer := range snapshot.Layers() {
		kind, err := kindOf(layer)
		if err != nil {
			return err
		}
		if err := kind.build(ctx, &layerUpdate{layer, change, tx, snapshot}); err != nil {
			return err
		}
	}
	return nil
}

// carryLayers gives a rewritten segment what each layer had for its parts in the snapshot.
func carryLayers(tx *store.Tx, snapshot *store.Snapshot, segment *index.Segment, moved []store.Place) error {
	for _, layer := range snapshot.Layers() {
		kind, err := kindOf(layer)
		if err != nil {
			return err
		}
		parts := make([]movedPart, len(moved))
		for i, p := range moved {
			parts[i] = movedPart{snapshot.Segments()[p.Segment], layer.Table(p.Segment), p.Part}
		}
		table, err := kind.carry(segment, parts)
		if err == nil && table != nil {
			err = tx.PutTable(layer.Name, segment, table)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Verify checks the file's pages and every checksum, then builds each index and layer
// again from the text and compares it. It returns what the store holds.
func Verify(ctx context.Context, s *store.Store) (store.SegmentInfo, error) {
	return s.Check(ctx, func(snapshot *store.Snapshot) error {
		for _, layer := range snapshot.Layers() {
			kind, err := kindOf(layer)
			if err != nil {
				return err
			}
			verify, err := kind.verifier(layer)
			if err != nil {
				return err
			}
			segments := snapshot.Segments()
			if err := parallel.Each(ctx, len(segments), func(_, i int) error { return verify(segments[i], layer.Table(i)) }); err != nil {
				return err
			}
		}
		return verifySummaries(ctx, snapshot)
	})
}
