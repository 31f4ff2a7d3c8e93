package class_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"judou/word/class"
)

func ExampleOf() {
	fmt.Println(class.Of("VV"), class.Of("nrf"), class.Of("Nab"))
	// Output: VERB PROPN NOUN
}

func TestTagsOfEachSet(t *testing.T) {
	const pairs = `NN:NOUN NR:PROPN VA:ADJ VC:AUX DEG:PART PU:PUNCT LC:ADP OD:NUM CS:SCONJ
		n:NOUN vn:NOUN nrfg:PROPN Vg:VERB Ag:ADJ wkz:PUNCT uj:PART ul:AUX mq:NUM rr:PRON eng:X
		Na:NOUN Nb:PROPN Nhaa:PRON VH11:ADJ VJ:VERB V_2:VERB Dfa:ADV Caa:CCONJ Cbb:SCONJ P21:ADP COMMACATEGORY:PUNCT
		:X 名:X`
	for pair := range strings.FieldsSeq(pairs) {
		tag, want, _ := strings.Cut(pair, ":")
		if got := class.Of(tag).String(); got != want {
			t.Errorf("%q is %s, want %s", tag, got, want)
		}
	}
}

func TestNames(t *testing.T) {
	for _, c := range class.All() {
		if got, ok := class.Parse(c.String()); !ok || got != c {
			t.Errorf("%v parses as %v, %v", c, got, ok)
		}
	}
	if _, ok := class.Parse("NN"); ok || len(class.All()) != 17 {
		t.Errorf("NN is a class: %v; there are %d", ok, len(class.All()))
	}
}

func TestSharedTagsGoByTheirSet(t *testing.T) {
	for tags, want := range map[string][]class.Class{
		"Na VC Ng": {class.NOUN, class.VERB, class.ADP},
		"NN VC":    {class.NOUN, class.AUX},
		"n Ng":     {class.NOUN, class.NOUN},
	} {
		if got := class.OfSet(strings.Fields(tags)); !slices.Equal(got, want) {
			t.Errorf("%s: %v, want %v", tags, got, want)
		}
	}
}
