package bench_test

import (
	"sync"
	"testing"

	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/weak"
)

var sinkBool bool

// twoGoroutines splits the iterations, as the Swift side does over two threads.
func twoGoroutines(b *testing.B, body func(n int)) {
	var wg sync.WaitGroup
	wg.Go(func() { body(b.N / 2) })
	body(b.N - b.N/2)
	wg.Wait()
}

func retainRelease(r heapobject.Ref[pair], n int) {
	for range n {
		c := r.Retain()
		c.Release()
	}
}

func BenchmarkRetainRelease(b *testing.B) {
	r := heapobject.New(pair{})
	defer r.Release()
	retainRelease(r, b.N)
}

func BenchmarkRetainReleaseWeaklyHeld(b *testing.B) {
	r := heapobject.New(pair{})
	defer r.Release()
	w := weak.Make(r)
	defer w.Release()
	retainRelease(r, b.N)
}

func BenchmarkRetainReleaseContended(b *testing.B) {
	r := heapobject.New(pair{})
	defer r.Release()
	twoGoroutines(b, func(n int) { retainRelease(r, n) })
}

func BenchmarkRetainReleaseNonatomic(b *testing.B) {
	r := heapobject.New(pair{})
	for range b.N {
		c := heapobject.RetainNonatomic(r)
		heapobject.ReleaseNonatomic(&c)
	}
	r.Release()
}

func BenchmarkIsUnique(b *testing.B) {
	r := heapobject.New(pair{})
	for range b.N {
		sinkBool = r.IsUnique()
	}
	r.Release()
}

func weakLoad(w weak.Ref[pair], n int) {
	for range n {
		r, _ := w.Load()
		r.Release()
	}
}

func BenchmarkWeakLoad(b *testing.B) {
	r := heapobject.New(pair{})
	defer r.Release()
	w := weak.Make(r)
	defer w.Release()
	weakLoad(w, b.N)
}

func BenchmarkWeakLoadContended(b *testing.B) {
	r := heapobject.New(pair{})
	defer r.Release()
	w := weak.Make(r)
	defer w.Release()
	twoGoroutines(b, func(n int) { weakLoad(w, n) })
}

func BenchmarkWeakInitDestroy(b *testing.B) {
	r := heapobject.New(pair{})
	defer r.Release()
	for range b.N {
		w := weak.Make(r)
		w.Release()
	}
}

func BenchmarkUnownedLoad(b *testing.B) {
	r := heapobject.New(pair{})
	defer r.Release()
	u := weak.MakeUnowned(r)
	defer u.Release()
	for range b.N {
		c := u.Load()
		c.Release()
	}
}
