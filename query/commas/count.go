package commas

import (
	"math"

	"judou/comma"
	"judou/query/scope"
)

// A Group is the documents that share a value of [Request.Per], or else them all.
type Group struct {
	Value string
	Chars int64
}

// A Count is the number of selected commas of one class, from one source.
type Count struct {
	Group  Group
	Source Source
	Class  comma.Class
	N      int64
	// Share is N over the commas of every class that have the features and the probability; 0 if none has.
	Share float64
	// Low and High bound the share's 95% Wilson interval, which takes the commas to be independent and their classes to be right.
	Low, High float64
}

// Counts returns the counts by group, source and class. A group has none for a
// source that gives it no comma, whatever the features.
func (r *Result) Counts() (counts []Count, err error) {
	for i := 0; i < len(r.groups) && err == nil; i++ {
		counts, err = r.appendCounts(counts, r.groups[i])
	}
	return counts, err
}

func (r *Result) appendCounts(counts []Count, group scope.Group) ([]Count, error) {
	for source := range numSources {
		byClass, hasCommas, err := r.count(group.Scope, source)
		if err != nil {
			return nil, err
		}
		var total int64
		for _, n := range byClass {
			total += n
		}
		for class := range comma.Class(comma.NumClasses) {
			if n := byClass[class]; hasCommas && allows(r.request.Classes, class) {
				low, high := wilson(float64(n), float64(total))
				counts = append(counts, Count{Group{group.Value, group.Size.Chars}, source, class, n, float64(n) / float64(max(1, total)), low, high})
			}
		}
	}
	return counts, nil
}

// wilson returns the 95% interval of the share n ÷ total. With no total, that is 0 to 1.
func wilson(n, total float64) (low, high float64) {
	const z = 1.959964
	lowest := func(n float64) float64 {
		if n == 0 {
			return 0
		}
		return (n + z*z/2 - z*math.Sqrt(n*(total-n)/total+z*z/4)) / (total + z*z)
	}
	return lowest(n), 1 - lowest(total-n)
}

func (r *Result) count(in *scope.Scope, source Source) (byClass [comma.NumClasses]int64, hasCommas bool, err error) {
	for _, st := range in.Stretches {
		s := r.selections[source][st.Segment]
		if s == nil {
			continue
		}
		var first, end int
		if in.IsSegment(st) { // spares reading the positions
			end, err = s.table.Len()
		} else {
			first, end, err = s.table.Within(st.Start, st.End)
		}
		if err != nil {
			return byClass, false, err
		}
		hasCommas = hasCommas || first < end
		for class, commas := range s.byClass {
			byClass[class] += int64(commas.CardinalityInRange(uint64(first), uint64(end)))
		}
	}
	return byClass, hasCommas, nil
}
