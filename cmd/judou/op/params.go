package op

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"judou/internal/message"
)

// Params are an operation's parameters. Each sets a variable, most often a field of a request of the library.
type Params struct {
	List []*Param

	exclusive, together [][]string
}

// A Param is a flag or an argument on a command line, and a parameter in the API.
type Param struct {
	Name  string
	Short string // a flag's one-letter name
	// Usage describes a flag, with a word for its value in backquotes. For an argument it is a noun.
	Usage   string
	Default string // as help shows it
	Bare    string // the value of a flag that is given none; "" if it needs one

	Positional, Required, Hidden bool
	Completion

	Value reflect.Value // the variable
	Given bool

	role   role
	format string // that an output file has
	set    func(text string) error
}

// A role says what a parameter touches. The API offers only the plain ones.
type role int

const (
	plain role = iota
	local
	inputFile
	outputFile
	outputFolder
)

// Add declares a parameter. The variable is a string, a number, a switch or, for a
// parameter that may be repeated, a slice. The value that it has now is the default.
func (ps *Params) Add(variable any, name, usage string) *Param {
	p := &Param{Name: name, Usage: usage, Value: reflect.ValueOf(variable).Elem()}
	if !p.Value.IsZero() {
		p.Default = fmt.Sprint(p.Value)
	}
	if p.Value.Kind() == reflect.Bool {
		p.Bare = "true"
	}
	ps.List = append(ps.List, p)
	return p
}

// Arg declares the next argument, such as ("pattern", "a pattern"). A slice takes all the rest.
func (ps *Params) Arg(variable any, name, noun string) *Param {
	p := ps.Add(variable, name, noun)
	p.Positional, p.Required = true, true
	return p
}

// Exclusive lets at most one of these parameters be given.
func (ps *Params) Exclusive(names ...string) { ps.exclusive = append(ps.exclusive, names) }

// Together lets both parameters be given, or neither.
func (ps *Params) Together(a, b string) { ps.together = append(ps.together, []string{a, b}) }

// Optional lets an argument be left out.
func (p *Param) Optional() *Param {
	p.Required = false
	return p
}

// Local keeps a parameter out of the API.
func (p *Param) Local() *Param {
	p.role = local
	return p
}

// Input marks files that are read. No output replaces them, and in a list, wildcards are expanded.
func (p *Param) Input() *Param {
	p.role = inputFile
	return p
}

// Output marks a file that is written, so that it is checked first. format is "" for plain text.
func (p *Param) Output(format string) *Param {
	p.role, p.format = outputFile, format
	return p
}

// Folder marks a folder that is written.
func (p *Param) Folder() *Param {
	p.role = outputFolder
	return p
}

// OneOf refuses every other value.
func (p *Param) OneOf(values ...string) *Param {
	return p.Suggest(values...).Parse(func(text string) error {
		if last := len(values) - 1; !slices.Contains(values, text) {
			return message.BadRequest("use %s or %s", strings.Join(values[:last], ", "), values[last])
		}
		return p.store(text)
	})
}

// Once refuses a second value, where a user may expect both to count.
func (p *Param) Once() *Param {
	var first string
	return p.Parse(func(text string) error {
		if first = cmp.Or(first, text); first != text {
			return message.BadRequest("it can be given only once, and is %s already", first)
		}
		return p.store(text)
	})
}

// Parse makes parse set the variable. Its error says what to use.
func (p *Param) Parse(parse func(text string) error) *Param {
	p.set = func(text string) error { return p.refuse(text, parse(text)) }
	return p
}

// convert makes a parser of the library give the variable's values. Its errors quote the text.
func convert[T any](p *Param, parse func(string) (T, error)) *Param {
	p.set = func(text string) error {
		value, err := parse(text)
		if err == nil {
			p.put(reflect.ValueOf(value))
		}
		return wrong(p.Name, err)
	}
	return p
}

// wrong blames a parameter for an error, if there is one.
func wrong(name string, err error) error {
	if err == nil {
		return nil
	}
	return message.BadRequest("%s: %v", message.Param(name), err)
}

func (p *Param) refuse(text string, err error) error {
	if err == nil {
		return nil
	}
	if p.Positional {
		return message.BadRequest("%s: %v", text, err)
	}
	return message.BadRequest("%s %s: %v", message.Param(p.Name), text, err)
}

// Repeats reports whether the parameter takes several values.
func (p *Param) Repeats() bool { return p.Value.Kind() == reflect.Slice }

// Served reports whether the API offers the parameter.
func (p *Param) Served() bool { return p.role == plain && !p.Hidden }

// Reads reports whether the parameter names files to read.
func (p *Param) Reads() bool { return p.role == inputFile }

// Set gives the parameter a value, as the user typed it.
func (p *Param) Set(text string) (err error) {
	p.Given = true
	items := []string{text}
	if p.CommaList { // which a Chinese keyboard types in two more ways
		items = strings.Split(strings.NewReplacer("，", ",", "、", ",").Replace(text), ",")
	}
	for _, item := range items {
		if p.set != nil {
			err = cmp.Or(err, p.set(item))
		} else {
			err = cmp.Or(err, p.refuse(item, p.store(item)))
		}
	}
	return err
}

// store parses text by the variable's type.
func (p *Param) store(text string) error {
	var value any = text
	var err error
	advice := message.Phrase("use a whole number")
	switch p.Value.Kind() {
	case reflect.Bool:
		value, err = strconv.ParseBool(text)
		advice = "use true or false"
	case reflect.Int, reflect.Int64:
		value, err = strconv.ParseInt(text, 10, p.Value.Type().Bits())
	case reflect.Uint64:
		value, err = strconv.ParseUint(text, 10, 64)
	case reflect.Float64:
		value, err = strconv.ParseFloat(text, 64)
		advice = "use a number"
	}
	if err != nil {
		return message.Errorf("%s", advice)
	}
	p.put(reflect.ValueOf(value))
	return nil
}

func (p *Param) put(value reflect.Value) {
	if p.Repeats() {
		value = reflect.Append(p.Value, value)
	}
	p.Value.Set(value.Convert(p.Value.Type()))
}

// texts returns the values of a string or of a list of strings, but for an empty string.
func (p *Param) texts() []string {
	if p.Repeats() {
		return p.Value.Interface().([]string)
	}
	if p.Value.String() == "" {
		return nil
	}
	return []string{p.Value.String()}
}

// Find returns the parameter of that name, or nil.
func (ps *Params) Find(name string) *Param {
	for _, p := range ps.List {
		if p.Name == name {
			return p
		}
	}
	return nil
}

// Given reports whether any of these parameters has been given.
func (ps *Params) Given(names ...string) bool {
	return slices.ContainsFunc(ps.List, func(p *Param) bool { return p.Given && slices.Contains(names, p.Name) })
}

// Inherit copies a value to the flag of the same name and type, unless that has been given. It reports whether it did.
func (ps *Params) Inherit(from *Param) bool {
	p := ps.Find(from.Name)
	if p == nil || p.Given || p.Positional || p.Value.Type() != from.Value.Type() {
		return false
	}
	p.Value.Set(from.Value)
	p.Given = true
	return true
}

// ArgAt returns the parameter that takes argument i, or nil.
func (ps *Params) ArgAt(i int) *Param {
	for _, p := range ps.List {
		if p.Positional && (i == 0 || p.Repeats()) {
			return p
		} else if p.Positional {
			i--
		}
	}
	return nil
}

// SetArgs sets the positional parameters.
func (r *Request) SetArgs(args []string) error {
	for i, arg := range args {
		p := r.ArgAt(i)
		if p == nil && i == 0 {
			return message.BadRequest("%s takes no argument, and got %q", r.Name, arg)
		} else if p == nil {
			return message.BadRequest("%s takes one %s, and got %q too; put a value with spaces in quotes", r.Name, r.ArgAt(i-1).Name, arg)
		}
		if err := p.Set(arg); err != nil {
			return message.BadRequest("%s %v", r.Name, err)
		}
	}
	return nil
}

func (r *Request) check() error {
	for _, p := range r.List {
		if p.Required && !p.Given && p.Positional {
			return message.BadRequest("%s needs %s", r.Name, p.Usage)
		} else if p.Required && !p.Given {
			return message.BadRequest("%s needs %s", r.Name, message.Param(p.Name))
		}
	}
	for _, names := range r.exclusive {
		if given := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !r.Given(name) }); len(given) > 1 {
			return message.BadRequest("%s does not go with %s", message.Param(given[0]), message.Param(given[1]))
		}
	}
	for _, pair := range r.together {
		if r.Given(pair[0]) != r.Given(pair[1]) {
			return message.BadRequest("%s and %s need each other", message.Param(pair[0]), message.Param(pair[1]))
		}
	}
	return nil
}
