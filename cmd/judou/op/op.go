// Package op is the table of judou's operations. Each one declares its parameters,
// request, rows and notes once, and the command line, the shell, HTTP, completion
// and the benchmark all bind to that. Nothing here is promised to other programs.
// A new operation is a file like this:
//
//	var _ = Add(&Op{
//		Name: "greet", Define: greet, HTTP: Quick,
//		Summary: "Greet the documents",
//		Example: "judou greet --in news",
//	})
//
//	func greet(p *Params) Run {
//		var in []string // most operations fill a request of the library
//		InParam(p, &in)
//		return OnSnapshot(func(c *Call, snapshot *store.Snapshot) error {
//			documents, err := snapshot.Match(in)
//			if err != nil {
//				return err
//			}
//			return List(c, Columns("greeting"), documents, func(t *output.Table, d *store.Document) {
//				t.Text("你好, " + d.Name)
//			})
//		})
//	}
package op

import (
	"cmp"
	"slices"
	"strings"

	"judou/store"
)

// An Op is one thing that judou can be asked to do.
type Op struct {
	Name string // such as "count" or "lexicon add"
	// Define declares the parameters, and returns the work to do once they are set.
	// It is nil in an Op that only gathers others, as "lexicon" does.
	Define func(*Params) Run
	// Formats are the values of the parameter format, besides the usual ones.
	Formats []string

	HTTP  Service
	Path  string // under /api/, if it is not the name with slashes for spaces
	Whole bool   // its rows are of use only all together, so the API gives them in one page

	Summary, Help string
	Usage         string // what follows the name, if the arguments do not say enough
	Example       string // a command line on each line
	Section       string // of the list of commands, if not the main one
}

// A Service says whether the API offers an operation, and in which queue.
type Service int

// The services. What changes the store is NotServed; package web runs some of that as jobs.
const (
	NotServed Service = iota
	Instant           // the page needs it to show anything
	Quick
	Heavy  // it may take much memory
	OnText // it reads posted text, and no store
)

// A Run is an operation's work.
type Run func(*Call) error

// OnSnapshot returns work that reads one snapshot of the store.
func OnSnapshot(read func(*Call, *store.Snapshot) error) Run {
	return func(c *Call) error {
		return c.View(func(snapshot *store.Snapshot) error { return read(c, snapshot) })
	}
}

var table = make([]*Op, 0, 64)

// Add puts an operation into the table, while the program starts.
func Add(o *Op) *Op {
	table = append(table, o)
	return o
}

// All returns the table.
func All() []*Op { return slices.Clone(table) }

// Endpoint returns the operation's name in the API.
func (o *Op) Endpoint() string { return cmp.Or(o.Path, strings.ReplaceAll(o.Name, " ", "/")) }

// A Request is one use of an operation. A front end sets its parameters, and then runs it.
type Request struct {
	*Op
	Params
	run Run
}

// NewRequest returns a request with every parameter at its default.
func (o *Op) NewRequest() *Request {
	r := &Request{Op: o}
	r.run = o.Define(&r.Params)
	r.run = withWhere(&r.Params, r.run)
	return r
}

// Run refuses wrong parameters and unsafe outputs, and then does the work.
func (r *Request) Run(c *Call) error {
	if err := cmp.Or(r.check(), c.settle(r.Formats)); err != nil {
		return err
	}
	if err := c.checkFiles(&r.Params); err != nil {
		return err
	}
	return r.run(c)
}
