package right

import (
	"container/heap"
	"container/list"
	"slices"
	"sync"

	. "github.com/swiftrt/swiftrt/cmd/arcvet/arcvet/testdata/store"
	"github.com/swiftrt/swiftrt/cow"
	"github.com/swiftrt/swiftrt/heapobject"
)

func takeFromMap(p *Pool, name string) (Ref, bool) {
	r, ok := p.ByName[name]
	if ok {
		delete(p.ByName, name)
	}
	return r, ok
}

func takeUnderDefer(p *Pool, name string) Ref {
	defer delete(p.ByName, name)
	return p.ByName[name]
}

func forgetName(p *Pool, name string) { delete(p.ByName, name) }

func takeByHelper(p *Pool, name string) Ref {
	r := p.ByName[name]
	forgetName(p, name)
	return r
}

func takeFromSlice(p *Pool, i int) Ref {
	r := p.List[i]
	p.List = slices.Delete(p.List, i, i+1)
	return r
}

func transfer(from, to *Pool, ch chan Ref) {
	to.Cur = from.Cur
	from.Cur = Ref{}
	to.ByName["new"] = to.ByName["old"]
	delete(to.ByName, "old")
	for name, r := range from.ByName {
		to.ByName[name] = r
	}
	clear(from.ByName)
	from.Lock()
	all := from.List
	from.List = nil
	from.Unlock()
	for _, r := range all {
		ch <- r
	}
}

func filter(p *Pool) {
	kept := p.List[:0]
	for _, r := range p.List {
		if r.Get().N > 0 {
			kept = append(kept, r)
		} else {
			r.Release()
		}
	}
	p.List = kept
}

func closeAll(p *Pool, more []Ref) {
	for _, r := range p.ByName {
		r.Release()
	}
	for _, r := range more {
		Take(r)
	}
}

type node struct {
	value      Ref
	prev, next *node
}

type chain struct {
	head   *node
	order  *list.List
	byName map[string]*list.Element
	shared sync.Map
}

func (c *chain) pop() Ref {
	n := c.head
	c.head = n.next
	return n.value
}

func (c *chain) remove(n *node) Ref {
	n.prev.next, n.next.prev = n.next, n.prev
	return n.value
}

func (c *chain) evict() {
	oldest := c.order.Back()
	c.order.Remove(oldest)
	Take(oldest.Value.(*node).value)
	if v, ok := c.shared.Load("a"); ok {
		c.shared.Delete("a")
		Take(v.(Ref))
	}
}

type queue []Ref

func (q *queue) push(x any) { *q = append(*q, x.(Ref)) }

func fromOwningCalls(h heap.Interface, pool *sync.Pool) (Ref, Ref) {
	return heap.Pop(h).(Ref), pool.Get().(Ref)
}

func onEvict(_, value any) {
	r := value.(Ref)
	r.Release()
}

//arc:consumes n
func consumesItsHolder(n *node) Ref { return n.value }

func replaces(p *Pool, name string, n int) {
	p.Cur = New()
	old := p.Cur
	p.Cur = New()
	old.Release()
	p.Cur.Release()
	p.Cur = New()
	Take(p.Cur.Move())
	p.Cur, _ = Find(name)
	if p.Cur.IsNil() {
		p.Cur = New()
	}
	p.ByName["a"] = New()
	p.ByName["b"] = New()
	p.ByName[name] = New()
	name += "!"
	p.ByName[name] = New()
	forgetName(p, name)
	p.ByName[name] = New()
	for i := range n {
		p.List[i] = New()
	}
}

func replacesInLoop(p *Pool, ch chan Ref, flush func(*Pool)) {
	for range 3 {
		p.Cur = New()
		flush(p)
	}
	for n := (&node{}); n != nil; n = n.next {
		n.value = New()
	}
}

func retainedFirst(p *Pool, a *cow.Array[Ref], i int) {
	old := p.Cur
	kept := old.Retain()
	p.Cur.Assign(New())
	Use(old)
	kept.Release()
	other := a.At(1)
	a.Set(0, New())
	Use(other)
	this := a.At(i)
	i++
	a.Set(i, New())
	Use(this)
	snapshot := a.Retain()
	defer snapshot.Release()
	first := snapshot.At(0)
	a.Set(0, New())
	Use(first)
}

func reset(p *Pool) { p.Cur.Release() }

func movedAway(p *Pool, a *cow.Array[Ref]) {
	old := p.Cur
	p.Cur = New()
	p.Cur.Release()
	Take(old)
	first := a.At(0)
	a.Swap(0, 1)
	a.Set(0, New())
	Use(first)
}

func resetBetween(p *Pool) {
	p.Cur = New()
	reset(p)
	p.Cur = New()
}

func callsTheFaultyHelper(p *Pool) {
	r := p.Lookup("a")
	Use(r)
	Use(p.Lookup("b"))
}

func switchedCases(in, out chan Ref, quit chan bool) {
	var pending Ref
	defer pending.Release()
	for {
		send, receive := out, in
		if pending.IsNil() {
			send = nil
		} else {
			receive = nil
		}
		select {
		case pending = <-receive:
		case send <- pending:
			pending = Ref{}
		case <-quit:
			return
		}
	}
}

func dictionary(r Ref) Ref {
	var d cow.Dictionary[string, Ref]
	defer d.Release()
	d.Set("a", r.Retain())
	d.ModifyDefault("b", New, func(r *Ref) { r.Assign(New()) })
	for _, value := range d.All() {
		Use(value)
	}
	if old, ok := d.Remove("a"); ok {
		old.Release()
	}
	all := cow.Collect(d.Values())
	defer all.Release()
	all.RemoveFunc(func(r Ref) bool { return r.IsNil() })
	boxed := heapobject.ToAnyValue(r.Retain())
	defer boxed.Release()
	if inside, ok := heapobject.Cast[Ref](boxed); ok {
		return inside.Retain()
	}
	value, _ := d.At("b")
	return value.Retain()
}

func releasedLater(p *Pool, m map[int]Ref) {
	var dead []Ref
	old := p.Cur
	old.Get().N++
	dead = append(dead, old)
	p.Cur = New()
	releaseAll(dead...)
	m[len(m)] = New()
	m[len(m)] = New()
}

func takenInClosure(p *Pool) (r Ref) {
	func() {
		r = p.Cur
		p.Cur = Ref{}
	}()
	return r
}

func filterArgument(all []Ref) []Ref {
	kept := all[:0]
	for _, r := range all {
		if r.Get().N > 0 {
			kept = append(kept, r)
		}
	}
	return kept
}

func retires(p *Pool, retire func(Ref)) {
	old := p.Cur
	p.Cur = New()
	retire(old)
	if first := p.List[0]; first.Equal(Ref{}) {
		p.List[0] = New()
	}
}

type twoMaps struct{ owner, index map[string]Ref }

func (m *twoMaps) remove(alias string) {
	name := m.index[alias].Get().Name
	delete(m.index, alias)
	r := m.owner[name]
	delete(m.owner, name)
	r.Release()
}

func nilInPlace(p *Pool, all []Ref, m message, ch chan Ref, n int) Ref {
	if p.Cur.IsNil() {
		ch <- p.Cur
		return p.Cur
	}
	if p.ByName[m.name].IsNil() {
		return p.ByName[m.name]
	}
	if r := p.List[0]; p.List[0].IsNil() {
		return r
	}
	if !all[n].IsNil() {
		return all[n].Retain()
	}
	return all[n]
}

func nilInObject(r Ref, p *Pool) Ref {
	if r.Get().Next.IsNil() {
		return r.Get().Next
	}
	if r.Equal(Ref{}) {
		return r
	}
	if cur := p.Cur; cur.IsNil() {
		return p.Cur
	}
	return New()
}
