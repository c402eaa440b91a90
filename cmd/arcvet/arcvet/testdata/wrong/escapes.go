package wrong

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"
	"unsafe"

	. "github.com/swiftrt/swiftrt/cmd/arcvet/arcvet/testdata/store"
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/weak"
)

type message struct {
	name string
	body []byte
}

var lastBody []byte

func viaFields(p *Pool, m map[string][]byte, cache *sync.Map) {
	c, b := Dial(), Fill()
	defer c.Release()
	defer b.Release()
	data := b.Get().Data()
	p.Raw = c.Get()        // want `c.Get\(\) is stored, but is valid only until the deferred Release of c; pass on a copy`
	p.Hook = c.Get().Tick  // want `is stored`
	m["a"] = data[:4]      // want `is stored`
	lastBody = data        // want `is stored`
	cache.Store("a", data) // want `is stored`
}

func viaHelper(p *Pool) {
	b := Fill()
	p.Keep(b.Get().Data()) // want `is stored, but is valid only until the release at line \d+`
	b.Release()
}

func asMapKey(seen map[string]bool) {
	b := Fill()
	defer b.Release()
	data := b.Get().Data()
	seen[unsafe.String(&data[0], len(data))] = true // want `is stored`
}

func viaAppend(all *[][]byte) {
	b := Fill()
	defer b.Release()
	*all = append(*all, b.Get().Data()) // want `is stored`
}

func viaChannels(ctx context.Context, lines chan []byte, messages chan message) {
	for {
		b := Fill()
		for _, line := range bytes.Split(b.Get().Data(), []byte("\n")) {
			lines <- line // want `line is sent`
		}
		select {
		case messages <- message{body: b.Get().Data()}: // want `is sent`
		case <-ctx.Done():
		}
		b.Release()
	}
}

func viaResults(n int) any {
	c, b, block := Dial(), Fill(), NewBlock()
	defer c.Release()
	defer b.Release()
	defer block.Release()
	data := b.Get().Data()
	switch n {
	case 0:
		return &message{body: data} // want `is returned, but is valid only until the deferred Release of b`
	case 1:
		return [][]byte{data} // want `is returned`
	case 2:
		return c.Get().Bytes() // want `is returned`
	case 3:
		return &c.Get().ID // want `is returned`
	case 4:
		return bufio.NewReader(c.Get()) // want `is returned`
	case 5:
		return json.NewDecoder(bytes.NewReader(data)) // want `is returned`
	case 6:
		return io.NopCloser(bytes.NewBuffer(data)) // want `is returned`
	case 7:
		return strings.TrimSpace(unsafe.String(unsafe.SliceData(data), len(data))) // want `is returned`
	case 8:
		_, after, _ := bytes.Cut(data, []byte("="))
		return after // want `is returned`
	case 9:
		return block.Get().Data() // want `deferred Release of block`
	case 10:
		return func() byte { return data[0] } // want `is returned`
	case 11:
		return func() { c.Get().Tick() } // want `is returned`
	case 12:
		var m message
		m.body, m.name = data, "a"
		return m // want `is returned`
	case 13:
		return bytes.Fields(data)[0] // want `is returned`
	case 14:
		return dataOf(b) // want `is returned`
	case 15:
		return head(bytes.TrimSpace(data)) // want `is returned`
	case 16:
		return bufio.NewScanner(io.LimitReader(c.Get(), 4)) // want `is returned`
	case 17:
		var all [][]byte
		for line := range bytes.Lines(data) {
			all = append(all, line)
		}
		return all // want `is returned`
	case 18:
		return json.RawMessage(data) // want `is returned`
	}
	return c.Get().Tick // want `is returned`
}

func dataOf(b Buffer) []byte { return b.Get().Data() }

func head[S ~[]E, E any](s S) S { return s[:1] }

func inObject() heapobject.Ref[message] {
	b := Fill()
	defer b.Release()
	return heapobject.New(message{body: b.Get().Data()}) // want `is returned`
}

func namedView() (data []byte) {
	b := Fill()
	defer b.Release()
	data = b.Get().Data()
	return // want `data is returned`
}

type subConn struct{ Conn } // want `inherits the plain Deinit`

func ofSubclass() *subConn {
	r := heapobject.New(subConn{})
	defer r.Release()
	return r.Get() // want `is returned`
}

func usedLater() {
	c, b := Dial(), Fill()
	tick, reader, m, data := c.Get().Tick, bufio.NewReader(c.Get()), message{"a", b.Get().Data()}, b.Get().Data()
	name := unsafe.String(&data[0], 2)
	c.Release()
	b.Release()
	tick()                      // want `tick is used after its handle was released`
	_, _ = reader.ReadByte()    // want `reader is used after`
	fmt.Println(m.name, m.body) // want `m.body is used after`
	fmt.Println(name)           // want `name is used after`
}

func goroutines(ctx context.Context, wg *sync.WaitGroup) {
	c, r := Dial(), New()
	defer c.Release()
	defer r.Release()
	p := c.Get()
	go p.Loop()                               // want `p is used by a goroutine, but is valid only until the deferred Release of c; wait for it`
	c.Get().Start()                           // want `is used by a goroutine`
	go func(id []byte) {}(p.ID[:])            // want `is used by a goroutine`
	go Use(r)                                 // want `r is used by a goroutine`
	go func() { Use(r) }()                    // want `is used by a goroutine`
	wg.Go(func() { Use(r) })                  // want `is used by a goroutine`
	time.AfterFunc(time.Second, p.Tick)       // want `is used by a timer`
	context.AfterFunc(ctx, func() { Use(r) }) // want `is used by a timer`
}

func retainedTooLate() {
	r := New()
	go func() { // want `is used by a goroutine, but is valid only until the release at line`
		mine := r.Retain()
		defer mine.Release()
	}()
	r.Release()
}

func waitsTooLate() {
	var wg sync.WaitGroup
	defer wg.Wait()
	r := New()
	defer r.Release()
	wg.Go(func() { Use(r) }) // want `is used by a goroutine`
}

func givesUpWaiting(ctx context.Context) {
	b, done := Fill(), make(chan int, 1)
	defer b.Release()
	data := b.Get().Data()
	go func() { done <- int(data[0]) }() // want `is used by a goroutine`
	select {
	case <-done:
	case <-ctx.Done():
	}
}

func handedOnWhileRunning() ConnRef {
	c := Dial()
	go c.Get().Loop() // want `nothing makes the next owner of c wait`
	return c
}

func lentToGoroutine(r Ref) {
	go func() { Use(r) }() // want `r is borrowed only until the function returns`
}

func deferredUses() {
	a, b, c := Dial(), Dial(), New()
	defer a.Get().Tick() // want `is used by a deferred call, but is valid only until the deferred Release of a; defer the Release first`
	defer a.Release()
	p := b.Get()
	defer func() { p.Tick() }() // want `is used by a deferred call`
	b.Release()
	defer Use(c) // want `is used by a deferred call`
	c.Release()
}

func outOfWith(w weak.Ref[Conn], bytes weak.Unowned[heapobject.Bytes], ch chan *Conn) (kept *Conn, data []byte) {
	w.With(func(c *Conn) {
		kept = c    // want `c is stored, but is valid only until the callback returns`
		ch <- c     // want `c is sent`
		go c.Loop() // want `c is used by a goroutine`
	})
	bytes.With(func(b *heapobject.Bytes) { data = b.Data() }) // want `is stored`
	return kept, data
}

func intoFieldFromWith(w weak.Ref[Conn], p *Pool) *Conn {
	var kept *Conn
	w.With(func(c *Conn) { kept, p.Data = c, c.ID[:] }) // want `c is stored` `c.ID\[:\] is stored`
	w.Borrow(func(c ConnRef) { p.Hook = c.Get().Tick }) // want `is valid only until the callback returns`
	return kept
}

func parse(data []byte) (message, error) { return message{body: data[1:]}, nil }

func fieldOfResult() (string, []byte) {
	b := Fill()
	defer b.Release()
	m, _ := parse(b.Get().Data())
	return m.name, m.body // want `m.body is returned`
}

func returnedWithClose() ([]byte, error) {
	b := Fill()
	data := b.Get().Data()
	return data, b.Close() // want `data is returned after its handle was released`
}

func throughAny() *Conn {
	a := heapobject.ToAny[io.Reader](Dial())
	defer a.Release()
	return a.Get().(*Conn) // want `is returned`
}

func viaRequest() (*http.Request, error) {
	b := Fill()
	defer b.Release()
	return http.NewRequest("PUT", "/", bytes.NewReader(b.Get().Data())) // want `is returned`
}

func lockIsNoJoin(mu *sync.Mutex) {
	r := New()
	defer r.Release()
	go func() { mu.Lock(); defer mu.Unlock(); Use(r) }() // want `is used by a goroutine`
	mu.Lock()
	mu.Unlock()
}

func serverLoopIsNoJoin(mu *sync.Mutex) {
	for {
		r := New()
		go Use(r) // want `is used by a goroutine`
		mu.Lock()
		mu.Unlock()
		r.Release()
	}
}
