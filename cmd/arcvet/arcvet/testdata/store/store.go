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

// A Conn is recycled, so no pointer into it may outlive its handle.
type Conn struct {
	_    heapobject.Recycled
	Quit chan struct{}
	Name string
	ID   [8]byte
	Raw  []byte
}

type ConnRef = heapobject.Ref[Conn]

func Dial() ConnRef { return heapobject.New(Conn{Quit: make(chan struct{})}) }

func (c *Conn) Deinit()                    { close(c.Quit) }  // want Deinit:"signals"
func (c *Conn) Loop()                      { <-c.Quit }       // want Loop:"waits"
func (c *Conn) Start()                     { go c.Loop() }    // want Start:"used by a goroutine"
func (c *Conn) Bytes() []byte              { return c.ID[:] } // want Bytes:"returned"
func (c *Conn) Label() string              { return c.Name }
func (c *Conn) Tick()                      { c.ID[0]++ }
func (c *Conn) Read(p []byte) (int, error) { return copy(p, c.ID[:]), nil }

type Buffer = heapobject.Ref[heapobject.Bytes]

func Fill() Buffer { return heapobject.WrapBytes(make([]byte, 8), nil) }

// A Block is an ordinary class whose bytes are not.
type Block struct{ Buffer Buffer }

func (b *Block) Data() []byte { return b.Buffer.Get().Data() } // want Data:"returned"

func NewBlock() heapobject.Ref[Block] { return heapobject.New(Block{Fill()}) }

type Pool struct {
	sync.Mutex
	Cur    Ref
	ByName map[string]Ref
	List   []Ref
	Value  any
	Conn   ConnRef
	Raw    *Conn
	Data   []byte
	Hook   func()
}

func (p *Pool) Keep(data []byte) { p.Data = data } // want Keep:"stored"

func (p *Pool) Adopt(c ConnRef) { p.Conn.Assign(c.Retain()) } // want Adopt:`retains \[1\]`

// Lookup is at fault, and its callers are not.
func (p *Pool) Lookup(name string) Ref { // want Lookup:"lends"
	return p.ByName[name] // want `is borrowed, but is returned`
}
