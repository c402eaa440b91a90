package cow_test

import (
	"errors"
	"fmt"
	"hash/maphash"
	"maps"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/swiftrt/swiftrt/alloc"
	"github.com/swiftrt/swiftrt/cow"
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/inspect"
	"github.com/swiftrt/swiftrt/internal/race"
	"github.com/swiftrt/swiftrt/internal/testutil"
	"github.com/swiftrt/swiftrt/metadata"
)

const keyCount = 24

// matchMaps holds three dictionaries to three maps, through random operations. key returns
// an owned key, and number is its inverse. Every value must be released exactly once.
func matchMaps[K any](t *rapid.T, key func(int) K, number func(K) int) {
	var dictionaries [3]cow.Dictionary[K, ref]
	models := [3]map[int]int{{}, {}, {}}
	var lives []*int
	value := func(n int) ref {
		lives = append(lives, new(int))
		return newItem(n, lives[len(lives)-1])
	}
	for step := range rapid.IntRange(0, 120).Draw(t, "steps") {
		which, n := rapid.IntRange(0, 2).Draw(t, "dictionary"), rapid.IntRange(0, keyCount-1).Draw(t, "key")
		d, model, k := &dictionaries[which], models[which], key(n)
		old, present := model[n]
		increment := func(v *ref) { v.Assign(value(v.Get().n + 1)) }
		switch rapid.IntRange(0, 9).Draw(t, "op") {
		case 0:
			d.Assign(dictionaries[n%3].Retain())
			models[which] = maps.Clone(models[n%3])
		case 1, 2:
			v, ok := d.Remove(k)
			if ok != present || ok && v.Get().n != old {
				t.Fatalf("Remove(%d) = %v, %v", n, v, ok)
			}
			v.Release()
			delete(model, n)
		case 3:
			if d.Modify(k, increment) != present {
				t.Fatalf("Modify(%d) = %v", n, !present)
			} else if present {
				model[n]++
			}
		case 4:
			d.ModifyDefault(k, func() ref { return value(0) }, increment)
			model[n]++
		case 5:
			for k, v := range d.All() { // must not see its own removals
				if v.Get().n%2 == 0 {
					removed, _ := d.Remove(k)
					removed.Release()
				}
			}
			maps.DeleteFunc(model, func(_, v int) bool { return v%2 == 0 })
		case 6:
			if err := d.Reserve(n); err != nil {
				t.Fatal(err)
			}
		default:
			d.Set(k, value(step))
			model[n] = step
		}
		heapobject.Destroy(&k)
		for which, d := range dictionaries {
			got := map[int]int{}
			for k := range d.Keys() {
				v, _ := d.At(k)
				got[number(k)] = v.Get().n
			}
			if d.Len() != len(got) || !maps.Equal(models[which], got) {
				t.Fatalf("Len is %d\n%s", d.Len(), cmp.Diff(models[which], got))
			}
		}
	}
	heapobject.Destroy(&dictionaries)
	for _, live := range lives {
		if *live != 0 {
			t.Fatalf("a value was released %d times", 1-*live)
		}
	}
}

// A clash is a key whose hashes nearly all collide.
type clash struct {
	n       int
	ignored []int
}

func (c clash) Hash(h *maphash.Hash)   { maphash.WriteComparable(h, c.n%2) }
func (c clash) Equal(other clash) bool { return c.n == other.n }

func TestDictionaryMatchesMaps(t *testing.T) {
	testutil.SeedRapid(t)
	testutil.Both(t, inspect.Check, rapid.MakeCheck(func(t *rapid.T) {
		live := 0
		var objects [keyCount]ref
		for i := range objects {
			objects[i] = newItem(i, &live)
		}
		type mixed struct {
			small  int8
			object ref
			name   string
		}
		switch rapid.IntRange(0, 5).Draw(t, "type") {
		case 0:
			matchMaps(t, func(n int) int { return n }, func(n int) int { return n })
		case 1:
			matchMaps(t, func(n int) string { return strings.Repeat("x", n) }, func(s string) int { return len(s) })
		case 2:
			matchMaps(t, func(n int) ref { return objects[n].Retain() }, func(r ref) int { return r.Get().n })
		case 3:
			matchMaps(t, func(n int) mixed { return mixed{int8(n % 2), objects[n/2].Retain(), strconv.Itoa(100 + n/2)} },
				func(m mixed) int { return m.object.Get().n*2 + int(m.small) })
		case 4:
			matchMaps(t, func(n int) clash { return clash{n, []int{n}} }, func(c clash) int { return c.n })
		case 5:
			matchMaps(t, func(n int) any { return cow.Of(objects[n].Retain()) }, func(k any) int { return k.(cow.Array[ref]).At(0).Get().n })
		}
		if heapobject.Destroy(&objects); live != 0 {
			t.Fatalf("%d keys are alive", live)
		}
	}))
}

// A tag is a Hashable class, and a boldTag inherits that.
type (
	tag     struct{ text string }
	boldTag struct{ tag }
)

func (t *tag) Hash(h *maphash.Hash)  { h.WriteString(strings.ToLower(t.text)) }
func (t *tag) Equal(other *tag) bool { return strings.EqualFold(t.text, other.text) }

// wantKeys consumes the keys, and checks how many of them differ.
//
//arc:consumes keys
func wantKeys[K any](t *testing.T, want int, keys ...K) {
	t.Helper()
	var d cow.Dictionary[K, int]
	defer d.Release()
	for i := range keys {
		d.ModifyDefault(keys[i], nil, func(n *int) { *n++ })
	}
	total := 0
	for n := range d.Values() {
		total += n
	}
	if d.Len() != want || total != len(keys) {
		t.Errorf("%T has %d keys, want %d: %v", d, d.Len(), want, d)
	}
	for i := range keys {
		heapobject.Destroy(&keys[i])
	}
}

func dictionaryOf(keys ...string) (d cow.Dictionary[string, int]) {
	for _, k := range keys {
		d.Set(k, len(k))
	}
	return d
}

func TestWhichKeysAreEqual(t *testing.T) {
	testutil.Both(t, inspect.Check, func(t *testing.T) {
		live := 0
		object := newItem(1, &live)
		defer object.Release()
		type padded struct {
			a byte
			b int64
			c [2]string
		}
		wantKeys(t, 3, 0, math.Copysign(0, -1), math.NaN(), math.NaN())
		wantKeys[complex64](t, 2, 1i, 1i, 1)
		wantKeys(t, 1, struct{}{}, struct{}{})
		wantKeys(t, 2, [5]byte{4: 1}, [5]byte{}, [5]byte{4: 1})
		wantKeys(t, 4, [3]byte{}, [3]byte{0: 1}, [3]byte{1: 1}, [3]byte{2: 1}, [3]byte{})
		wantKeys(t, 3, [3]int32{}, [3]int32{0: 1}, [3]int32{2: 1}, [3]int32{})
		wantKeys(t, 2, true, false, true)
		wantKeys(t, 2, [9]int{8: 1}, [9]int{}, [9]int{8: 1})
		wantKeys(t, 2, padded{1, 2, [2]string{"a", "b"}}, padded{1, 2, [2]string{"a", strings.ToLower("B")}}, padded{1, 2, [2]string{"ab"}})
		wantKeys(t, 3, object.Retain(), object.Retain(), newItem(1, &live), ref{})
		wantKeys(t, 1, object.ID(), object.ID())
		wantKeys[any](t, 5, 1, 1, int8(1), "1", nil, nil, object.Retain(), heapobject.ToAny[any](object.Retain()))
		wantKeys(t, 2, heapobject.ToAnyValue(1), heapobject.ToAnyValue(1), heapobject.ToAnyValue(object.Retain()))
		wantKeys(t, 2, &tag{"go"}, &tag{"Go"}, &tag{"Swift"})
		wantKeys(t, 2, heapobject.New(tag{"go"}), heapobject.Upcast[tag](heapobject.New(boldTag{tag{"GO"}})), heapobject.New(tag{"Swift"}))
		wantKeys(t, 1, heapobject.New(boldTag{tag{"go"}}), heapobject.New(boldTag{tag{"GO"}}))
		wantKeys(t, 2, [1]clash{{1, nil}}, [1]clash{{1, []int{2}}}, [1]clash{{3, nil}})
		wantKeys(t, 3, cow.Of(1, 2), cow.Of(1, 2), cow.Of(2, 1), cow.Of[int]())
		wantKeys(t, 2, dictionaryOf("a", "b"), dictionaryOf("b", "a"), dictionaryOf("a"))
	})
}

type (
	halfHashable struct{ n int }
	explosive    struct{}
)

func (*halfHashable) Hash(*maphash.Hash) {}
func (*explosive) Deinit()               { panic(errors.ErrUnsupported) }

func setOnce[K, V any](k K, v V) {
	var d cow.Dictionary[K, V]
	defer d.Release()
	d.Set(k, heapobject.Copy(v))
}

func TestDictionaryMisuseLosesNothing(t *testing.T) {
	testutil.Both(t, inspect.Check, func(t *testing.T) {
		live := 0
		v, half := newItem(1, &live), heapobject.New(halfHashable{})
		defer half.Release()
		testutil.WantPanic(t, func() { setOnce([]int{}, v) }, cow.ErrKey, "a slice cannot be compared")
		testutil.WantPanic(t, func() { setOnce[any](map[int]int{}, v) }, cow.ErrKey, "a map cannot be compared")
		testutil.WantPanic(t, func() { setOnce(halfHashable{1}, v) }, cow.ErrKey, "but not Equal")
		testutil.WantPanic(t, func() { setOnce(half, v) }, cow.ErrKey, "but not Equal")
		testutil.WantPanic(t, func() { setOnce(&v, v) }, metadata.ErrLayout)
		testutil.WantPanic(t, func() { setOnce[any](&v, v) }, metadata.ErrLayout)
		testutil.WantPanic(t, func() { setOnce(1, item{}) }, metadata.ErrDeinit)

		var d cow.Dictionary[int, ref]
		d.Set(1, v.Retain())
		for _, use := range []func(){func() { d.At(1) }, func() { d.Len() }, func() { d.Set(2, v.Retain()) },
			func() { d.Remove(1) }, func() { d.Retain() }, d.Release} {
			testutil.WantPanic(t, func() { d.Modify(1, func(*ref) { use() }) }, cow.ErrOverlap, "Simultaneous accesses")
			testutil.WantPanic(t, func() { d.ModifyDefault(3, func() ref { use(); return ref{} }, nil) }, cow.ErrOverlap)
		}
		for _, n := range []int{-1, math.MaxInt} {
			if err := d.Reserve(n); !errors.Is(err, alloc.ErrSize) {
				t.Errorf("Reserve(%d) = %v", n, err)
			}
		}
		stale := d
		d.Release()
		testutil.WantPanic(t, func() { stale.At(1) }, heapobject.ErrStale, "Dictionary[int,") //arc:ignore

		var fused cow.Dictionary[heapobject.Ref[explosive], ref]
		defer fused.Release()
		k := heapobject.New(explosive{})
		fused.Set(k, v.Retain())
		borrowed := k
		k.Release()
		testutil.WantPanic(t, func() { fused.Remove(borrowed) }, errors.ErrUnsupported) //arc:ignore

		if v.Release(); live != 0 {
			t.Errorf("%d items are alive", live)
		}
	})
}

func TestLentValueIsNeverReused(t *testing.T) {
	var kept *int
	d := dictionaryOf("a")
	d.Modify("a", func(n *int) { kept = n })
	d.Release()
	for range 10 {
		other := dictionaryOf("long")
		defer other.Release()
	}
	if *kept != 1 {
		t.Errorf("the value became %d", *kept)
	}
}

func TestPlainKeysAllocateNothing(t *testing.T) {
	if race.Enabled {
		t.Skip("race builds reuse nothing")
	}
	type key struct {
		name   string
		object ref
	}
	var d cow.Dictionary[key, int]
	defer d.Release()
	k := key{"a", newItem(1, new(int))}
	defer k.object.Release()
	if n := testing.AllocsPerRun(10, func() { d.Set(k, 1); d.At(k); d.Remove(k) }); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestLargeDictionary(t *testing.T) {
	var d cow.Dictionary[int, int]
	defer d.Release()
	n := testutil.Scale(200_000)
	for i := range n {
		d.Set(i<<12, i)
	}
	for i := range n {
		if v, ok := d.Remove(i << 12); v != i || !ok || d.Len() != n-i-1 {
			t.Fatalf("Remove(%d) = %d, %v", i<<12, v, ok)
		}
	}
}

func ExampleDictionary() {
	var scores cow.Dictionary[string, int]
	defer scores.Release()
	scores.Set("ann", 1)
	later := scores.Retain() // var later = scores: nothing is copied yet
	defer later.Release()
	later.ModifyDefault("bo", nil, func(n *int) { *n += 2 }) // later["bo", default: 0] += 2
	fmt.Println(scores, later)
	// Output: map[ann:1] map[ann:1 bo:2]
}
