package classes // want package:"1 methods"

import (
	"sync"

	. "github.com/swiftrt/swiftrt/cmd/arcvet/arcvet/testdata/store"
	"github.com/swiftrt/swiftrt/cow"
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/metadata"
)

type (
	base    struct{}
	derived struct{ base }
	leaf    struct {
		derived
		all     [][]Ref        `arc:"owned"`
		others  map[string]Ref `json:"others" arc:"-"`
		pair    [2]Ref
		array   cow.Array[Ref]
		pointer *simple
		queue   chan Ref
		manual  simple `arc:"-"`
	}
	simple         struct{}
	generic[T any] struct{ items []T }
	called         struct{}
	notAClass      struct{ items []Ref }
	device         struct{}
)

func (*base) Deinit(heapobject.Ref[base])             {}
func (*leaf) Deinit() error                           { return nil }
func (simple) Deinit()                                {}
func (*generic[T]) Deinit(heapobject.Ref[generic[T]]) {}
func (c *called) Deinit()                             { c.deinit() }
func (*called) deinit()                               {}
func (*device) Deinit(force bool)                     {}
func (*device) deinit()                               {}

var _ = []*metadata.Class{metadata.Of[leaf](), metadata.Of[simple](), metadata.Of[generic[int]](), metadata.Of[called]()}

type (
	argument  struct{}
	result    struct{}
	wrongSelf struct{ base }
	lowerCase struct{}
	meant     struct{ r Ref }
	runsTwice struct{ simple } // want `runsTwice inherits the plain Deinit of simple, which would run twice`
	second    struct {
		sync.Mutex
		base // want `second embeds base, which has a Deinit but is not its superclass`
	}
	byPointer struct{ *base }       // want `byPointer embeds \*base`
	neverRuns struct{ part simple } // want `neverRuns.part holds a plain simple, whose Deinit would never run`
	tags      struct {
		list     []Ref          // want `tags.list is an untagged container of handles, which the runtime refuses`
		byName   map[string]Ref // want `tags.byName is an untagged container`
		typo     []Ref          `arc:"own"`   // want `tags.typo has the unknown tag own`
		unquoted Ref            `arc:owned`   // want `tags.unquoted has the unknown tag arc:owned`
		queue    chan Ref       `arc:"owned"` // want `tags.queue is a channel`
	}
	value      struct{ list []Ref } // want `value.list is an untagged container`
	bag[T any] struct{ items []T }
)

func (*argument) Deinit(int)                   {}              // want `the runtime refuses this Deinit of argument; write Deinit\(\) or Deinit\(self heapobject.Ref\[argument\]\)`
func (*result) Deinit() bool                   { return true } // want `refuses this Deinit of result`
func (*wrongSelf) Deinit(heapobject.Ref[base]) {}              // want `refuses this Deinit of wrongSelf`
func (*lowerCase) deinit()                     {}              // want `nothing calls deinit of lowerCase; name it Deinit`
func (*meant) Deinit(force bool)               {}              // want `refuses this Deinit of meant`

var (
	_ = heapobject.New(argument{})
	_ heapobject.Ref[result]
	_ = heapobject.New(lowerCase{})
	_ = heapobject.New(runsTwice{})
	_ = heapobject.New(second{})
	_ = heapobject.New(byPointer{})
	_ = heapobject.New(neverRuns{})
	_ = heapobject.New(tags{})
	_ = heapobject.Copy(value{})
	_ = heapobject.New(bag[Ref]{}) // want `items is an untagged container`
	_ = heapobject.New(Untagged{}) // want `store.Untagged.Items is an untagged container`
	_ cow.Array[[]Ref]             // want `make it a struct field tagged arc:"owned"`
)
