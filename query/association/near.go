package association

import (
	"context"
	"errors"

	"judou/internal/wordcount"
	"judou/query/internal/wordscan"
	"judou/query/search"
)

// wordsAtOnce bounds the distinct words that all workers hold, at about 100 bytes each. Tests lower it.
var wordsAtOnce = 8_000_000

// maxPasses ends the dividing, which cannot part words that start alike.
const maxPasses = 64

var errTooManyWords = errors.New("the windows hold too many distinct words for this many passes")

// nearWords are the words in the windows of a pattern's hits that can reach the least count.
type nearWords struct {
	wordcount.Words
	hits, size int64 // size counts every word in the windows
}

// countNear searches once for each pass, and counts a share of the words, chosen by their first unit.
func (it *items) countNear(ctx context.Context, text *wordscan.Text, searcher *search.Searcher, req CollocatesRequest, passes int) (found nearWords, err error) {
	type worker struct {
		wordcount.Vocabulary
		batch      wordcount.Batch
		hits, size int64
	}
	for pass := range passes {
		workers := make([]*worker, max(1, searcher.Workers()))
		for i := range workers {
			workers[i] = new(worker)
		}
		err := searcher.Each(ctx, req.Pattern, func(n int, hits *search.Hits) error {
			w := workers[n]
			if w.Len() > wordsAtOnce/len(workers) && passes < maxPasses {
				return errTooManyWords
			}
			w.hits += int64(len(hits.Starts))
			flush := func() {
				w.AddBatch(&w.batch, 1)
				w.batch.Reset()
			}
			defer flush()
			return search.Window{Left: req.Left, Right: req.Right}.EachNeighbourhood(hits, text.Snapshot, text, func(near *search.Neighbourhood) {
				for k, m := range near.Marks {
					if near.Nearest[k] < 0 {
						continue
					}
					w.size++
					if word := near.Word(m); near.Wanted[m.Tag] && int(word[0])&(passes-1) == pass {
						w.batch.Add(word)
					}
				}
				if w.batch.Len() > 1024 {
					flush()
				}
			})
		})
		if err != nil {
			return nearWords{}, err
		}
		all := workers[0]
		for _, w := range workers[1:] {
			all.Merge(&w.Vocabulary)
			all.hits, all.size = all.hits+w.hits, all.size+w.size
		}
		found.hits, found.size = all.hits, all.size
		for id, count := range all.Counts {
			if count >= it.leastOfForm() {
				found.Append(all.Word(id), count)
			}
		}
	}
	return found, nil
}
