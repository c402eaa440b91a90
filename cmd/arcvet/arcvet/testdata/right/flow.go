package right

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"testing"

	. "github.com/swiftrt/swiftrt/cmd/arcvet/arcvet/testdata/store"
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/weak"
)

func deferred() error {
	r := New()
	defer r.Release()
	if err := Try(); err != nil {
		return err
	}
	r.Release()
	r.Release()
	return nil
}

func movedOut() (Ref, error) {
	r := New()
	defer r.Release()
	if err := Try(); err != nil {
		return Ref{}, err
	}
	return r.Move(), nil
}

func twoOpens() (err error) {
	a, err := Open("a")
	if err != nil {
		return err
	}
	b, err := Open("b")
	if nil != err {
		a.Release()
		return fmt.Errorf("b: %w", err)
	}
	return errors.Join(a.Close(), b.Close())
}

func errorKinds() error {
	for {
		r, err := Open("a")
		if err == io.EOF {
			break
		}
		if errors.Is(err, os.ErrNotExist) || os.IsTimeout(err) {
			continue
		} else if err != nil {
			return err
		}
		r.Release()
	}
	r, err := Open("b")
	switch {
	case err == nil:
		r.Release()
	case errors.Is(err, io.EOF):
		return nil
	}
	switch r, err := Open("c"); err {
	case nil:
		r.Release()
	default:
		return err
	}
	return err
}

func wrappedError() error {
	r, err := Open("a")
	failed := err != nil
	if failed {
		return err
	}
	r.Release()
	return nil
}

func retry() (r Ref, err error) {
	for range 3 {
		if r, err = Open("a"); err == nil {
			break
		}
	}
	return
}

func retryUntil() Ref {
	r, err := Open("a")
	for err != nil {
		r, err = Open("b")
	}
	return r
}

func fallback() Ref {
	r, ok := Find("a")
	if !ok {
		r = New()
	}
	return r
}

func next() (Ref, bool) { return New(), false }

func invertedFlag() {
	for {
		r, done := next()
		if done {
			return
		}
		r.Release()
	}
}

func loads(w weak.Ref[Item]) int {
	if r, ok := w.Load(); ok && r.Get().N > 0 {
		defer r.Release()
		return 1
	} else if ok {
		r.Release()
	}
	for r, ok := w.Load(); ok; r, ok = w.Load() {
		r.Release()
	}
	r, _ := w.Load()
	if r.IsNil() {
		return 0
	}
	return int(heapobject.Snapshot(r).State) + consume(r)
}

//arc:consumes r
func consume(r Ref) int {
	defer r.Release()
	return r.Get().N
}

func sameCondition(keep bool, n int, s *Item) {
	var a, b, c Ref
	if keep {
		a = New()
	}
	if n > 0 {
		b = New()
	}
	if s.N == 3 {
		c = New()
	}
	fmt.Println(keep, n)
	if keep {
		a.Release()
	}
	if s.N != 3 {
		fmt.Println()
	} else {
		c.Release()
	}
	if n <= 0 {
		return
	}
	b.Release()
}

func relatedConditions(n int, x, y bool) {
	r := New()
	if n == 0 {
		r.Release()
	}
	if n > 0 {
		r.Get().N++
		r.Release()
	}
	var s Ref
	if x {
		s = New()
	} else if y {
		s = New()
	}
	if x || y {
		s.Release()
	}
}

func flag(items []int) {
	r := New()
	handed := false
	for _, n := range items {
		if n > 3 {
			Take(r)
			handed = true
			break
		}
	}
	if !handed {
		r.Release()
	}
}

func failureKept() error {
	r := New()
	var result error
	if err := Try(); err != nil {
		r.Release()
		result = err
	}
	if result != nil {
		return result
	}
	r.Get().N++
	return r.Close()
}

func pair(wanted bool) {
	var a, b Ref
	if wanted {
		a, b = New(), New()
	}
	if !a.IsNil() {
		a.Release()
		b.Release()
	}
}

func lazily(items []int) {
	var r Ref
	defer r.Release()
	for i, n := range items {
		if r.IsNil() {
			r = New()
		}
		r.Get().N += n
		if i%8 == 0 {
			r.Release()
		}
	}
}

func firstTime(items []int) {
	var r Ref
	first := true
	for range items {
		if first {
			r, first = New(), false
		}
		r.Get().N++
	}
	r.Release()
}

type mode int

const (
	keep mode = iota
	drop
)

func switches(m mode, n int, v any) {
	a := New()
	switch m {
	case keep:
		Take(a)
	case drop:
		a.Release()
	}
	b := New()
	switch n {
	case 0:
		b.Get().N++
		fallthrough
	default:
		b.Release()
	case 1, 2:
		Take(b)
	}
	c := New()
	switch v.(type) {
	case int:
		c.Release()
	default:
		Take(c.Move())
	}
}

func jumps(n int) (err error) {
	var b Ref
	a := New()
again:
	if err = Try(); err != nil {
		goto out
	}
	b = New()
	if n--; n > 0 {
		b.Release()
		goto again
	}
out:
	b.Release()
	a.Release()
	return err
}

func labelled(rows [][]int) {
rows:
	for _, row := range rows {
		r := New()
		for _, n := range row {
			switch {
			case n < 0:
				r.Release()
				continue rows
			case n == 0:
				r.Release()
				break rows
			case n == 1:
				break
			}
			Use(r)
		}
		r.Release()
	}
}

func giveUp(format string) { log.Fatalf(format, 1) }

func stops(t *testing.T, tb testing.TB, n int) {
	fail := func() { panic("failed") }
	r := New()
	switch n {
	case 0:
		panic("no")
	case 1:
		log.Fatal("no")
	case 2:
		t.Fatal("no")
	case 3:
		tb.Skip()
	case 4:
		Die()
	case 5:
		giveUp("%d")
	case 6:
		fail()
	case 7:
		t.Errorf("no")
		return
	default:
		r.Release()
	}
}

func expectsFailure(t *testing.T, w weak.Ref[Item]) {
	if _, ok := w.Load(); ok {
		t.Error("still alive")
	}
	if _, err := Open(""); !errors.Is(err, io.EOF) {
		t.Log(err)
	}
	_, err := Open("")
	fmt.Println(err)
}

func forever(work chan int) {
	r := New()
	for n := range work {
		r.Get().N += n
	}
	for {
		Use(r)
	}
}

func deferInLoop(n int) {
	for range n {
		r := New()
		defer r.Release()
	}
}

func conditionalDefer(shared Ref, own bool) {
	r := shared
	if own {
		r = New()
		defer r.Release()
	}
	Use(r)
}

func ownFlag(shared Ref) {
	r, mine := shared, false
	if r.IsNil() {
		r, mine = New(), true
	}
	Use(r)
	if mine {
		r.Release()
	}
}

func ignored() {
	New() //arc:ignore lives as long as the program
	//arc:ignore so does this
	New()
}
