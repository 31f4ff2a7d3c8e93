// Package tuning holds sizes that change speed but never an answer. Tests lower
// them, so that a small input takes the paths of a large one.
package tuning

var (
	// SegmentUnits is the size at which a segment is full. An update rewrites
	// one segment, and a query visits them all.
	SegmentUnits = 3 << 19
	// BatchBytes is how much a writer puts in one bbolt transaction. A reader
	// waits for one at most, and a smaller change touches the file only when it commits.
	BatchBytes = 24 << 20
	// CopiedSearches is for how many searches of a snapshot index.Reader copies what
	// it reads of a segment. After these, the map is cheaper.
	CopiedSearches int64 = 2
	// BusySearches is how many it takes before it pays to check all of a segment's text.
	BusySearches int64 = 16
	// PartitionChars is how much text gives one partition of a split, whose table should fit in a core's cache.
	PartitionChars = 128 << 10
)
