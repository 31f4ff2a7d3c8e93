package tree

import "strings"

// labelled returns a node for a label as treebanks write it, such as NP-SBJ-1 or IP=2.
func labelled(label string) *Node {
	label = strings.ToUpper(label)
	cut := strings.IndexAny(label, "-=")
	if cut <= 0 { // -NONE- and -LRB- are whole labels
		return &Node{Label: label}
	}
	node := &Node{Label: label[:cut]}
	for part := range strings.FieldsFuncSeq(label[cut:], func(r rune) bool { return r == '-' || r == '=' }) {
		if strings.Trim(part, "0123456789") != "" {
			node.Functions = append(node.Functions, part)
		}
	}
	return node
}

func isRootLabel(label string) bool {
	return label == "" || label == Top || label == "ROOT" || label == "S1"
}

// underTop gives a tree the one root that all trees have.
func underTop(root *Node) *Node {
	switch {
	case root == nil:
		return nil
	case isRootLabel(root.Label) && !root.IsLeaf():
		return &Node{Label: Top, Children: root.Children}
	}
	return &Node{Label: Top, Children: []*Node{root}}
}

var escapes = [...][2]string{
	{"-LRB-", "("}, {"-RRB-", ")"}, {"-LSB-", "["}, {"-RSB-", "]"}, {"-LCB-", "{"}, {"-RCB-", "}"},
}

func unescape(word string) string {
	if strings.Contains(word, "B-") {
		for _, escape := range escapes {
			word = strings.ReplaceAll(word, escape[0], escape[1])
		}
	}
	return word
}
