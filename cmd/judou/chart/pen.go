package chart

// A pen is a colour and a marker's outline around the origin. The colours differ
// in lightness as well as in hue, and the markers in shape, so a chart reads in
// greyscale and to the colour-blind.
type pen struct{ colour, marker string }

var pens = [...]pen{
	{"#1a1a1a", "m-3.4 0a3.4 3.4 0 1 0 6.8 0a3.4 3.4 0 1 0 -6.8 0z"},
	{"#0072b2", "m-3 -3h6v6h-6z"},
	{"#e69f00", "m0 -4.2l4 7h-8z"},
	{"#882255", "m0 -4.2l4.2 4.2l-4.2 4.2l-4.2 -4.2z"},
	{"#009e73", "m0 4.2l4 -7h-8z"},
	{"#88ccee", "m4.2 0l-7 4v-8z"},
}

// penOf returns pen number n, counted from 1. The pens repeat.
func penOf(n int) pen { return pens[max(n-1, 0)%len(pens)] }
