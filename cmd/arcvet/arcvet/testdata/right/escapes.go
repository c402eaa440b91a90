package right

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sync/errgroup"

	. "github.com/swiftrt/swiftrt/cmd/arcvet/arcvet/testdata/store"
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/weak"
)

type message struct {
	name string
	body []byte
}

func (m message) own() message {
	m.body = bytes.Clone(m.body)
	return m
}

func copies(n int, dst []byte) (any, error) {
	c, b := Dial(), Fill()
	defer c.Release()
	defer b.Release()
	data := b.Get().Data()
	text := unsafe.String(&data[0], len(data))
	switch n {
	case 0:
		return []any{slices.Clone(data), bytes.Clone(data), string(data), []byte(text), strings.Clone(text), [4]byte(data), data[0], len(data)}, nil
	case 1:
		return []any{append(dst, data...), append(data, 0), append(data[:0:0], data...), slices.Concat(data, dst), bytes.Join([][]byte{data}, nil)}, nil
	case 2:
		return []any{hex.EncodeToString(data), sha256.Sum256(data), fmt.Sprint(data), bytes.ToUpper(data), text + "!", bytes.ReplaceAll(data, dst, nil)}, nil
	case 3:
		return []any{c.Get().Quit, c.Get().Label(), c.Get().Raw, c.Get().ID, *c.Get()}, nil
	case 4:
		return io.ReadAll(bufio.NewReader(c.Get()))
	case 5:
		return bufio.NewReader(c.Get()).ReadString(0)
	case 6:
		var m message
		return &m, json.Unmarshal(data, &m)
	case 7:
		return strconv.Atoi(text)
	case 8:
		m := message{body: data}
		m.body = bytes.Clone(m.body)
		return m, nil
	case 9:
		m := message{"a", data}
		return []any{m.name, m.own()}, nil
	case 10:
		parts := bytes.Fields(data)
		for i := range parts {
			parts[i] = bytes.Clone(parts[i])
		}
		return parts, nil
	case 11:
		var buffer bytes.Buffer
		buffer.Write(data)
		return buffer.Bytes(), fmt.Errorf("%s", data)
	case 12:
		var lines []string
		for s := bufio.NewScanner(bytes.NewReader(data)); s.Scan(); {
			lines = append(lines, s.Text())
		}
		return lines, nil
	}
	data = bytes.Clone(data)
	return data, nil
}

type lease struct {
	buffer Buffer
	data   []byte
}

func withItsHandle(n int, ch chan lease) (lease, func()) {
	b := Fill()
	defer b.Release()
	if n == 0 {
		ch <- lease{data: b.Get().Data(), buffer: b.Move()}
		return lease{}, nil
	}
	l := lease{data: b.Get().Data()}
	l.buffer = b.Move()
	return l, nil
}

func withItsRelease() ([]byte, func()) {
	b := Fill()
	return b.Get().Data(), func() { b.Release() }
}

func keptAlive(p *Pool) *Conn {
	c := Dial()
	defer c.Release()
	p.Adopt(c)
	p.Raw = c.Get()
	return c.Get()
}

func keptByView() (Buffer, []byte) {
	b := Fill()
	defer b.Release()
	return heapobject.View(b, 0, 4), b.Get().Data()[:4]
}

func onlyForNow(p *Pool) {
	c, b := Dial(), Fill()
	defer c.Release()
	p.Raw = c.Get()
	defer func() { p.Raw = nil }()
	p.Data = b.Get().Data()
	fmt.Println(p.Data)
	p.Data = nil
	b.Release()
	c.Get().Raw = c.Get().ID[:]
}

func reused(w io.Writer) {
	var batch [][]byte
	reader := bufio.NewReader(nil)
	for {
		b := Fill()
		batch = append(batch[:0], b.Get().Data())
		reader.Reset(bytes.NewReader(batch[0]))
		_, _ = reader.WriteTo(w)
		b.Release()
	}
}

func ordinaryPointers(p *Pool, w weak.Ref[Item], ch chan *Item) (kept *Item) {
	r := New()
	defer fmt.Println(r.Get())
	defer r.Release()
	item := r.Get()
	p.Value = item
	ch <- item
	go item.String()
	time.AfterFunc(time.Second, func() { item.N++ })
	w.With(func(i *Item) { kept = i })
	return item
}

func withinWith(w weak.Ref[Conn]) (id [8]byte, name string, raw []byte) {
	w.With(func(c *Conn) {
		done := make(chan bool)
		go func() { c.Tick(); close(done) }()
		<-done
		id, name, raw = c.ID, c.Name, bytes.Clone(c.Bytes())
	})
	return
}

func waitsForThem(n int) error {
	a, b, c := Dial(), Dial(), Dial()
	defer c.Release()
	var wg sync.WaitGroup
	wg.Go(a.Get().Tick)
	wg.Wait()
	a.Release()
	done := make(chan int)
	for range n {
		go func() { b.Get().Tick(); done <- 1 }()
	}
	for range n {
		<-done
	}
	b.Release()
	var g errgroup.Group
	g.Go(func() error { c.Get().Tick(); return nil })
	return g.Wait()
}

func waitsInDefer() {
	c := Dial()
	defer c.Release()
	var wg sync.WaitGroup
	defer wg.Wait()
	wg.Go(c.Get().Tick)
	defer c.Get().Tick()
}

func waitsAfterTheLoop(n int) {
	var wg sync.WaitGroup
	for range n {
		c := Dial()
		defer c.Release()
		wg.Go(c.Get().Tick)
	}
	wg.Wait()
}

func callerWaits(r Ref, wg *sync.WaitGroup) {
	wg.Add(1)
	go func() {
		defer wg.Done()
		Use(r)
	}()
}

func waitsForTheReply(requests chan []byte, replies chan error) error {
	b := Fill()
	defer b.Release()
	requests <- b.Get().Data()
	return <-replies
}

func stopsTimers(ctx context.Context) {
	a, b := Dial(), Dial()
	defer a.Release()
	timer := time.AfterFunc(time.Second, a.Get().Tick)
	defer timer.Stop()
	stop := context.AfterFunc(ctx, b.Get().Tick)
	stop()
	b.Release()
}

func goroutineHasItsOwn() {
	c := Dial()
	defer c.Release()
	p, own, forTimer := c.Get(), c.Retain(), c.Retain()
	go func() {
		defer own.Release()
		p.Loop()
	}()
	time.AfterFunc(time.Second, func() {
		defer forTimer.Release()
		forTimer.Get().Tick()
	})
}

func goroutineGetsCopies() {
	c := Dial()
	defer c.Release()
	go fmt.Println(c.Get().ID, c.Get().Name)
	quit := c.Get().Quit
	go func() { <-quit }()
}

type joined struct {
	_    heapobject.Recycled
	done chan bool
}

func (j *joined) loop()   { close(j.done) }
func (j *joined) Deinit() { <-j.done } // want Deinit:"waits"

func deinitWaits() {
	r := heapobject.New(joined{done: make(chan bool)})
	defer r.Release()
	go r.Get().loop()
}

func callerHoldsIt(c ConnRef) *Conn {
	own := c.Retain()
	defer own.Release()
	return own.Get()
}

func waitsForThePipe(w io.Writer) {
	b := Fill()
	defer b.Release()
	out, in := io.Pipe()
	go func() {
		_, err := in.Write(b.Get().Data())
		in.CloseWithError(err)
	}()
	_, _ = io.Copy(w, out)
}

func keptByCopy() (lease, []byte) {
	b := Fill()
	defer b.Release()
	return heapobject.Copy(lease{buffer: b}), b.Get().Data()
}

func decode(data []byte, clone bool) []byte {
	if clone {
		return bytes.Clone(data)
	}
	return data
}

func asksForCopy() []byte {
	b := Fill()
	defer b.Release()
	return decode(b.Get().Data(), true)
}

func upload(client *http.Client) (*http.Response, error) {
	b := Fill()
	defer b.Release()
	req, err := http.NewRequest("PUT", "/", bytes.NewReader(b.Get().Data()))
	if err != nil {
		return nil, err
	}
	return client.Do(req)
}
