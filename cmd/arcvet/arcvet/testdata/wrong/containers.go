package wrong // want package:"1 methods"

import (
	"container/list"
	"context"
	"sync"

	. "github.com/swiftrt/swiftrt/cmd/arcvet/arcvet/testdata/store"
	"github.com/swiftrt/swiftrt/cow"
	"github.com/swiftrt/swiftrt/heapobject"
)

var registry map[string]Ref

func getters(ctx context.Context, p *Pool, all []Ref, pair *[2]Ref, v any, m *sync.Map, l *list.List, n int) Ref {
	switch n {
	case 0:
		return p.Cur // want `p.Cur is borrowed, but is returned; write p.Cur.Retain\(\), or mark the function //arc:borrowed`
	case 1:
		return p.List[0] // want `is borrowed, but is returned`
	case 2:
		return all[0] // want `is borrowed, but is returned`
	case 3:
		return pair[1] // want `is borrowed, but is returned`
	case 4:
		return registry["a"] // want `is borrowed, but is returned`
	case 5:
		return v.(Ref) // want `is borrowed, but is returned`
	case 6:
		return ctx.Value("a").(Ref) // want `is borrowed, but is returned`
	case 7:
		held, _ := m.Load("a")
		return held.(Ref) // want `is borrowed, but is returned`
	case 8:
		return l.Front().Value.(Ref) // want `is borrowed, but is returned`
	}
	switch r := p.Value.(type) {
	case Ref:
		return r // want `is borrowed, but is returned`
	}
	for _, r := range p.ByName {
		if r.Get().N == n {
			return r // want `is borrowed, but is returned`
		}
	}
	return Ref{}
}

func onlyTheMissRetains(p *Pool, name string) Ref {
	if r, ok := p.ByName[name]; ok {
		return r // want `r is borrowed, but is returned`
	}
	r := New()
	p.ByName[name] = r
	return r.Retain()
}

func spends(from, to *Pool, ch chan Ref) {
	to.Cur = from.Cur                       // want `from.Cur is borrowed, but is stored; write from.Cur.Retain\(\), or take it out of its container`
	to.List = append(to.List, from.List[0]) // want `is borrowed, but is stored`
	to.ByName["b"] = to.ByName["a"]         // want `is borrowed, but is stored`
	Take(from.ByName["a"])                  // want `is borrowed, but is consumed`
	for _, r := range from.List {
		ch <- r // want `r is borrowed, but is sent`
	}
	if r, ok := from.ByName["c"]; ok {
		defer r.Release() // want `r is borrowed, but is released`
	}
}

func (k *keeper) releasesTwice() {
	for _, r := range k.list {
		r.Release() // want `r is borrowed, but is released`
	}
}

func overwrites(p, q *Pool, name string) {
	p.Cur = New()
	p.Cur = New() // want `this drops a handle that is in use since line \d+`
	p.ByName[name] = New()
	p.ByName[name] = New() // want `this drops a handle`
	q.ByName[name].Get().N++
	delete(q.ByName, name) // want `this drops a handle`
	for range 3 {
		q.Cur = New() // want `this drops a handle`
	}
}

func afterTheWrite(p *Pool, r Ref, a *cow.Array[Ref], d *cow.Dictionary[string, Ref], i int) {
	old, conn := p.Cur, p.Conn.Get()
	p.Cur.Assign(New())
	p.Conn.Release()
	Use(old)    // want `old is used after the count that it borrows was released at line \d+`
	conn.Tick() // want `conn is used after its handle was released`
	next := r.Get().Next
	r.Get().Next.Release()
	Use(next) // want `next is used after the count`
	first := a.At(i)
	a.Set(i, a.At(1).Retain())
	a.Set(1, first.Retain()) // want `first is used after the count`
	if value, ok := d.At("a"); ok {
		d.Set("a", New())
		Use(value) // want `value is used after the count`
	}
	last := a.At(2)
	removed := a.Remove(2)
	removed.Release()
	Use(last) // want `last is used after the count`
}

func dictionaries(lent cow.Dictionary[string, Ref], r Ref, v heapobject.AnyValue) Ref {
	var d cow.Dictionary[string, Ref]
	d.Set("a", r)        // want `d is not released` `r is borrowed, but is consumed`
	d.Remove("a")        // want `the result of d.Remove\("a"\) is owned`
	lent.Set("a", New()) // want `lent is borrowed, but is written`
	lent.Release()
	boxed := heapobject.ToAnyValue(New()) // want `boxed is not released`
	Take(heapobject.MustCast[Ref](boxed)) // want `is borrowed, but is consumed`
	value, _ := d.At("b")
	return value // want `value is borrowed, but is returned`
}

func snapshot(p *Pool) (all []Ref) {
	for _, r := range p.ByName {
		all = append(all, r)
	}
	return all // want `all holds a borrowed handle, but is returned`
}

func handler(p *Pool, request interface{ Context() context.Context }) func() {
	return func() {
		a, b := p.Cur, request.Context().Value("a").(Ref)
		a.Release() // want `a is borrowed, but is released`
		b.Release() // want `b is borrowed, but is released`
	}
}

func replacesWhatItFound(p *Pool) {
	if _, ok := p.ByName["a"]; ok {
		p.ByName["a"] = New() // want `this drops a handle`
	}
	old := p.Cur
	p.Cur = New() // want `this drops a handle`
	Use(old)
}

func casts(v heapobject.AnyValue, r Ref) {
	if inside, ok := heapobject.Cast[Ref](v); ok {
		defer inside.Release() // want `inside is borrowed, but is released`
	}
	if same, ok := heapobject.BorrowAs[Item](r); ok {
		same.Release() // want `same is borrowed, but is released`
	}
	own := New()
	cast, _ := heapobject.BorrowAs[Item](own)
	own.Release()
	cast.Get() // want `cast is used after the count that it borrows`
}

func refill(p *Pool) { p.Cur = New() }

func nilNoLonger(p *Pool, ready chan bool, n int) Ref {
	if p.Cur.IsNil() {
		switch n {
		case 0:
			p.Cur.Assign(New())
			return p.Cur // want `is borrowed, but is returned`
		case 1:
			<-ready
			return p.Cur // want `is borrowed, but is returned`
		case 2:
			refill(p)
			return p.Cur // want `is borrowed, but is returned`
		}
	}
	if p.List[0].IsNil() {
		return p.List[1] // want `is borrowed, but is returned`
	}
	return New()
}

func nilAtTimes(p *Pool) Ref {
	if p.Cur.IsNil() {
		println()
	}
	return p.Cur // want `is borrowed, but is returned`
}
