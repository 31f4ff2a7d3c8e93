package catalogue

import (
	"fmt"
	"strings"
	"testing"
)

func TestTheCatalogueHasTheMessagesOfTheSource(t *testing.T) {
	used := map[string]bool{}
	var missing strings.Builder
	for _, u := range usesInSource(t) {
		if u.flaw != "" {
			t.Errorf("%s: %q cannot be translated; %s", u.place, u.text, u.flaw)
		} else if byID()[u.text].zh == "" && !used[u.text] {
			fmt.Fprintf(&missing, "# %s\nid %s\nzh \n", u.place, u.text)
		}
		used[u.text] = true
	}
	if missing.Len() > 0 {
		fmt.Print(&missing) // not indented, as a test's log is
		t.Error("add the entries above to messages.txt, with their Chinese")
	}
	for _, e := range parse(messages) {
		if !used[e.id] {
			t.Errorf("the source no longer has this; delete it from messages.txt:\nid %s", e.id)
		}
	}
}
