package tagged

import (
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	"judou/index"
	"judou/internal/message"
	"judou/query/scope"
	"judou/word/class"
)

// A TagSet is the tags that a user asks for.
type TagSet struct{ members []member }

// A member is one way to name tags.
type member struct {
	text    string
	hasName func(string) bool
	class   class.Class
	isClass bool
}

// ParseTags reads tags (NN), classes (NOUN), prefixes (N*) and, after a ~, regular
// expressions for a whole tag (~V.).
func ParseTags(texts []string) (*TagSet, error) {
	set := new(TagSet)
	for _, text := range texts {
		m := member{text: text, hasName: func(name string) bool { return name == text }}
		m.class, m.isClass = class.Parse(text)
		if expression, found := strings.CutPrefix(text, "~"); found && expression != "" {
			re, err := regexp.Compile("^(?:" + expression + ")$")
			if err != nil {
				return nil, message.BadRequest("the tag %s: %v", expression, err)
			}
			m.text, m.hasName = expression, re.MatchString
		} else if prefix, found := strings.CutSuffix(text, "*"); found {
			m.hasName = func(name string) bool { return strings.HasPrefix(name, prefix) }
		}
		set.members = append(set.members, m)
	}
	return set, nil
}

// HasName reports whether the set holds the tag of a compound or an entity, which has no class.
func (s *TagSet) HasName(name string) bool { return s.has(foundTag{name: name}) }

// Has reports whether the set holds the tag that has this number in w.
func (s *TagSet) Has(w *Words, tag int) bool { return s.has(w.found(tag)) }

func (s *TagSet) has(tag foundTag) bool {
	return slices.ContainsFunc(s.members, func(m member) bool { return m.has(tag) })
}

func (m member) has(tag foundTag) bool {
	return m.hasName(tag.name) || m.isClass && tag.hasClass() && tag.class == m.class
}

// A foundTag is that of some word or, if its origin is NoWord, of some entity.
type foundTag struct {
	name   string
	origin index.Origin
	class  class.Class
}

func (t foundTag) hasClass() bool { return t.origin != index.NoWord && t.name != "" }

func (w *Words) found(tag int) foundTag {
	return foundTag{w.Tags[tag].Name, w.Tags[tag].Origin, w.Classes[tag]}
}

// ErrNoTag is wrapped by the errors of [TagSet.Check].
var ErrNoTag = errors.New("the text has no tag")

// Check returns an error, which lists the tags that there are, if the store lacks one of the
// set's tags or the scope lacks them all. Any text that has tags is taken to have every class.
func (s *TagSet) Check(selected *scope.Scope) error {
	whole, err := scope.New(selected.Snapshot, nil)
	for i := 0; i < len(s.members) && err == nil; i++ {
		err = checkAny(whole, s.members[i:i+1])
	}
	if err != nil || selected.Count == whole.Count {
		return err
	}
	return checkAny(selected, s.members)
}

func checkAny(s *scope.Scope, members []member) error {
	names, found := map[string]bool{}, false
	err := eachTag(s, func(tag foundTag) bool {
		names[tag.name] = true
		found = slices.ContainsFunc(members, func(m member) bool { return m.has(tag) || m.isClass && tag.hasClass() })
		return !found
	})
	if err != nil || found {
		return err
	}
	var wanted, classes []string
	for _, m := range members {
		wanted = append(wanted, m.text)
	}
	for _, c := range class.All() {
		classes = append(classes, c.String())
	}
	delete(names, "")
	if len(names) == 0 {
		return message.BadRequest("%w %s, since its words are not tagged; `{op tag}` tags them", ErrNoTag, strings.Join(wanted, "|"))
	}
	const most = 150
	listed := slices.Sorted(maps.Keys(names))
	if len(listed) > most {
		listed = append(listed[:most], "…")
	}
	return message.BadRequest("%w %s; its tags are %s, and the classes of words are %s",
		ErrNoTag, strings.Join(wanted, "|"), strings.Join(listed, " "), strings.Join(classes, " "))
}

// eachTag visits the tags of a scope's words and entities, some of them often, until visit returns false.
func eachTag(s *scope.Scope, visit func(foundTag) bool) error {
	var w *Words
	var seen []bool
	var marks []index.Mark
	for i, st := range s.Stretches {
		names, err := entityTags(s.Snapshot.Segments()[st.Segment], st.Start, st.End)
		if err != nil || slices.ContainsFunc(names, func(name string) bool { return !visit(foundTag{name: name}) }) {
			return err
		}
		if s.Snapshot.Layer(index.WordLayer).Table(st.Segment) == nil && s.Snapshot.Info(st.Segment).Size.Tokens == 0 {
			continue
		}
		if w == nil || st.Segment != s.Stretches[i-1].Segment {
			if w, err = Open(s.Snapshot, st.Segment); err != nil {
				return err
			}
			seen = make([]bool, len(w.Tags))
		}
		if s.IsSegment(st) {
			for tag := range w.Tags {
				if w.Tags[tag].Origin != index.NoWord && !visit(w.found(tag)) {
					return nil
				}
			}
			continue
		}
		const step = 256 // the first word often ends the visit
		for from := st.Start; from < st.End && err == nil; from += step {
			marks, err = w.AppendMarks(marks[:0], from, min(from+step, st.End))
			for _, m := range marks {
				if !seen[m.Tag] && !visit(w.found(int(m.Tag))) {
					return nil
				}
				seen[m.Tag] = true
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}
