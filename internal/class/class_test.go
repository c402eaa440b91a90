package class

import (
	"testing"
	"unsafe"
)

func TestCacheKeepsKeysThatShareABucket(t *testing.T) {
	var cache Cache
	const n = 4 << cacheBits
	for i := range n {
		cache.Add(Key(8+8*i), unsafe.Pointer(new(i)))
	}
	for i := range n {
		if got := cache.Add(Key(8+8*i), unsafe.Pointer(new(-1))); *(*int)(got) != i || cache.Get(Key(8+8*i)) != got {
			t.Fatalf("key %d has the value %d", i, *(*int)(got))
		}
	}
	if cache.Get(1) != nil {
		t.Error("a key that was never added has a value")
	}
}

func TestIsKindOfAtAnyDepth(t *testing.T) {
	var chain, siblings []*Class
	var super *Class
	for range 100 {
		siblings, super = append(siblings, New(super)), New(super)
		chain = append(chain, super)
	}
	for i, c := range chain {
		for j, other := range chain {
			if c.IsKindOf(other) != (j <= i) || c.IsKindOf(siblings[j]) || siblings[i].IsKindOf(other) != (j < i) {
				t.Fatalf("wrong for depths %d and %d", i, j)
			}
		}
	}
}
