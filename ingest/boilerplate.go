package ingest

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"judou/internal/char"
)

// Boilerplate is a line, or the opening of one, that most files of a collection share.
// Only a whole line is safe to drop: real text may follow an opening.
type Boilerplate struct {
	Collection string
	Text       string
	WholeLine  bool
	Share      float64 // of the files sampled
}

const (
	sampledFiles   = 40      // of each collection
	sampledBytes   = 4 << 10 // at each end of a file's first passage
	fewestFiles    = 3       // below this, sharing a line means nothing
	shortestPrefix = 5       // in characters
	longestPrefix  = 60
	mostReported   = 3
)

// A sampler keeps some lines of evenly spaced files. Each file has its own slot,
// so readers need no lock.
type sampler struct {
	collections [][]*job
	samples     map[*job]*string
}

func collectionOf(j *job) string { return j.root.collection.Name }

// newSampler takes jobs that are sorted by source.
func newSampler(jobs []*job) *sampler {
	s := &sampler{samples: map[*job]*string{}}
	for len(jobs) > 0 {
		n := 1
		for n < len(jobs) && collectionOf(jobs[n]) == collectionOf(jobs[0]) {
			n++
		}
		if size := min(n, sampledFiles); n >= fewestFiles {
			chosen := make([]*job, size)
			for i := range chosen {
				chosen[i] = jobs[i*n/size]
				s.samples[chosen[i]] = new(string)
			}
			s.collections = append(s.collections, chosen)
		}
		jobs = jobs[n:]
	}
	return s
}

func (s *sampler) offer(j *job, text []byte) {
	slot := s.samples[j]
	if slot == nil || *slot != "" {
		return
	}
	*slot = string(text[:min(len(text), 2*sampledBytes)])
	if len(text) > 2*sampledBytes {
		_, tail, _ := strings.Cut(string(text[len(text)-sampledBytes:]), "\n")
		*slot = (*slot)[:sampledBytes] + "…\n" + tail
	}
}

func (s *sampler) boilerplate() (all []Boilerplate) {
	for _, jobs := range s.collections {
		var lines []sampledLine
		files, seen := 0, map[string]bool{"": true}
		for i, j := range jobs {
			if seen[*s.samples[j]] {
				continue // copies of one file share all its real text
			}
			seen[*s.samples[j]] = true
			files++
			for line := range strings.Lines(*s.samples[j]) {
				line = strings.TrimSpace(line)
				if line != "" && !isNumbered(line) {
					lines = append(lines, sampledLine{line + "\n", 1 << i})
				}
			}
		}
		found := commonOpenings(lines, 0, max(fewestFiles, files/2+1))
		for i := range found {
			found[i].Collection, found[i].Share = collectionOf(jobs[0]), found[i].Share/float64(files)
		}
		slices.SortFunc(found, func(a, b Boilerplate) int {
			return cmp.Or(cmp.Compare(b.Share, a.Share), strings.Compare(a.Text, b.Text))
		})
		all = append(all, found[:min(len(found), mostReported)]...)
	}
	return all
}

// isNumbered reports whether a line opens an article or a chapter, as 第一条 does.
func isNumbered(line string) bool {
	before, _, found := char.CutOrdinal(line)
	return found && !strings.ContainsFunc(before, unicode.IsLetter)
}

type sampledLine struct {
	text string
	file uint64 // one bit
}

// commonOpenings takes lines that agree in their first depth bytes, and returns
// the longest openings that enough files share, each with its number of files.
func commonOpenings(lines []sampledLine, depth, enough int) (found []Boilerplate) {
	var files uint64
	for _, line := range lines {
		files |= line.file
	}
	count := bits.OnesCount64(files)
	if count < enough {
		return nil
	}
	opening, whole := strings.CutSuffix(lines[0].text[:depth], "\n")
	length := utf8.RuneCountInString(opening)
	if !whole && length < longestPrefix {
		byNext := map[string][]sampledLine{}
		for _, line := range lines {
			_, size := utf8.DecodeRuneInString(line.text[depth:])
			next := line.text[depth : depth+size]
			byNext[next] = append(byNext[next], line)
		}
		for next, group := range byNext {
			found = append(found, commonOpenings(group, depth+len(next), enough)...)
		}
	}
	if found == nil && (length >= shortestPrefix || whole && length > 1) && strings.ContainsFunc(opening, unicode.IsLetter) {
		found = []Boilerplate{{Text: opening, WholeLine: whole, Share: float64(count)}}
	}
	return found
}
