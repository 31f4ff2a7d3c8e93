package chart

import (
	"encoding/xml"
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

type element struct {
	name, text string
	attrs      map[string]string
}

func (e element) number(name string) float64 {
	v, err := strconv.ParseFloat(e.attrs[name], 64)
	if err != nil {
		return math.NaN()
	}
	return v
}

// parse wants valid XML with only the elements and attributes that a strict page allows.
func parse(t *testing.T, svg string) (elements []element) {
	t.Helper()
	for decoder, open := xml.NewDecoder(strings.NewReader(svg)), false; ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return elements
		} else if err != nil {
			t.Fatalf("%v in\n%s", err, svg)
		}
		switch token := token.(type) {
		case xml.StartElement:
			e := element{name: token.Name.Local, attrs: map[string]string{}}
			if !slices.Contains([]string{"svg", "title", "desc", "g", "rect", "path", "text"}, e.name) {
				t.Errorf("element %s", e.name)
			}
			for _, attr := range token.Attr {
				name := attr.Name.Local
				e.attrs[name] = attr.Value
				if name == "style" || strings.HasPrefix(name, "on") || strings.Contains(attr.Value, "NaN") || strings.Contains(attr.Value, "Inf") {
					t.Errorf("attribute %s=%q", name, attr.Value)
				}
			}
			elements, open = append(elements, e), true
		case xml.EndElement:
			open = false
		case xml.CharData:
			if open {
				elements[len(elements)-1].text += string(token)
			}
		}
	}
}

func TestLabelsStayText(t *testing.T) {
	for label, want := range map[string]string{
		`<script>"a'&`: `<script>"a'&`, "]]>%d句读": "]]>%d句读", "a\x00\xff\uFFFEb": "a\uFFFD\uFFFD\uFFFDb",
	} {
		axis := Axis{Title: label}
		for svg, times := range map[string]int{
			Lines{Title: label, Description: label, X: axis, Y: axis, Series: []Series{{Name: label}}}.SVG(): 5,
			Bars{Title: label, Description: label, X: axis, Bars: []Bar{{Label: label, Text: label}}}.SVG():  5,
		} {
			if got := len(slices.DeleteFunc(parse(t, svg), func(e element) bool { return e.text != want })); got != times {
				t.Errorf("%q stands %d times, want %d, in\n%s", want, got, times, svg)
			}
		}
	}
}

func TestDataAttributesLocateAPoint(t *testing.T) {
	elements := parse(t, Lines{X: Axis{Log: true}, Series: []Series{{Points: []Point{{37, 0.21}, {2000, 0.58}}}}}.SVG())
	root := elements[0].number
	x := root("data-left") + (root("data-right")-root("data-left"))*math.Log1p(37)/math.Log1p(root("data-x-max"))
	y := root("data-bottom") + (root("data-top")-root("data-bottom"))*0.21/root("data-y-max")
	var want canvas
	want.printf("M%v %vL", x, y)
	line := elements[slices.IndexFunc(elements, func(e element) bool { return e.attrs["data-series"] == "0" })+1]
	if !strings.HasPrefix(line.attrs["d"], want.String()) || elements[0].attrs["data-x-scale"] != "log1p" {
		t.Errorf("the line is %s, want it to start %s", line.attrs["d"], want.String())
	}
}

func TestTicks(t *testing.T) {
	for _, c := range []struct {
		axis   Axis
		values []float64
		want   string
	}{
		{Axis{Percent: true}, []float64{0.58}, "0% 10% 20% 30% 40% 50% 60%"},
		{Axis{Percent: true}, []float64{0.1 + 0.2}, "0% 5% 10% 15% 20% 25% 30%"},
		{Axis{}, []float64{1841657}, "0 500k 1M 1.5M 2M"},
		{Axis{Myriads: true}, []float64{194e6}, "0 5000万 1亿 1.5亿 2亿"},
		{Axis{Whole: true}, []float64{2}, "0 1 2"},
		{Axis{}, []float64{-3, 7}, "-4 -2 0 2 4 6 8"},
		{Axis{}, nil, "0 0.2 0.4 0.6 0.8 1"},
		{Axis{Log: true}, []float64{5000}, "0 2 10 100 1k 5k"},
	} {
		s := newScale(c.axis, c.values)
		s.end = 400
		var labels []string
		for _, tick := range s.ticks(50, true) {
			labels = append(labels, s.tickLabel(tick))
		}
		if got := strings.Join(labels, " "); got != c.want {
			t.Errorf("%+v of %v: %s, want %s", c.axis, c.values, got, c.want)
		}
	}
}

func TestChineseIsAnEmWide(t *testing.T) {
	if got := textWidth("句读“𠀀”"); got != 5*fontSize {
		t.Errorf("width %v", got)
	}
	if got := fit("中华人民共和国", 4*fontSize); got != "中华人…" {
		t.Errorf("cut to %s", got)
	}
	if got := fitBothEnds("中华人民共和国刑法修正案（七）", 8*fontSize); got != "中华…正案（七）" {
		t.Errorf("cut to %s", got)
	}
}

func TestTextStaysInsideWhateverTheData(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		size := math.Pow10(random.IntN(24) - 10)
		value := func() float64 {
			return []float64{0, math.NaN(), math.Inf(1), -random.Float64(), random.Float64(), random.Float64()}[random.IntN(6)] * size
		}
		label := func() string { return strings.Repeat("读a", random.IntN(40)) }
		axis := func() Axis { return Axis{Title: label(), Log: random.IntN(3) == 0, Whole: random.IntN(3) == 0} }
		lines, bars := Lines{X: axis(), Y: axis(), Notes: []string{label()}}, Bars{X: axis(), Notes: []string{label() + "，a b " + label()}}
		lines.Y.Ceiling, bars.X.Ceiling = size*float64(random.IntN(2))/2, size*float64(random.IntN(2))/2
		for range random.IntN(9) {
			lines.Series = append(lines.Series, Series{Name: label(), Points: []Point{{value(), value()}, {value(), value()}}})
			bars.Bars = append(bars.Bars, Bar{Label: label(), Value: value()})
		}
		for _, svg := range []string{lines.SVG(), bars.SVG()} {
			elements := parse(t, svg)
			for i, e := range elements {
				if e.name != "text" || elements[i-1].attrs["transform"] != "" {
					continue
				}
				left := e.number("x") - textWidth(e.text)*map[string]float64{"middle": 0.5, "end": 1}[e.attrs["text-anchor"]]
				if left < 0 || left+textWidth(e.text) > elements[0].number("width") || e.number("y") > elements[0].number("height") {
					t.Fatalf("%s is outside\n%s", e.text, svg)
				}
			}
		}
	}
}
