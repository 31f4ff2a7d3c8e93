package comma

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"judou/comma/tree"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// sketch reads a tree in which a bare IP, VP or NP stands for such a phrase, and a bare comma for a comma.
func sketch(text string) *tree.Node {
	return must(tree.FromString(strings.NewReplacer(
		" IP", " (IP (NP (NN 雨)) (VP (VV 停)))", " VP", " (VP (VV 走))", " NP", " (NP (NN 人))", " ,", " (PU ，)",
	).Replace(text)))
}

func classesOf(commas []Comma) string {
	var names []string
	for _, c := range commas {
		names = append(names, c.Class.String())
	}
	return strings.Join(names, " ")
}

func TestRules(t *testing.T) {
	for text, want := range map[string]string{
		"(IP IP , IP)": "SB",
		"(IP IP (PU ”) , (CC 而) (ADVP (AD 也)) IP)":      "SB",
		"(IP (IP IP , IP) , IP)":                        "COORDIP SB",
		"(TOP IP , IP)":                                 "COORDIP",
		"(IP NP (VP (VV 说) , (IP IP , IP)))":            "COMP SentOBJ",
		"(IP NP (VP (VRD (VV 看) (VV 到)) IP , IP))":      "SentOBJ",
		"(IP NP (VP (ADVP (AD 也)) (IP IP , IP)))":       "COORDIP",
		"(IP NP (VP (VV 问) NP , (CP IP (SP 吗))))":       "COMP",
		"(IP NP (VP VP , VP))":                          "COORDVP",
		"(IP (CP (CS 如果) IP) , NP VP)":                  "ADJ",
		"(IP (PP (P 在) (LCP IP (LC 后))) , NP VP)":       "ADJ",
		"(IP (PP (P 在) (LCP NP (LC 后))) , NP VP)":       "OTHER",
		"(IP IP , NP VP)":                               "ADJ",
		"(IP IP , VP)":                                  "OTHER",
		"(NP (CP IP (DEC 的)) , NP)":                     "OTHER",
		"(IP , IP ,)":                                   "OTHER OTHER",
		"(IP (IP-CND VP) , IP)":                         "ADJ",
		"(IP IP , (IP-PRP VP))":                         "ADJ",
		"(IP (NP-TMP (NT 今天)) , (IP-ADV VP) , NP VP)":   "OTHER ADJ",
		"(IP (IP-SBJ VP) , IP)":                         "SB",
		"(NP NP (PU 、) NP)":                             "",
		"(QP (CD 12) (PU\t,) (CD 480.50) (M 元))":        "",
		"(QP (CD 12) (PU\t,) (CD 4800) (PU\t,) (CD 7))": "OTHER OTHER",
		"(QP (CD 12) , (CD 480))":                       "OTHER",
	} {
		if got := classesOf(Analyze(sketch(text), NoFeatures).Commas); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestThePapersExample(t *testing.T) {
	commas := Analyze(must(tree.FromString(string(must(os.ReadFile(samples+"example1.mrg"))))), PaperFeatures).Commas
	if got, want := classesOf(commas), "OTHER COORDVP COORDVP COORDVP COORDVP COORDVP"; got != want {
		t.Fatalf("got %s, want %s", got, want)
	}
	want := strings.Fields(`prev_tag=NN prev_word=教训 next_tag=VV next_word=聘请 next_starts_sentences=false
		left=VP right=VP left_right=VP+VP path_left_right=IP-VP-VP-VP+VP+VP subordinator=false
		coordinates_ip=false top_level=false top_level_coordinates_ip=false punctuation=，“，”，，，、，。 similar_lengths=false`)
	table2 := strings.Fields(`siblings=VP+VP-PU-VP-PU-VP parent_siblings=VC-VP coordinates_vp=true
		parent_siblings_start_pp=false parent_siblings_one_ip=false parent_starts_cs_ad=false
		right_np_vp=false left_starts_pp=false ip_then_cs_ad=false`)
	if got := commas[3].Features; !slices.Equal(got, append(want, table2...)) {
		t.Errorf("comma [4] has\n%v, want\n%v %v", got, want, table2)
	}
}

func TestFeatureValues(t *testing.T) {
	const story = "(IP (IP (NP (NT 今天)) (VP (ADVP (AD 也)) (VV 下雨))) , (IP (NP (PN 我们)) (VP (PP (P 在) NP) VP)) (PU ；) (NP (NR New York)))"
	for text, features := range map[string]string{
		"(IP IP , IP)": "coordinates_ip=true top_level=true top_level_coordinates_ip=true similar_lengths=true coordinates_vp=false",
		"(IP (CP (CS 如果) IP) , (NP (PN 我们)) VP)":       "subordinator=true next_starts_sentences=true parent_starts_cs_ad=true right_np_vp=true",
		"(IP (CS 如果) (PU ：) NP , VP NP)":               "subordinator=false right_np_vp=false",
		"(VP (PP (P 在) NP) (NP NP , NP) IP)":           "parent_siblings_start_pp=true parent_siblings_one_ip=true parent_siblings=PP-NP-IP",
		"(VP (NP NP , NP) IP IP)":                      "parent_siblings_one_ip=false",
		"(IP (IP (PP (P 在) NP) VP) , (IP (AD 就) VP))":  "left_starts_pp=true ip_then_cs_ad=true",
		"(VP (VV 说) (PP (P 因) IP) (PU ”) , (CC 而) IP)": "left_right=PU+CC pattern.parent=VP pattern.nearest_left=PP/IP pattern.nearest_pair=PP+IP pattern.after_verb=true pattern.in_object=true",
		"(IP ,)": "prev_word=none next_tag=none left_right=none+none text.left_first=none phrase.kinds=none+none",
		story: `text.mark=， text.marks_around=none+； text.position=0+3 text.sentence_first=今天 text.sentence_last=New_York
			text.earlier_first=none text.later_first=New_York text.same_length=false text.same_first=false text.same_last=false
			text.left_first=今天 text.left_second=也 text.left_last=下雨 text.right_first_char=我 text.left_last_char=雨
			text.left_size=2 text.right_shape=3+2 text.mark_before=none text.mark_after=none bag.left_word=也 bag.right_char=们
			phrase.kinds=predicate+clause phrase.earlier_kinds=none+predicate+clause phrase.later_kinds=predicate+clause+NP
			phrase.first_kind_right_kind=predicate+clause phrase.tags=VV+PN phrase.left_kind_right_tag=predicate+PN
			phrase.clause_before_right_kind=false+clause phrase.predicate_before=true phrase.clause_after=false
			phrase.left_kind=predicate phrase.left_opening=NP-ADVP-VV phrase.right_opening=NP-PP-VV phrase.left_verb=下雨
			phrase.left_subject=none phrase.right_subject=我们 phrase.left_first_tag=NT phrase.left_last_tag=VV
			phrase.right_first_tags=PN-P phrase.right_last_tags=NN-VV phrase.right_tag=P phrase.left_function_word=也 phrase.left_verbs=1`,
	} {
		got := Analyze(sketch(text), AllFeatures).Commas[0].Features
		for feature := range strings.FieldsSeq(features) {
			if !slices.Contains(got, feature) {
				t.Errorf("%s lacks %s", text, feature)
			}
		}
		if distinct := slices.Compact(slices.Sorted(slices.Values(got))); len(distinct) != len(got) {
			t.Errorf("%s repeats a feature: %v", text, got)
		}
	}
}

func TestEachSetHoldsWhatItSays(t *testing.T) {
	root := sketch("(IP IP , IP)")
	for set := range AllFeatures + 1 {
		want := slices.DeleteFunc(slices.Clone(Analyze(root, AllFeatures).Commas[0].Features), func(f string) bool { return !set.Has(f) })
		if got := Analyze(root, set).Commas[0].Features; !slices.Equal(got, want) {
			t.Errorf("set %d: got %v, want %v", set, got, want)
		}
	}
}

func TestFeaturesDoNotGrowWithTheSentence(t *testing.T) {
	size := func(clauses int) int {
		return len(fmt.Sprint(Analyze(sketch("(IP IP"+strings.Repeat(" , IP", clauses)+")"), AllFeatures).Commas[clauses/2].Features))
	}
	if short, long := size(50), size(1000); long != short {
		t.Errorf("%d bytes of features among 50 clauses, but %d among 1,000", short, long)
	}
}
