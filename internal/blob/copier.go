package blob

import (
	"io"
	"slices"
)

// The first touch of a mapped page costs a fault, which maps its neighbours too,
// and all of them must be unmapped again. For a search, which wants a few
// blocks of each segment once, that is three times the cost of copying them.

const (
	maxCopiedBlob = 16 << 20 // a larger one has too many checksums to copy
	bufferBytes   = 1 << 20  // between two calls of Reuse; the rest is read from the map
	maxCopy       = 256 << 10
	minHead       = 4 * blockSize // of the payload, which is copied along with the checksums
	maxHead       = 16 * blockSize
)

// InFile says where the blob's bytes lie in the file that they are mapped from.
func (b *Blob) InFile(file io.ReaderAt, offset int64) *Blob {
	b.file, b.offset = file, offset
	return b
}

// IsTouched reports whether the blob's start has been read in place, so that reading it again costs no fault.
func (b *Blob) IsTouched() bool { return len(b.checked) > 0 && b.checked[0].Load()&1 != 0 }

// A Copier reads one blob at a time by copying small parts from its file. The zero
// value is ready. It is not safe for concurrent use.
type Copier struct {
	view   Blob
	source *Blob
	head   []byte // the checksums, and the start of the payload
	copies []byte
}

// Of returns a blob with the content of b, or b itself. What is read from it
// lasts until the next call of Of or Reuse.
func (c *Copier) Of(b *Blob) *Blob {
	if b.file == nil || b.Size() > maxCopiedBlob {
		return b
	}
	c.view = Blob{id: b.id, data: b.data, payload: b.payload, copier: c}
	c.source, c.head, c.copies = b, c.head[:0], c.copies[:0]
	return &c.view
}

// Reuse ends the life of all that has been read, so that its memory serves again.
func (c *Copier) Reuse() { c.copies = c.copies[:0] }

func (c *Copier) read(from, to int) ([]byte, error) {
	b := c.source
	if to-from > maxCopy {
		return b.read(from, to)
	}
	table := tableSize(b.Size())
	if len(c.head) == 0 || table+from <= len(c.head) && table+to > len(c.head) && to <= maxHead {
		if err := c.extendHead(min(max(minHead, blocksIn(to)*blockSize), maxHead, b.Size())); err != nil {
			return nil, err
		}
	}
	if table+to <= len(c.head) {
		return c.head[table+from : table+to : table+to], nil
	}
	start, end := from/blockSize*blockSize, min(b.Size(), blocksIn(to)*blockSize)
	if c.copies == nil {
		c.copies = make([]byte, 0, bufferBytes)
	}
	if len(c.copies)+end-start > bufferBytes {
		return b.read(from, to)
	}
	blocks := c.copies[len(c.copies):][:end-start]
	c.copies = c.copies[:len(c.copies)+len(blocks)]
	if err := c.copy(blocks, table+start); err != nil {
		return nil, err
	}
	if err := b.verify(c.head, blocks, start/blockSize); err != nil {
		return nil, err
	}
	return blocks[from-start : to-start : to-start], nil
}

// extendHead makes the head hold the first bytes of the payload, which every look-up needs.
func (c *Copier) extendHead(size int) error {
	table, have := tableSize(c.source.Size()), len(c.head)
	head := slices.Grow(c.head, table+maxHead-have)[:table+size]
	if err := c.copy(head[have:], have); err != nil {
		return err
	}
	have = max(have, table)
	err := c.source.verify(head, head[have:], (have-table)/blockSize)
	if err == nil {
		c.head = head
	}
	return err
}

func (c *Copier) copy(dst []byte, at int) error {
	if _, err := c.source.file.ReadAt(dst, c.source.offset+int64(at)); err != nil {
		return Damaged("%v could not be read: %v", c.source.id, err)
	}
	return nil
}
