// Statics shows how Swift's static variables behave: each is initialised on its
// first use, once, and an initialiser that needs its own result is reported.
package main

import (
	"errors"
	"fmt"
	"sync"

	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/once"
	"github.com/swiftrt/swiftrt/property"
)

type theme struct{ name string }

func newTheme(name string) heapobject.Ref[theme] {
	fmt.Println("init", name)
	return heapobject.New(theme{name})
}

func (t *theme) Deinit() { fmt.Println("deinit", t.name) }

// static var current = Theme("light")
var current = property.Static(func() heapobject.Ref[theme] { return newTheme("light") })

// static var volume = 3 { didSet { print(…); volume = min(volume, 10) } }
var volume = property.ObservedStatic(func() int { return 3 }, property.Observers[*property.Global[int], int]{
	DidSetOld: func(storage *property.Global[int], oldValue int) {
		fmt.Println("volume went from", oldValue, "to", storage.Get())
		storage.Set(min(storage.Get(), 10)) // fires no observer
	},
})

// static var percent: Int { get { volume * 10 } set { volume = newValue / 10 } }
var percent = property.MakeComputed(func() int { return volume.Get() * 10 }, func(p int) { volume.Set(p / 10) })

func main() {
	fmt.Println("eight goroutines race to the theme")
	var wg sync.WaitGroup
	for range 8 {
		wg.Go(func() {
			t := current.Get()
			t.Release()
		})
	}
	wg.Wait()
	current.Set(newTheme("dark"))

	percent.Modify(func(p *int) { *p *= 5 })
	fmt.Println("volume is", volume.Get())

	recursive()
}

// recursive reads a static whose initialiser reads it too, which hangs in Swift.
func recursive() {
	defer func() {
		err, _ := recover().(error) // its text names each initialiser in the cycle
		fmt.Println("recursive initialisation reported:", errors.Is(err, once.ErrRecursive))
	}()
	var prefix *property.Global[string]
	log := func(line string) { fmt.Println(prefix.Get(), line) }
	prefix = property.Static(func() string {
		log("setting up the logger")
		return "app:"
	})
	log("hello")
}
