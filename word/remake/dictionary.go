package main

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"judou/internal/script"
	"judou/word"
	"judou/word/internal/corpus"
)

// A record gathers what each source says of a word.
type record struct {
	word.Listed
	count int // in jieba's dictionary
	rank  int // among the vectors' words, from 1
	list  int // the THUOCL list that has it, from 1
}

// The THUOCL lists that are kept even where no other source has their words.
const idioms, medical = 2, 5

// parts are jieba's tags. Any other goes by its first letter.
var parts = strings.Fields("? n nr v i l ns m nz nrt zg nt a vn z d t j b r s c nrfg f ng o q p u y vg")

func level(n int, limits ...int) uint8 {
	i, _ := slices.BinarySearch(limits, n+1)
	return uint8(i)
}

// dictionary merges jieba's words, THUOCL's and those that have vectors.
func dictionary(f *corpus.Folder) (listed []word.Listed) {
	records := map[string]*record{}
	find := func(text string) *record {
		if strings.ContainsFunc(text, func(r rune) bool { return !unicode.Is(unicode.Han, r) }) {
			return new(record)
		}
		text = script.Simplify(text)
		if records[text] == nil {
			records[text] = &record{Listed: word.Listed{Text: text}}
		}
		return records[text]
	}
	for line := range strings.Lines(f.Text("lexicons/jieba.dict.txt")) {
		fields := strings.Fields(line)
		count, _ := strconv.Atoi(fields[1])
		if r := find(fields[0]); count > r.count {
			part := slices.Index(parts, fields[2])
			if part < 0 {
				part = slices.Index(parts, fields[2][:1])
			}
			r.count, r.Part = count, uint8(max(part, 0)+1)
		}
	}
	for i, name := range []string{"IT", "chengyu", "diming", "law", "medical"} {
		for field := range strings.FieldsSeq(f.Text("lexicons/THUOCL_" + name + ".txt")) {
			find(field).list = i + 1
		}
	}
	clusters, rank := clusterVectors(f.Text("vectors/rows.f32")), 0
	for line := range strings.Lines(f.Text("vectors/words.tsv.xz")) {
		rank++
		text, number, _ := strings.Cut(strings.TrimSpace(line), "\t")
		row, _ := strconv.Atoi(number)
		if r := find(text); r.rank == 0 && row < len(clusters) {
			r.rank, r.Cluster = rank, clusters[row]
		}
	}
	all := slices.SortedFunc(maps.Values(records), func(a, b *record) int {
		return cmp.Or(b.count-a.count, a.rank-b.rank, strings.Compare(a.Text, b.Text))
	})
	for _, r := range all {
		if !r.worthKeeping() {
			continue
		}
		r.Frequency = level(r.count, 1, 4, 10, 30, 100, 500, 3000)
		r.Hints[0] = level(r.rank, 1, 3000, 10_000, 20_000, 40_000, 70_000, 110_000, 160_000, 230_000, 330_000)
		r.Hints[1] = uint8(r.list)
		if r.list == medical && utf8.RuneCountInString(r.Text) > 3 {
			r.Part = word.TermPart
		}
		r.Hints[2] = rankAgainstParts(r, records)
		listed = append(listed, r.Listed)
	}
	return listed
}

// worthKeeping leaves out the rarest words, to keep the model small.
func (r *record) worthKeeping() bool {
	length := utf8.RuneCountInString(r.Text)
	return r.rank > 0 && (r.rank < 250_000 || r.count > 0) || r.count > 3 && length <= 4 || r.count > 0 && length <= 2 || r.list == idioms || r.list == medical && length <= 6
}

// rankAgainstParts says whether a word is made of two others, and how much rarer it
// is than they. A phrase is much rarer than its parts, and a true word is not.
func rankAgainstParts(r *record, records map[string]*record) uint8 {
	best, shape := 0, 0
	for i := range r.Text {
		head, tail := records[r.Text[:i]], records[r.Text[i:]]
		if head != nil && tail != nil && head.rank > 0 && tail.rank > 0 && (best == 0 || max(head.rank, tail.rank) < best) {
			best, shape = max(head.rank, tail.rank), min(utf8.RuneCountInString(head.Text), 3)
		}
	}
	if best == 0 {
		return 0
	}
	return uint8(shape)*8 + level(cmp.Or(r.rank, 1_000_000)/best, 1, 3, 8, 20, 50, 150, 500)
}
