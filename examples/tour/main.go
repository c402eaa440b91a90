// Tour follows a few objects through their lives, and prints each change to their
// counts as it happens.
package main

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/inspect"
	"github.com/swiftrt/swiftrt/weak"
)

type Desk struct{}

func (*Desk) Deinit() { fmt.Println("    Desk.Deinit") }

type School struct{}

func (*School) Log()    { fmt.Println("    School.Log") }
func (*School) Save()   { fmt.Println("    School.Save") }
func (*School) Deinit() { fmt.Println("    School.Deinit") }

type Teacher struct {
	Name   string
	Desk   heapobject.Ref[Desk] // strong: released after Deinit
	School weak.Ref[School]     // weak: does not keep the school alive
}

func (t *Teacher) Deinit() { fmt.Println("    Teacher.Deinit:", t.Name) }

func main() {
	defer inspect.WatchNew[School](func(e inspect.Event) { fmt.Println("    school:", e) })()

	fmt.Println("1. A new object has one strong count.")
	school := heapobject.New(School{})
	defer school.Release()

	fmt.Println("2. The first weak reference moves the counts to a side table.")
	tom := heapobject.New(Teacher{Name: "Tom", Desk: heapobject.New(Desk{}), School: weak.Make(school)})
	defer tom.Release()

	fmt.Println("3. school?.log() holds the school for that one call.")
	tom.Get().School.With((*School).Log)

	fmt.Println("4. if let holds it for a whole block, even when its owner lets go.")
	if s, ok := tom.Get().School.Load(); ok {
		s.Get().Log()
		school.Release()
		s.Get().Save()
		s.Release()
	}

	fmt.Println("5. From now on the weak reference reads as nil.")
	fmt.Println("    called:", tom.Get().School.With((*School).Log))

	fmt.Println("6. Goroutines share Tom. The last to leave runs his Deinit, then the desk's.")
	borrowed := tom
	share(tom.Move())

	fmt.Println("7. A handle that was kept without Retain traps.")
	defer func() {
		if err, ok := recover().(error); ok && errors.Is(err, heapobject.ErrStale) {
			cause, _, _ := strings.Cut(err.Error(), ";")
			fmt.Println("    " + cause)
		}
	}()
	borrowed.Get() //arc:ignore this is the mistake on show
}

// share gives each of three goroutines a count of its own.
//
//arc:consumes teacher
func share(teacher heapobject.Ref[Teacher]) {
	var wg sync.WaitGroup
	for range 3 {
		own := teacher.Retain()
		wg.Go(func() { own.Release() })
	}
	teacher.Release()
	wg.Wait()
}
