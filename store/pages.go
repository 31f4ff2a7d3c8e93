package store

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/fnv"
	"io"
	"os"
	"slices"

	"judou/internal/blob"
)

// bbolt trusts its own pages: a bad one can make it loop, crash, or write over
// live data, and its Tx.Check can crash in a goroutine that nobody can guard.
// It also makes readers wait for its lock. So only writers use it: this file reads
// its pages with plain reads, checks their structure, and finds the buckets.

const (
	pageSize   = 4096
	boltMagic  = 0xED0CDAED
	headerSize = 16 // page number (8), kind (2), count (2), further pages (4)
	entrySize  = 16

	branchPage, leafPage, freelistPage = 0x01, 0x02, 0x10
	bucketEntry                        = 0x01
)

var le = binary.LittleEndian

const metaSize = 64

type pages struct {
	file                 *os.File
	metas                [2][metaSize]byte
	fileSize             int64
	root, freelist, used uint64 // page numbers, and how many pages are in use
	spareMeta            error  // what is wrong with the other meta page, if anything
	branchKey            error  // a key of a branch that is not its child's first, which misleads only writers
	buckets              map[string]bucket
	taken                [][2]uint64
	visited              map[uint64]bool
}

// A bucket has a page of its own or, if it is small, lies inline in its parent's.
type bucket struct {
	page   uint64
	inline []byte
}

func readMetas(file *os.File) (metas [2][metaSize]byte, err error) {
	for page := range metas {
		if _, err := file.ReadAt(metas[page][:], int64(page)*pageSize+headerSize); err != nil && !errors.Is(err, io.EOF) {
			return metas, err
		}
	}
	return metas, nil
}

// hasChanged reports whether a writer has committed since the pages were read.
func (p *pages) hasChanged() bool {
	metas, err := readMetas(p.file)
	return err == nil && metas != p.metas
}

// readPages reads the newer of bbolt's two meta pages.
func readPages(file *os.File) (*pages, error) {
	metas, err := readMetas(file)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat() // after the metas, as a writer may be making the file longer
	if err != nil {
		return nil, err
	}
	p := &pages{file: file, metas: metas, fileSize: info.Size(), buckets: map[string]bucket{}, visited: map[uint64]bool{}}
	var signed bool
	var newest uint64
	for page, meta := range metas {
		signed = signed || le.Uint32(meta[:]) == boltMagic
		sum := fnv.New64a()
		sum.Write(meta[:56])
		if sum.Sum64() != le.Uint64(meta[56:]) {
			p.spareMeta = blob.Damaged("meta page %d fails its checksum", page)
		} else if le.Uint32(meta[8:]) != pageSize {
			return nil, ErrNotAStore
		} else if txid := le.Uint64(meta[48:]); txid >= newest {
			newest, p.root, p.freelist, p.used = txid, le.Uint64(meta[16:]), le.Uint64(meta[32:]), le.Uint64(meta[40:])
		}
	}
	switch {
	case !signed:
		return nil, ErrNotAStore
	case p.used == 0 || p.fileSize < 2*pageSize:
		return nil, blob.Damaged("its first pages are cut short or overwritten")
	}
	return p, nil
}

// manifest checks the pages, and returns the current manifest.
func (p *pages) manifest(mode readMode) (*manifest, error) {
	if err := p.check(mode); err != nil {
		return nil, err
	}
	b, found := p.buckets[string(rootBucket)]
	if !found {
		for name := range p.buckets {
			if len(name) == 8 && blob.Kind(name[0]) == blob.Ledger { // every store has one
				return nil, blob.Damaged("its manifest is missing")
			}
		}
		return nil, ErrNotAStore
	}
	leaf := b.inline
	if b.page != 0 {
		header, err := p.read(b.page, 0, headerSize)
		if err != nil {
			return nil, err
		}
		if leaf, err = p.read(b.page, 0, (1+uint64(le.Uint32(header[12:])))*pageSize); err != nil {
			return nil, err
		}
	}
	key, value := leafEntry(leaf, 0)
	if !bytes.Equal(key, manifestKey) {
		return nil, blob.Damaged("its manifest is missing")
	}
	return decodeManifest(value)
}

// leafEntry returns a key and its value, or nothing if they do not lie in the leaf.
func leafEntry(leaf []byte, i int) (key, value []byte) {
	at := headerSize + i*entrySize // flags, the distance to the key, its length, and the value's
	if at+entrySize > len(leaf) {
		return nil, nil
	}
	start := at + int(le.Uint32(leaf[at+4:]))
	middle := start + int(le.Uint32(leaf[at+8:]))
	end := middle + int(le.Uint32(leaf[at+12:]))
	if end > len(leaf) {
		return nil, nil
	}
	return leaf[start:middle], leaf[middle:end]
}

// check finds the buckets, and checks the pages that lead to them. When it reads
// carefully it checks all pages, and that none has two uses.
func (p *pages) check(mode readMode) error {
	_, err := p.walk(p.root)
	if want := int64(p.used) * pageSize; p.fileSize < want {
		return blob.Damaged("the file is cut short: it has %d of %d bytes", p.fileSize, want)
	}
	if err != nil || mode != readCarefully || p.freelist == ^uint64(0) { // another program's file may keep no list
		return err
	}
	if _, isStore := p.buckets[string(rootBucket)]; !isStore {
		return nil // another program's buckets may be whole trees
	}
	if p.branchKey != nil {
		return p.branchKey
	}
	for _, b := range p.buckets {
		if b.page == 0 {
			continue
		}
		if kind, count, _, err := p.take(b.page); err != nil || kind != leafPage || count != 1 {
			return cmp.Or(err, badPage(b.page))
		}
	}
	if err := p.takeFreePages(); err != nil {
		return err
	}
	slices.SortFunc(p.taken, func(a, b [2]uint64) int { return cmp.Compare(a[0], b[0]) })
	end := uint64(2)
	for _, run := range p.taken {
		if run[0] != end {
			return badPage(min(run[0], end))
		}
		end = run[1]
	}
	if end != p.used {
		return badPage(end)
	}
	return nil
}

func badPage(page uint64) error {
	return blob.Damaged("page %d is malformed, lost, or has two uses", page)
}

// take records a page as used, and returns its header and its length in bytes.
func (p *pages) take(page uint64) (kind, count int, length uint64, err error) {
	if p.visited[page] {
		return 0, 0, 0, badPage(page)
	}
	p.visited[page] = true
	header, err := p.read(page, 0, headerSize)
	if err != nil {
		return 0, 0, 0, err
	}
	end := page + 1 + uint64(le.Uint32(header[12:]))
	if le.Uint64(header) != page || end > p.used {
		return 0, 0, 0, badPage(page)
	}
	p.taken = append(p.taken, [2]uint64{page, end})
	return int(le.Uint16(header[8:])), int(le.Uint16(header[10:])), (end - page) * pageSize, nil
}

func (p *pages) read(page, offset, n uint64) ([]byte, error) {
	if page >= p.used || n > p.used*pageSize {
		return nil, badPage(page)
	}
	data := make([]byte, n)
	if _, err := p.file.ReadAt(data, int64(page*pageSize+offset)); err != nil {
		return nil, fmt.Errorf("%w: %w", badPage(page), err)
	}
	return data, nil
}

// walk goes through the tree of buckets, and returns the first key of the page.
func (p *pages) walk(page uint64) (first []byte, err error) {
	kind, count, length, err := p.take(page)
	if err != nil {
		return nil, err
	}
	if kind != branchPage && kind != leafPage || uint64(headerSize+count*entrySize) > length {
		return nil, badPage(page)
	}
	data, err := p.read(page, 0, length)
	for i := 0; i < count && err == nil; i++ {
		var name []byte
		if entry := data[headerSize+i*entrySize:]; kind == branchPage { // the distance to the key, its length, and the child
			name, err = p.walk(le.Uint64(entry[8:]))
			start := int(le.Uint32(entry))
			if end := start + int(le.Uint32(entry[4:])); end > len(entry) || !bytes.Equal(entry[start:end], name) {
				p.branchKey = badPage(page)
			}
		} else {
			var value []byte // a bucket's page number, 8 more bytes, and any inline leaf
			if name, value = leafEntry(data, i); le.Uint32(entry)&bucketEntry == 0 || len(value) < 16 {
				return nil, badPage(page)
			}
			b := bucket{page: le.Uint64(value)}
			if b.page == 0 {
				b.inline = value[16:]
			}
			p.buckets[string(name)] = b
		}
		if i == 0 {
			first = name
		}
	}
	return first, err
}

func (p *pages) takeFreePages() error {
	kind, count, length, err := p.take(p.freelist)
	if err != nil {
		return err
	}
	list, err := p.read(p.freelist, headerSize, length-headerSize)
	if err != nil {
		return err
	}
	free := uint64(count)
	if count == 0xFFFF { // the true count comes first
		free, list = le.Uint64(list), list[8:]
	}
	if kind != freelistPage || free > uint64(len(list)/8) {
		return badPage(p.freelist)
	}
	for i := range free {
		page := le.Uint64(list[8*i:])
		if last := &p.taken[len(p.taken)-1]; last[1] == page {
			last[1]++
		} else {
			p.taken = append(p.taken, [2]uint64{page, page + 1})
		}
	}
	return nil
}
