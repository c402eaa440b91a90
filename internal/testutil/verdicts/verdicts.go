// Package verdicts is the one table of types, each with its verdict, that tests both the
// runtime and arcvet. Each row is one line, so that arcvet's reports can be matched to it.
package verdicts

import (
	"container/list"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/swiftrt/swiftrt/cow"
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/property"
	"github.com/swiftrt/swiftrt/weak"
)

// A Verdict is what becomes of the one resource in a row.
type Verdict int

const (
	Runs          Verdict = iota // its Deinit runs once
	Untouched                    // the row does not own it, and is accepted
	BadLayout                    // refused with metadata.ErrLayout, by its static type
	BadDeinit                    // refused with metadata.ErrDeinit, by its static type
	BadLayoutLate                // as BadLayout, by the type of a value in an interface; arcvet may miss it
	BadDeinitLate                // as BadDeinit, likewise
)

// A Row hands the runtime a value that is made from f, and lets go of it.
type Row struct {
	Verdict Verdict
	Use     func(f *File)
}

// A File counts its deinits, and those of the objects that are made from it.
type File struct{ Closed *int }

// Deinit counts.
func (f *File) Deinit() { *f.Closed++ }

// Ref returns the only reference to a new object.
func (f *File) Ref() Ref { return heapobject.New(*f) }

// Ref is a handle to a File.
type Ref = heapobject.Ref[File]

type (
	entry    struct{ File Ref }
	resource interface{ Deinit() }
	base     struct{ File Ref }
	derived  struct{ base }
	recycled struct {
		heapobject.Recycled
		closer
	}
	closer struct{ closed *int }
	dated  struct {
		When time.Time
		Err  error
	}
	bag struct{ Items []any }

	plain[T any] struct{ V T }
	owned[T any] struct {
		V T `arc:"owned"`
	}
	hidden[T any] struct {
		V T `arc:"-"`
	}
	misspelt struct {
		V Ref `arc:"own"` //arc:ignore the row that uses it is refused
	}
	ownedChan struct {
		V chan any `arc:"owned"` //arc:ignore the row that uses it is refused
	}
	ownedFunc struct {
		V func() `arc:"owned"` //arc:ignore the row that uses it is refused
	}
	ownedBag struct {
		V bag `arc:"owned"` //arc:ignore the row that uses it is refused
	}
	twice struct {
		A *File
		B *File `arc:"owned"` //arc:ignore the row that uses it is refused
	}
)

func (c *closer) Deinit(heapobject.Ref[closer]) { *c.closed++ }

//arc:consumes r
func drop[T any](r heapobject.Ref[T]) { r.Release() }

//arc:consumes a
func dropArray[T any](a cow.Array[T]) { a.Release() }

func body[C any](*C) func() { return func() {} }

// Table has every row.
var Table = []Row{
	// Structs and arrays are always searched.
	{Runs, func(f *File) { drop(heapobject.New(*f)) }},
	{Runs, func(f *File) { drop(heapobject.New(f.Ref())) }},
	{Runs, func(f *File) { drop(heapobject.New(plain[[2]entry]{[2]entry{1: {f.Ref()}}})) }},
	{Runs, func(f *File) { drop(heapobject.New(derived{base{f.Ref()}})) }},
	{Runs, func(f *File) { drop(heapobject.New(recycled{closer: closer{f.Closed}})) }},
	{Runs, func(f *File) { drop(heapobject.New(plain[property.Stored[Ref]]{property.MakeStored(f.Ref())})) }},

	// A field with no tag.
	{BadLayout, func(*File) { drop(heapobject.New(plain[[]Ref]{})) }},
	{BadLayout, func(*File) { drop(heapobject.New(plain[map[string][]weak.Ref[File]]{})) }},
	{BadLayout, func(*File) { drop(heapobject.New(plain[[]property.Stored[any]]{})) }},
	{Untouched, func(*File) { drop(heapobject.New(plain[*entry]{})) }},
	{Untouched, func(*File) { drop(heapobject.New(plain[[]*entry]{})) }},
	{Untouched, func(*File) { drop(heapobject.New(plain[chan Ref]{})) }},
	{Untouched, func(*File) { drop(heapobject.New(plain[map[string]any]{})) }},
	{Untouched, func(f *File) { drop(heapobject.New(plain[*File]{f})) }},
	{Untouched, func(f *File) { drop(heapobject.New(plain[resource]{f})) }},
	{BadDeinit, func(f *File) { drop(heapobject.New(plain[File]{*f})) }},
	{BadDeinit, func(f *File) { drop(heapobject.New(plain[[]File]{[]File{*f}})) }},
	{BadDeinit, func(*File) { drop(heapobject.New(plain[map[int][1]File]{})) }},
	{BadDeinit, func(*File) { drop(heapobject.New(plain[map[File]bool]{})) }},

	// Tags.
	{Untouched, func(*File) { drop(heapobject.New(hidden[[]Ref]{})) }},
	{Untouched, func(f *File) { drop(heapobject.New(hidden[File]{*f})) }},
	{BadLayout, func(*File) { drop(heapobject.New(misspelt{})) }},
	{Runs, func(f *File) { drop(heapobject.New(owned[Ref]{f.Ref()})) }},
	{Runs, func(f *File) { drop(heapobject.New(owned[[]Ref]{[]Ref{f.Ref()}})) }},
	{Runs, func(f *File) { drop(heapobject.New(owned[map[int][]*entry]{map[int][]*entry{1: {nil, {f.Ref()}}}})) }},
	{Runs, func(f *File) { drop(heapobject.New(owned[any]{&entry{f.Ref()}})) }},
	{Runs, func(f *File) { drop(heapobject.New(owned[any]{map[int]any{1: []any{f.Ref()}}})) }},
	{Runs, func(f *File) { drop(heapobject.New(owned[property.Stored[any]]{property.MakeStored[any](f.Ref())})) }},
	{Untouched, func(*File) { drop(heapobject.New(owned[[]int]{})) }},
	{Untouched, func(*File) { drop(heapobject.New(owned[[]dated]{})) }},
	{Untouched, func(*File) { drop(heapobject.New(owned[[]func()]{})) }},
	{Untouched, func(*File) { drop(heapobject.New(owned[[]chan error]{})) }},
	{Untouched, func(*File) { drop(heapobject.New(owned[*bag]{})) }},
	{Untouched, func(*File) { drop(heapobject.New(owned[any]{make(chan error)})) }},
	{BadLayout, func(*File) { drop(heapobject.New(owned[chan Ref]{})) }},
	{BadLayout, func(*File) { drop(heapobject.New(ownedChan{})) }},
	{BadLayout, func(*File) { drop(heapobject.New(ownedFunc{})) }},
	{BadLayout, func(*File) { drop(heapobject.New(owned[*sync.Map]{})) }},
	{BadLayout, func(*File) { drop(heapobject.New(owned[*sync.Pool]{})) }},
	{BadLayout, func(*File) { drop(heapobject.New(owned[*list.List]{})) }},
	{BadLayout, func(*File) { drop(heapobject.New(owned[*atomic.Pointer[entry]]{})) }},
	{BadLayout, func(*File) { drop(heapobject.New(ownedBag{})) }},
	{BadLayout, func(*File) { drop(heapobject.New(owned[plain[*entry]]{})) }},
	{BadLayout, func(*File) { drop(heapobject.New(owned[map[*entry]bool]{})) }},
	{BadLayout, func(*File) { drop(heapobject.New(owned[map[*entry]Ref]{})) }},
	{BadLayout, func(*File) { drop(heapobject.New(owned[property.Stored[*entry]]{})) }},
	{BadLayoutLate, func(*File) { drop(heapobject.New(owned[any]{list.New()})) }},
	{BadLayoutLate, func(*File) { drop(heapobject.New(owned[any]{make(chan Ref)})) }},
	{BadDeinit, func(f *File) { drop(heapobject.New(owned[*File]{f})) }},
	{BadDeinit, func(f *File) { drop(heapobject.New(plain[twice]{twice{B: f}})) }},
	{BadDeinitLate, func(f *File) { drop(heapobject.New(owned[resource]{f})) }},

	// Where no tag can go.
	{Runs, func(f *File) { drop(heapobject.New[any](f.Ref())) }},
	{Runs, func(f *File) { drop(heapobject.AllocBox[any](entry{f.Ref()})) }},
	{Runs, func(f *File) { dropArray(cow.Of[any](1, f.Ref())) }},
	{Runs, func(f *File) { drop(heapobject.NewClosure(owned[*entry]{&entry{f.Ref()}}, body)) }},
	{Runs, func(f *File) { heapobject.Destroy(new(any(f.Ref()))) }},
	{Untouched, func(*File) { drop(heapobject.New(new(int))) }},
	{Untouched, func(*File) { drop(heapobject.New(map[string]any{"port": 80})) }},
	{Untouched, func(*File) { drop(heapobject.AllocBox(list.New())) }},
	{Untouched, func(*File) { dropArray(cow.Of(io.EOF)) }},
	{Untouched, func(f *File) { heapobject.Destroy(new(*f)) }},
	{BadLayout, func(*File) { drop(heapobject.New(&entry{})) }},
	{BadLayout, func(*File) { drop(heapobject.New([]Ref{})) }},
	{BadLayout, func(*File) { drop(heapobject.AllocBox(&entry{})) }},
	{BadLayout, func(*File) { drop(heapobject.AllocBox(make(chan Ref))) }},
	{BadLayout, func(*File) { drop(heapobject.AllocBox([]*entry{})) }},
	{BadLayout, func(*File) { drop(heapobject.NewClosure(&entry{}, body)) }},
	{BadLayout, func(*File) { dropArray(cow.Of(&entry{})) }},
	{BadLayout, func(*File) { heapobject.Destroy(new(&entry{})) }},
	{BadLayout, func(*File) { drop(heapobject.New(plain[property.Stored[*entry]]{})) }},
	{BadLayoutLate, func(*File) { drop(heapobject.New[any](&entry{})) }},
	{BadLayoutLate, func(*File) { dropArray(cow.Of[any]([]Ref{})) }},
	{BadLayoutLate, func(f *File) { drop(heapobject.New([]any{f.Ref()})) }},
	{BadLayoutLate, func(f *File) { dropArray(cow.Of[any](map[int]any{1: f.Ref()})) }},
	{BadDeinit, func(f *File) { drop(heapobject.New(f)) }},
	{BadDeinit, func(f *File) { drop(heapobject.New([]File{*f})) }},
	{BadDeinit, func(f *File) { drop(heapobject.AllocBox(*f)) }},
	{BadDeinit, func(f *File) { drop(heapobject.AllocBox(f)) }},
	{BadDeinit, func(f *File) { dropArray(cow.Of(*f)) }},
	{BadDeinitLate, func(f *File) { drop(heapobject.New[resource](f)) }},
	{BadDeinitLate, func(f *File) { drop(heapobject.New([]any{*f})) }},
}
