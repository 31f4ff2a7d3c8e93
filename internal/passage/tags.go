package passage

// TagSlots is the size of a cache that [TagSlot] indexes. A text has few tags,
// and looking each up in a map would cost more than all else that a token needs.
const TagSlots = 256

// TagSlot returns a place for a tag that few others of a tag set share.
func TagSlot[T string | []byte](tag T) uint8 {
	n := len(tag)
	if n == 0 {
		return 0
	}
	return tag[0]*31 + tag[n-1]*7 + uint8(n)*101
}
