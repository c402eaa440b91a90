package main // want package:"1 methods"

// This program has a mistake for each fix. Once they are fixed, it runs clean under inspect.Check.

import (
	"errors"
	"fmt"

	. "github.com/swiftrt/swiftrt/cmd/arcvet/arcvet/testdata/store"
	"github.com/swiftrt/swiftrt/cow"
	"github.com/swiftrt/swiftrt/inspect"
)

func leak(fail bool) error {
	r := New() // want `not released`
	if fail {
		return errors.New("failed")
	}
	return r.Close()
}

func leakAfterOpen(name string) error {
	r, err := Open(name) // want `not released`
	if err != nil {
		return err
	}
	Use(r)
	return nil
}

func overwrite() Ref {
	r := New()
	defer r.Release()
	r = New() // want `overwritten`
	return r  // want `handed on`
}

func usedAfterStore(p *Pool) {
	r := New()
	defer r.Release()
	p.Cur = r // want `handed on`
	r.Get().N++
}

func borrowed(r Ref, a cow.Array[Ref]) {
	Take(r)       // want `borrowed`
	Take(a.At(0)) // want `borrowed`
}

func getter(p *Pool) Ref {
	return p.Cur // want `borrowed`
}

func getterWithFlag(p *Pool, name string) (Ref, bool) {
	r, ok := p.ByName[name]
	return r, ok // want `borrowed`
}

func run() {
	_, _, _, _ = leak(true), leak(false), leakAfterOpen(""), leakAfterOpen("a")
	r := overwrite()
	defer r.Release()
	a := cow.Of(New())
	defer a.Release()
	borrowed(r, a)
	var p Pool
	usedAfterStore(&p)
	defer p.Cur.Release()
	Take(getter(&p))
	p.ByName = map[string]Ref{"a": p.Cur}
	for _, name := range []string{"a", "b"} {
		found, _ := getterWithFlag(&p, name)
		found.Release()
	}
	generated()
}

type test struct{ cleanup func() }

func (*test) Helper()                           {}
func (*test) Errorf(format string, args ...any) { fmt.Printf(format, args...) }
func (t *test) Cleanup(f func())                { t.cleanup = f } // want Cleanup:"stored"

func main() {
	var t test
	inspect.Check(&t)
	run()
	t.cleanup()
	fmt.Println("finished")
}

//line fixes.go:200
func generated() {
	r := New() // want `not released`
	Use(r)
}
