package store // want package:"1 methods"

// This is what the other test programs import, to show that directives cross packages.

import (
	"errors"
	"os"
	"sync"

	"github.com/swiftrt/swiftrt/heapobject"
)

type Item struct {
	N    int
	Name string
	Key  [4]byte
	Next heapobject.Ref[Item]
}

func (i *Item) String() string { return i.Name }

type Ref = heapobject.Ref[Item]

func New() Ref { return heapobject.New(Item{}) }

var Default = sync.OnceValue(New)

func Open(name string) (Ref, error) {
	if name == "" {
		return Ref{}, errors.New("no name")
	}
	return New(), nil
}

func Find(name string) (Ref, bool) { return New(), true }

func Use(r Ref) { r.Get().N++ }

func Try() error { return nil }

//arc:consumes r
func Take(r Ref) { r.Release() } // want Take:`consumes \[0\]`

type Shelf struct{ Top Ref }

//arc:borrowed
func (s *Shelf) Peek() Ref { return s.Top } // want Peek:"borrowed"

type Sink interface {
	//arc:consumes r
	Put(name string, r Ref)
}

type Stack[T any] struct{ items []T }

//arc:consumes v
func (s *Stack[T]) Push(v T) { s.items = append(s.items, v) } // want Push:`consumes \[0\]`

func (s *Stack[T]) Top() T { return s.items[len(s.items)-1] }

func Die() { os.Exit(1) } // want Die:"noreturn"

type Untagged struct{ Items []Ref }
