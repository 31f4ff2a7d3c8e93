package source

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/bzip2"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/klauspost/compress/zip"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz/lzma"

	"judou/internal/message"
	"judou/internal/scratch"
)

// A Zip is a zip file whose members are the parts of one book or Office file.
type Zip struct {
	*archive
	directory *zip.Reader
	parts     map[string]*zip.File // by name, in lower case
}

// The parts that show a zip file to be a package, and say where its content is.
const (
	OfficeIndex = "_rels/.rels"
	EPUBIndex   = "META-INF/container.xml"
	WordPart    = "word/document.xml"
	ExcelPart   = "xl/workbook.xml"
)

func (a *archive) readZip() error {
	content, size, release, err := a.layer.randomAccess()
	if err != nil {
		return a.wrap(err)
	}
	defer release()
	directory, err := zip.NewReader(content, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return a.wrap(damaged("zip", err))
	}
	directory.RegisterDecompressor(zstd.ZipMethodWinZip, zstd.ZipDecompressor())
	z := &Zip{a, directory, map[string]*zip.File{}}
	var declared int64
	for _, member := range directory.File {
		declared += int64(min(member.UncompressedSize64, 1<<60))
		if err := z.CheckSize(declared); err != nil {
			return err
		}
		z.parts[strings.ToLower(memberName(member))] = member
	}
	switch {
	case z.Has("META-INF/manifest.xml") && z.Has("content.xml"):
		return z.Refuse("an OpenDocument file", "save it as DOCX or XLSX")
	case !z.Has(OfficeIndex) && !z.Has(EPUBIndex) && !z.Has(WordPart) && !z.Has(ExcelPart):
		return z.readMembers()
	case a.reader.Package == nil:
		return z.Refuse("a book or an Office file", "save it as text")
	}
	return a.reader.Package(z)
}

func (z *Zip) readMembers() error {
	for _, member := range z.directory.File {
		if !member.Mode().IsRegular() {
			continue
		}
		if err := z.open(member, func(r io.Reader) error { return z.readMember(memberName(member), r) }); err != nil {
			return err
		}
	}
	return z.finish()
}

// memberName prefers the Unicode name that Info-ZIP and WinRAR put beside one in a local encoding.
func memberName(member *zip.File) string {
	const unicodePath = 0x7075
	name := member.Name
	for extra := member.Extra; len(extra) >= 4; {
		end := min(len(extra), 4+int(binary.LittleEndian.Uint16(extra[2:])))
		// A version, the checksum of the name that it stands for, and the name.
		if field := extra[4:end]; binary.LittleEndian.Uint16(extra) == unicodePath && len(field) > 5 && field[0] == 1 &&
			binary.LittleEndian.Uint32(field[1:]) == crc32.ChecksumIEEE([]byte(member.Name)) && utf8.Valid(field[5:]) {
			name = string(field[5:])
		}
		extra = extra[end:]
	}
	return strings.ReplaceAll(Label(name), `\`, "/")
}

// Has reports whether there is a part of this name, in any letter case.
func (z *Zip) Has(name string) bool { return z.parts[strings.ToLower(name)] != nil }

// CheckSize returns an error if the file may not expand to so many bytes.
func (z *Zip) CheckSize(size int64) error {
	if err := z.layer.check(size); err != nil {
		return z.wrap(err)
	}
	return nil
}

// ReadPart passes a part's text to use, under the name of the whole file.
func (z *Zip) ReadPart(name string, use func(*Text) error) error {
	if !z.Has(name) {
		return z.Errorf(0, "the file lacks its part %s", name)
	}
	return z.open(z.parts[strings.ToLower(name)], func(r io.Reader) error {
		l, err := z.layer.open(r, z.kind, z.layer.depth+1)
		if err != nil {
			return z.wrap(err)
		}
		err = z.reader.decode(z.Place, l, "", use)
		if errors.Is(err, ErrNotText) { // other parts may have given documents
			return z.Errorf(0, "its part %s is damaged or encrypted", name)
		}
		return err
	})
}

func (z *Zip) open(member *zip.File, read func(io.Reader) error) error {
	const encrypted, methodBzip2, methodLZMA, methodXZ = 1, 12, 14, 95
	name := memberName(member)
	decompress := map[uint16]func(io.Reader) (io.Reader, error){
		methodBzip2: func(r io.Reader) (io.Reader, error) { return bzip2.NewReader(r), nil },
		methodLZMA:  func(r io.Reader) (io.Reader, error) { return newZipLZMAReader(r, member.UncompressedSize64) },
		methodXZ:    func(r io.Reader) (io.Reader, error) { return newXZReader(r) },
	}[member.Method]
	var headerErr error
	if decompress != nil {
		z.directory.RegisterDecompressor(member.Method, func(r io.Reader) io.ReadCloser {
			r, headerErr = decompress(r)
			return io.NopCloser(r)
		})
	}
	r, err := member.Open()
	if member.Flags&encrypted != 0 || errors.Is(err, zip.ErrAlgorithm) {
		return z.Errorf(0, "member %q has a password or a rare compression; unpack the archive first", name)
	}
	if err := cmp.Or(err, headerErr); err != nil {
		return z.wrap(damaged("zip", message.Errorf("member %q: %w", name, err)))
	}
	defer r.Close()
	return read(r)
}

// newZipLZMAReader turns zip's header (a version, a length and the properties)
// into LZMA's own (the properties and the size).
func newZipLZMAReader(r io.Reader, size uint64) (io.Reader, error) {
	var start [9]byte
	if _, err := io.ReadFull(r, start[:]); err != nil {
		return nil, err
	}
	window := min(uint64(binary.LittleEndian.Uint32(start[5:])), size)
	if window > maxWindow {
		return nil, errWindow
	}
	header := binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint32(start[4:5], uint32(window)), size)
	return lzma.NewReader(bufio.NewReader(io.MultiReader(bytes.NewReader(header), r)))
}

// randomAccess returns the whole layer, for zip and PDF, whose directories are at their ends.
// A large one that is no file is copied to a temporary file.
func (l *layer) randomAccess() (content io.ReaderAt, size int64, release func(), err error) {
	type file interface {
		io.ReaderAt
		Stat() (os.FileInfo, error)
	}
	if f, ok := l.source.(file); ok {
		if info, err := f.Stat(); err == nil && IsFile(info.Mode()) {
			l.bytes[0] = info.Size()
			return f, info.Size(), func() {}, nil
		}
	}
	const inMemory = 8 << 20
	start, err := io.ReadAll(io.LimitReader(l, inMemory))
	if err != nil || len(start) < inMemory {
		return bytes.NewReader(start), int64(len(start)), func() {}, err
	}
	f, err := scratch.New()
	if err != nil {
		return nil, 0, nil, Reason(err)
	}
	release = func() { f.Close() }
	if size, err = io.Copy(f, io.MultiReader(bytes.NewReader(start), l)); err != nil {
		release()
	}
	return f, size, release, Reason(err) // without the temporary path
}
