package store

import (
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
// This file checks their structure first, through plain reads.

const (
	pageSize   = 4096
	boltMagic  = 0xED0CDAED
	headerSize = 16 // page number (8), kind (2), count (2), further pages (4)
	entrySize  = 16

	branchPage, leafPage, freelistPage = 0x01, 0x02, 0x10
	bucketEntry                        = 0x01
)

var le = binary.LittleEndian

type pages struct {
	file                 *os.File
	fileSize             int64
	root, freelist, used uint64 // page numbers, and how many pages are in use
	spareMeta            error  // what is wrong with the other meta page, if anything
	taken                [][2]uint64
	visited              map[uint64]bool
}

func checkSignature(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = readPages(file)
	return err
}

// readPages reads the newer of bbolt's two meta pages.
func readPages(file *os.File) (*pages, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	p := &pages{file: file, fileSize: info.Size(), visited: map[uint64]bool{}}
	var signed bool
	var newest uint64
	for page := range int64(2) {
		var meta [64]byte
		if _, err := file.ReadAt(meta[:], page*pageSize+headerSize); err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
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

// check checks the pages that a reader follows. If thorough, it checks them
// all, and that none has two uses.
func (p *pages) check(thorough bool) error {
	err := p.walk(p.root, thorough)
	if want := int64(p.used) * pageSize; p.fileSize < want {
		return blob.Damaged("the file is cut short: it has %d of %d bytes", p.fileSize, want)
	}
	if err != nil || !thorough || p.freelist == ^uint64(0) { // another program's file may keep no list
		return err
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

func (p *pages) walk(page uint64, intoBuckets bool) error {
	kind, count, length, err := p.take(page)
	if err != nil {
		return err
	}
	if kind != branchPage && kind != leafPage {
		return badPage(page)
	}
	entries, err := p.read(page, headerSize, uint64(count*entrySize))
	for i := 0; i < count && err == nil; i++ {
		entry := entries[i*entrySize:]
		if kind == branchPage {
			err = p.walk(le.Uint64(entry[8:]), intoBuckets)
			continue
		}
		value := uint64(headerSize+i*entrySize) + uint64(le.Uint32(entry[4:])) + uint64(le.Uint32(entry[8:]))
		if value+uint64(le.Uint32(entry[12:])) > length {
			return badPage(page)
		}
		if intoBuckets && le.Uint32(entry)&bucketEntry != 0 {
			var root []byte
			if root, err = p.read(page, value, 8); err == nil && le.Uint64(root) != 0 {
				err = p.walk(le.Uint64(root), true)
			}
		}
	}
	return err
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
