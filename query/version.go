package query

import (
	"encoding/binary"
	"fmt"

	"github.com/zeebo/xxh3"

	"judou/store"
)

// Version names a state of a store. Snapshots with the same version hold the same
// text, lexicons and comma classes, even if the file was replaced between them.
// Versions have no order.
func Version(snapshot *store.Snapshot) string {
	// Blobs never change, and their ids are random.
	var ids []byte
	for i, segment := range snapshot.Segments() {
		ids = binary.LittleEndian.AppendUint64(ids, uint64(segment.Blob().ID()))
		if predictions := snapshot.Predictions(i); predictions != nil {
			ids = binary.LittleEndian.AppendUint64(ids, uint64(predictions.Blob().ID()))
		}
	}
	for _, name := range snapshot.LexiconNames() {
		ids = append(ids, name...)
		if lexicon, err := snapshot.Lexicon(name); err == nil { // a damaged one fails the questions that use it, and no others
			ids = binary.LittleEndian.AppendUint64(ids, uint64(lexicon.Blob().ID()))
		}
	}
	return fmt.Sprintf("%016x", xxh3.Hash(ids))
}
