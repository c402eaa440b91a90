package inspect_test

import (
	"bytes"
	"encoding/xml"
	"iter"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/swiftrt/swiftrt/cow"
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/inspect"
	"github.com/swiftrt/swiftrt/property"
	"github.com/swiftrt/swiftrt/weak"
)

type (
	Person struct {
		Apartment heapobject.Ref[Apartment]
		Friends   cow.Array[heapobject.Ref[Person]]
		Action    heapobject.Closure[func()]
		Boxed     heapobject.Ref[heapobject.Box[heapobject.Ref[Person]]]
		Boss      property.Stored[heapobject.Ref[Person]]
		ByName    map[string]heapobject.Ref[Person] `arc:"owned"`
		Current   heapobject.Atomic[Person]
		ByID      cow.Dictionary[int, heapobject.Ref[Person]]
		Anything  heapobject.AnyValue
		Weak      weak.Ref[Person]
		Unowned   weak.Unowned[Person]
	}
	Apartment struct{ Tenant heapobject.Ref[Person] }
	person    = heapobject.Ref[Person]
)

func TestCycles(t *testing.T) {
	for want, link := range map[string]func(p *Person, self person){
		"Person.Apartment -> Apartment.Tenant -> Person":   func(p *Person, self person) { p.Apartment = heapobject.New(Apartment{self}) },
		"Person.Friends[1] -> Person":                      func(p *Person, self person) { p.Friends = cow.Of(person{}, self) },
		"Person.Boxed -> Box[Ref[Person]].Value -> Person": func(p *Person, self person) { p.Boxed = heapobject.AllocBox(self) },
		"Person.ByID[0].Value -> Person":                   func(p *Person, self person) { p.ByID.Set(7, self) },
		"Person.Anything -> Person":                        func(p *Person, self person) { p.Anything = heapobject.ToAnyValue(self) },
		"Person.Boss -> Person":                            func(p *Person, self person) { p.Boss.Set(self) },
		"Person.ByName[…] -> Person":                       func(p *Person, self person) { p.ByName = map[string]person{"me": self} },
		"Person.Current -> Person":                         func(p *Person, self person) { p.Current.Store(self) },
		"Person.Action -> closure.self -> Person": func(p *Person, self person) {
			type captures struct{ self person }
			p.Action = heapobject.NewClosure(captures{self}, func(*captures) func() { return nil })
		},
	} {
		report := check(func() {
			r := heapobject.New(Person{})
			defer r.Release()
			r.Get().Weak, r.Get().Unowned = weak.Make(r), weak.MakeUnowned(r)
			if got := inspect.GraphOf(r).Cycles(); got != nil {
				t.Errorf("weak and unowned edges made %q", got)
			}
			link(r.Get(), r.Retain()) // @closes
			for _, g := range []*inspect.Graph{inspect.GraphOf(r), inspect.GraphOf(&[]any{1}, []weak.Ref[Person]{r.Get().Weak}), inspect.GraphOf()} {
				if got := g.Cycles(); !slices.Equal(got, []string{want}) {
					t.Errorf("got %q, want %q", got, want)
				}
			}
		})
		wantText(t, report, "1 × cycle "+want)
		wantBlame(t, report, "holds the count taken at", "closes")
	}
}

func TestSeparateAndOverlappingCycles(t *testing.T) {
	shared, a, b := heapobject.New(node{}), heapobject.New(node{}), heapobject.New(node{})
	*a.Get() = node{Left: heapobject.New(node{Left: a.Retain(), Right: shared}), Right: a.Retain()}
	*b.Get() = node{Left: shared.Retain(), Right: heapobject.New(node{Right: b.Retain()})}
	want := []string{"node.Right -> node", "node.Left -> node.Left -> node", "node.Right -> node.Right -> node"}
	if diff := cmp.Diff(want, inspect.GraphOf(a, b).Cycles()); diff != "" {
		t.Error(diff)
	}
}

type titled[T any] struct {
	title string
	Next  heapobject.Ref[titled[T]]
	Weak  weak.Ref[titled[T]]
	Back  weak.Unowned[titled[T]]
}

func (t *titled[T]) String() string { return t.title }

const awkward = `say "hi" \N &lt; <b>{|}</b> ` + "`x`"

func awkwardGraph() *inspect.Graph {
	type T = titled[map[string]*int]
	a := heapobject.New(T{title: awkward + "\nsecond\x00\xff\\"})
	b := heapobject.New(T{title: strings.Repeat("long ", 10_000), Next: a.Retain(), Weak: weak.Make(a), Back: weak.MakeUnowned(a)})
	a.Get().Next = b
	return inspect.GraphOf(a)
}

func TestDOT(t *testing.T) {
	source := awkwardGraph().DOT()
	wantText(t, source, `n0 -> n1 [label="Next", style=solid, color=`, `[label="weak Weak", style=dashed]`, `[label="unowned Back", style=dotted]`)

	dot := exec.Command("dot", "-Tsvg")
	if dot.Err != nil {
		t.Skip("Graphviz is not installed")
	}
	var complaints bytes.Buffer
	dot.Stdin, dot.Stderr = strings.NewReader(source), &complaints
	svg, err := dot.Output()
	var picture struct {
		Texts []string `xml:"g>g>text"`
	}
	if err != nil || complaints.Len() > 0 || xml.Unmarshal(svg, &picture) != nil {
		t.Fatalf("%v: %s", err, &complaints)
	}
	if diff := cmp.Diff([]string{"titled[map[string]*int]", awkward, "second\ufffd\ufffd\\"}, picture.Texts[:3]); diff != "" {
		t.Error(diff)
	}
}

func TestMermaid(t *testing.T) {
	source := awkwardGraph().Mermaid()
	wantText(t, source, `n0("titled#91;map#91;string#93;#42;int#93;<br/>say #34;hi#34; #92;N #38;lt#59; #60;b#62;`, `:::cycle`,
		`n0 ==>|"Next"| n1`, `n1 -.->|"weak Weak"| n0`, `n1 -.-o|"unowned Back"| n0`)
}

func TestMermaidLabelIsNoStatement(t *testing.T) {
	note := heapobject.New(titled[int]{title: "text direction LR, direction\u00a0TB"})
	defer note.Release()
	wantText(t, inspect.GraphOf(note).Mermaid(), "text direction#32;LR, direction#160;TB")
}

func TestFieldsOfADefinedClass(t *testing.T) {
	type instance struct{ slots map[string]any }
	class := heapobject.Define(heapobject.Definition[instance]{
		Name:   "Parent",
		Fields: func(self *instance) iter.Seq2[string, any] { return maps.All(self.slots) },
	})
	const want = "Parent.children[1] -> Parent"
	report := check(func() {
		r := heapobject.AllocObject[instance](class)
		defer r.Release()
		r.Get().slots = map[string]any{"age": 3, "children": []any{nil, r.Retain()}}
		if got := inspect.GraphOf(r).Cycles(); !slices.Equal(got, []string{want}) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
	wantText(t, report, "1 × cycle "+want)
}
