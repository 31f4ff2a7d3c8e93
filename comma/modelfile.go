package comma

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"os"
	"slices"

	"judou/comma/maxent"
)

// A model file is, with numbers little-endian:
//
//	"judou comma model\n"
//	version      uint32
//	alpha        float64
//	blend        10 × float64
//	tree         a maxent.Model
//	words        a maxent.Network  ┐ both or
//	phrases      a maxent.Network  ┘ neither
//	checksum     uint32, CRC-32C of all before it
//
// Weights mean nothing without the features that they were trained on, so the
// version also changes whenever a feature does.
const (
	modelMagic    = "judou comma model\n"
	modelVersion  = 1
	maxModelBytes = 1 << 30
)

type modelHeader struct {
	Version uint32
	Alpha   float64
	Blend   blendWeights
}

func checksum(data []byte) uint32 { return crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli)) }

// WriteTo writes the model in the form that [ReadModel] reads.
func (m *Model) WriteTo(w io.Writer) (int64, error) {
	data, err := binary.Append([]byte(modelMagic), binary.LittleEndian, modelHeader{modelVersion, m.alpha, m.blend})
	if err == nil {
		data, err = m.tree.AppendBinary(data)
	}
	for _, view := range []*maxent.Network{m.words, m.phrases} {
		if err == nil && view != nil {
			data, err = view.AppendBinary(data)
		}
	}
	if err != nil {
		return 0, err
	}
	n, err := w.Write(binary.LittleEndian.AppendUint32(data, checksum(data)))
	return int64(n), err
}

// LoadModel reads the model in a file.
func LoadModel(path string) (*Model, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	m, err := ReadModel(f)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

var errDamagedModel = errors.New("the comma model is damaged or cut short; copy or train it again")

// ReadModel reads a model, and refuses one that is damaged or of another version.
func ReadModel(r io.Reader) (*Model, error) {
	var file bytes.Buffer
	if _, err := io.CopyN(&file, r, int64(len(modelMagic))); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if file.String() != modelMagic {
		return nil, errors.New("not a comma model; make one with \"judou comma train\"")
	}
	if _, err := file.ReadFrom(io.LimitReader(r, maxModelBytes)); err != nil {
		return nil, err
	}
	data, sum := file.Bytes()[:file.Len()-4], file.Bytes()[file.Len()-4:]
	if len(data) < len(modelMagic)+4 || checksum(data) != binary.LittleEndian.Uint32(sum) {
		return nil, errDamagedModel
	}
	data = data[len(modelMagic):]
	if version := binary.LittleEndian.Uint32(data); version != modelVersion {
		return nil, fmt.Errorf("the comma model has version %d, and this judou reads version %d; train it again", version, modelVersion)
	}
	m, ok := decodeModel(data)
	if !ok {
		return nil, errDamagedModel
	}
	return m, nil
}

func decodeModel(data []byte) (m *Model, ok bool) {
	var header modelHeader
	n, err := binary.Decode(data, binary.LittleEndian, &header)
	absurd := func(w float64) bool { return !(math.Abs(w) < 1e6) }
	if err != nil || CheckAlpha(header.Alpha) != nil || slices.ContainsFunc(header.Blend[:], absurd) {
		return nil, false
	}
	m = &Model{alpha: header.Alpha, blend: header.Blend}
	if m.tree, data, err = maxent.CutModel(data[n:]); err != nil || m.tree.Classes() != NumClasses {
		return nil, false
	}
	if len(data) == 0 {
		return m, true
	}
	for _, view := range []**maxent.Network{&m.words, &m.phrases} {
		if *view, data, err = maxent.CutNetwork(data); err != nil || (*view).Classes() != NumClasses {
			return nil, false
		}
	}
	return m, len(data) == 0
}
