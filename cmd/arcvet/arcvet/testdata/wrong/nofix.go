package wrong

// These programs break the rules, but the obvious fix could break the programs.

import (
	. "github.com/swiftrt/swiftrt/cmd/arcvet/arcvet/testdata/store"
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/weak"
)

func noFixHandedOn() error {
	r := New() // want `not released`
	if err := Try(); err != nil {
		return err
	}
	Take(r)
	return nil
}

func noFixFromInterface(cache interface{ Lookup(string) Ref }, lookup func() Ref, ch chan Ref) {
	a := cache.Lookup("a")
	b := lookup() // want `not released`
	c := <-ch     // want `not released`
	a = New()     // want `overwritten` `not released`
	Use(a)
	Use(b)
	Use(c)
}

func fromAny(get func() any) Ref { return get().(Ref) }

func noFixFromUnknown(get func() any) {
	r := fromAny(get) // want `not released`
	Use(r)
	s := New()
	s = fromAny(get) // want `overwritten`
	s.Release()
}

func noFixWhileInUse(p *Pool, sink interface{ Put(Ref) }) *Item {
	a := Dial() // want `not released`
	p.Raw = a.Get()
	b := New() // want `not released`
	go Use(b)
	c := New() // want `not released`
	sink.Put(c)
	d := New()
	item := d.Get()
	d = New() // want `overwritten`
	item.N++
	d.Release()
	e := New() // want `not released`
	return e.Get()
}

func noFixAfterUnlock(p *Pool) Ref {
	p.Lock()
	r := p.Cur
	p.Unlock()
	return r // want `Retain it where it is read at line \d+, while the borrow is valid`
}

func noFixInSelect(r Ref, ch chan Ref) {
	select {
	case ch <- r: // want `r is borrowed, but is sent`
	default:
	}
}

func observe(w *weak.Ref[Item], r Ref) { w.Store(r) }

func noFixUnderWeak(w *weak.Ref[Item]) (weak.Unowned[Item], heapobject.Unmanaged[Item]) {
	a := New() // want `not released`
	b := New() // want `not released`
	c := New() // want `not released`
	observe(w, a)
	return weak.MakeUnowned(b), heapobject.PassUnretained(c)
}
