package heapobject_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/internal/testutil"
)

func TestDeadBytesForgetTheirSlice(t *testing.T) {
	whole, err := heapobject.NewBytes(64)
	if err != nil {
		t.Fatal(err)
	}
	view := heapobject.View(whole, 8, 16)
	boom := errors.New("boom")
	failing := heapobject.WrapBytes([]byte("data"), func([]byte) error { panic(boom) })
	kept := []*heapobject.Bytes{whole.Get(), view.Get(), failing.Get()}
	whole.Release()
	view.Release()
	testutil.WantPanic(t, failing.Release, boom)
	for i, b := range kept {
		if b.Data() != nil {
			t.Errorf("object %d still has %d bytes", i, len(b.Data()))
		}
	}
}

func TestNewBytesZeroesUsedMemory(t *testing.T) {
	for _, n := range []int{100, 100, 70_000, 70_000, 2 << 20, 2 << 20} {
		r, err := heapobject.NewBytes(n)
		if err != nil {
			t.Fatal(err)
		}
		data := r.Get().Data()
		if slices.Max(data) != 0 {
			t.Errorf("%d bytes are not all zero", n)
		}
		data[0], data[n-1] = 1, 1
		r.Release()
	}
}
