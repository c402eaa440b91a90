package bench_test

import (
	"strconv"
	"testing"

	"github.com/swiftrt/swiftrt/cow"
)

var dictionarySink int

// dictionaryRows times a cow.Dictionary beside a Go map, each with half of 2,048 keys in it.
func dictionaryRows[K comparable](b *testing.B, key func(int) K) {
	const n = 2048
	var keys [n]K
	var d cow.Dictionary[K, int]
	defer d.Release()
	m := map[K]int{}
	for i := range keys {
		if keys[i] = key(i); i%2 == 0 {
			d.Set(keys[i], i)
			m[keys[i]] = i
		}
	}
	b.Run("At", func(b *testing.B) {
		for i := range b.N {
			v, _ := d.At(keys[i%n])
			dictionarySink += v
		}
	})
	b.Run("AtGoMap", func(b *testing.B) {
		for i := range b.N {
			dictionarySink += m[keys[i%n]]
		}
	})
	b.Run("SetRemove", func(b *testing.B) {
		for i := range b.N {
			d.Set(keys[i%n|1], i)
			d.Remove(keys[i%n|1])
		}
	})
	b.Run("SetRemoveGoMap", func(b *testing.B) {
		for i := range b.N {
			m[keys[i%n|1]] = i
			delete(m, keys[i%n|1])
		}
	})
	b.Run("Count", func(b *testing.B) {
		for i := range b.N {
			d.ModifyDefault(keys[i%n&^1], nil, func(count *int) { *count++ })
		}
	})
	b.Run("CountGoMap", func(b *testing.B) {
		for i := range b.N {
			m[keys[i%n&^1]]++
		}
	})
}

func BenchmarkDictionaryInt(b *testing.B)    { dictionaryRows(b, func(i int) int { return i }) }
func BenchmarkDictionaryInt32(b *testing.B)  { dictionaryRows(b, func(i int) int32 { return int32(i) }) }
func BenchmarkDictionaryString(b *testing.B) { dictionaryRows(b, strconv.Itoa) }

func BenchmarkDictionaryStruct(b *testing.B) {
	type point struct{ x, y int }
	dictionaryRows(b, func(i int) point { return point{i / 64, i % 64} })
}
