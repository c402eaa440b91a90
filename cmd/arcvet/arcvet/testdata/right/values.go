package right

import (
	"container/list"
	"fmt"
	"iter"
	"maps"
	"slices"
	"sort"
	"sync"

	. "github.com/swiftrt/swiftrt/cmd/arcvet/arcvet/testdata/store"
	"github.com/swiftrt/swiftrt/cow"
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/once"
	"github.com/swiftrt/swiftrt/property"
	"github.com/swiftrt/swiftrt/weak"
)

func walk(head Ref) (sum int) {
	for r := head; !r.IsNil(); r = r.Get().Next {
		sum += r.Get().N
	}
	cur := head.Retain()
	for !cur.IsNil() {
		item := cur.Get()
		sum += item.N
		cur.Assign(item.Next.Retain())
	}
	return sum
}

func walkOwned() {
	head := New()
	defer head.Release()
	tail := head
	for range 10 {
		tail.Get().Next = New()
		tail = tail.Get().Next
	}
}

func walkByHand(head Ref) {
	cur := head.Retain()
	for !cur.IsNil() {
		next := cur.Get().Next.Retain()
		cur.Release()
		cur = next
	}
}

func build(n int) (head Ref) {
	for i := range n {
		head = heapobject.New(Item{N: i, Next: head})
	}
	return head
}

//arc:consumes cur
func reverse(cur Ref) Ref {
	var prev Ref
	for !cur.IsNil() {
		next := cur.Get().Next
		cur.Get().Next = prev
		prev, cur = cur, next
	}
	return prev
}

func swaps() {
	a, b := New(), New()
	a, b = b, a
	old := a
	a = New()
	old.Release()
	tmp := a
	a = b
	b = tmp
	a.Release()
	b.Release()
}

func best(n int) Ref {
	var best Ref
	for range n {
		r := New()
		if best.IsNil() || r.Get().N > best.Get().N {
			best.Release()
			best = r
		} else {
			r.Release()
		}
	}
	return best
}

func pick(first bool) {
	a, b := New(), New()
	defer a.Release()
	defer b.Release()
	chosen := a
	if !first {
		chosen = b
	}
	Use(chosen)
}

func either(first bool) Ref {
	a, b := New(), New()
	winner, loser := a, b
	if !first {
		winner, loser = b, a
	}
	loser.Release()
	return winner
}

func retainParameter(r Ref) {
	r = r.Retain()
	defer r.Release()
}

type holder struct {
	one    Ref
	list   []Ref          `arc:"owned"`
	byName map[string]Ref `arc:"owned"`
	seen   []Ref          `arc:"-"`
	cursor Ref            `arc:"-"`
	back   weak.Ref[Item]
	slot   heapobject.Atomic[Item]
}

func (h *holder) set(r Ref) {
	old := h.one
	h.one = r.Retain()
	old.Release()
	h.one.Assign(r.Retain())
	h.list = append(h.list, r.Retain(), New())
	h.byName["a"] = r.Retain()
	h.seen, h.cursor = append(h.seen, r), r
	h.back.Store(r)
	h.slot.Store(r.Retain())
	fresh := New()
	h.list[0] = fresh
	fresh.Get().N = 1
	h.list[0], h.list[1] = h.list[1], h.list[0]
}

func (h *holder) pop() Ref {
	r := h.list[len(h.list)-1]
	h.list = h.list[:len(h.list)-1]
	return r
}

func (h *holder) take() Ref {
	r := h.one
	h.one = Ref{}
	return r
}

func (h *holder) find(name string) (Ref, bool) {
	r, ok := h.byName[name]
	if !ok {
		return r, false
	}
	return r.Retain(), true
}

func (h *holder) clear() {
	for name, r := range h.byName {
		r.Release()
		delete(h.byName, name)
	}
	for i := range h.list {
		h.list[i].Release()
	}
	h.one.Release()
}

func newHolder(r Ref) *holder { return &holder{one: r.Retain(), cursor: r} }

func holders(r Ref) *holder {
	h := newHolder(r)
	defer h.clear()
	kept := &holder{}
	kept.one = New()
	return kept
}

func collections(a, b Ref) []Ref {
	var all []Ref
	byNumber := map[int]Ref{}
	for i := range 3 {
		r := New()
		all = append(all, r)
		byNumber[i] = New()
	}
	for _, r := range all {
		r.Release()
	}
	for r := range maps.Values(byNumber) {
		r.Release()
	}
	work := []Ref{a, b}
	sort.Slice(work, func(i, j int) bool { return work[i].Get().N < work[j].Get().N })
	for len(work) > 0 {
		r := work[0]
		work = append(work[1:], r.Get().Next)
	}
	x, y := New(), New()
	for _, r := range []Ref{x, y} {
		r.Release()
	}
	p, q := New(), New()
	defer p.Release()
	defer q.Release()
	both := [2]Ref{p, q}
	Use(both[0])
	Use(slices.MaxFunc(both[:], func(a, b Ref) int { return a.Get().N - b.Get().N }))
	return []Ref{New(), a.Retain()}
}

func releaseAll(rs ...Ref) {
	for i := range rs {
		rs[i].Release()
	}
}

func releaseEach(ps ...*Ref) {
	for _, p := range ps {
		p.Release()
	}
}

func fillIn(p *Ref) { p.Assign(New()) }

func helpers() {
	releaseAll(New(), New())
	a, b := New(), New()
	defer releaseEach(&a, &b)
	var c Ref
	fillIn(&c)
	c.Get().N++
	c.Release()
	fillIn(&c)
	c.Get().N++
	c.Release()
}

type couple struct{ a, b Ref }

type wrapper struct{ Ref }

type file struct{ r Ref }

func (f *file) Close() error { return f.r.Close() }
func (f file) size() int     { return f.r.Get().N }

func openFile() (file, error) {
	r, err := Open("a")
	if err != nil {
		return file{}, err
	}
	return file{r}, nil
}

func sum(c couple) int { return c.a.Get().N + c.b.Get().N }

func structs(r Ref) error {
	c := couple{New(), r.Retain()}
	d := heapobject.Copy(c)
	defer heapobject.Destroy(&d)
	heapobject.Assign(&d, c)
	sum(couple{r, r})
	var e couple
	e.a, e.b = New(), New()
	e.a.Release()
	Take(e.b)
	g := couple{a: r}
	g.a = g.a.Retain()
	box := heapobject.AllocBox(g)
	defer box.Release()
	w := wrapper{New()}
	w.Get().N++
	w.Release()
	f, err := openFile()
	if err != nil {
		return err
	}
	defer f.Close()
	f.size()
	for _, row := range []struct{ r Ref }{{New()}, {New()}} {
		row.r.Release()
	}
	return nil
}

func interfaces(m *sync.Map, l *list.List) any {
	m.Store(1, New())
	r := New()
	l.PushBack(r)
	if v, ok := m.LoadAndDelete(1); ok {
		held := v.(Ref)
		held.Release()
	}
	s := heapobject.ToAny[fmt.Stringer](New())
	defer s.Release()
	fmt.Println(s.Get(), s)
	return New()
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func first[T any](list []T) T { return list[0] }

func clone[T any](r heapobject.Ref[T]) heapobject.Ref[T] { return r.Retain() }

func generics(s *Stack[Ref], list []Ref, sink Sink, shelf *Shelf) {
	r := must(Open("a"))
	s.Push(clone(r))
	sink.Put("a", r)
	Use(s.Top())
	Use(first(list))
	Use(shelf.Peek())
}

func arrays(r Ref) cow.Array[Ref] {
	a := cow.Of(New(), r.Retain())
	defer a.Release()
	for i, element := range a.All() {
		if i > 0 {
			a.Append(element.Retain())
		}
	}
	Use(a.At(0))
	a.Modify(0, func(p *Ref) { p.Assign(New()) })
	last := a.Remove(0)
	last.Release()
	next, stop := iter.Pull(a.Values())
	defer stop()
	if element, ok := next(); ok {
		Use(element)
	}
	batch := a.Move()
	batch.Release()
	a.Append(New())
	return a.Move()
}

var (
	forAll  = heapobject.NewImmortal(Item{})
	current = property.Static(New)
	lazy    = once.NewLazy(func() Ref { return New() })
)

func statics(cache *weak.Map[string, Item]) Ref {
	a, b := heapobject.NewImmortal(Item{}), heapobject.NewImmortal(Item{})
	a.Release()
	Use(b)
	current.Set(current.Get())
	Use(*lazy.Addr())
	cached, err := cache.LoadOrCreate("a", func() (Ref, error) { return Open("a") })
	if err == nil {
		cached.Release()
	}
	var slot heapobject.Atomic[Item]
	defer slot.Release()
	slot.Store(New())
	return forAll
}

func byHand() {
	r := New()
	heapobject.RetainN(r, 1)
	heapobject.ReleaseN(r, 2)
	s := New()
	u := heapobject.PassRetained(s)
	heapobject.ReleaseNonatomic(&s)
	u.Release()
}

func views(seen map[*Item]bool) (string, Ref) {
	bytes := must(heapobject.NewBytes(8))
	data := bytes.Get().Data()
	head, text := slices.Clone(data[:4]), string(data)
	bytes.Release()
	fmt.Println(head, len(data))
	r := New()
	p := r.Get()
	name, key, copied := p.Name, p.Key, *p
	other := r.Move()
	p.N++
	other.Release()
	delete(seen, p)
	fmt.Println(name, key[:], copied.N, p == nil)
	r = New()
	p = r.Get()
	p.N++
	return text, r
}
